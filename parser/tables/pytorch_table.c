/* What PyTorch's key_averages().table() prints. */
#include "base/json.h"
#include "parser/tables/layout.h"
#include "parser/tables/pytorch_profile.h"
#include "parser/tables/table.h"
#include "trace/signature.h"

enum {
    SELF_SHARE = COLUMN_NAME + 1,
    SELF,
    TOTAL,
    MEAN,
    DEVICE_SELF,
    DEVICE_TOTAL,
    DEVICE_MEAN,
    CALLS,
    SHAPES
};

#define TIME_COLUMN AS_TIME, .scale = SCALE_US, .may_be_negative = true

/* A `*` is the device: CUDA, XPU or another. Second titles are those from before 1.7. */
static const struct layout_column columns[] = {
    [COLUMN_NAME] = {{"Name"}, AS_TEXT, .required = true},
    [SELF_SHARE] = {{"Self CPU %", "Self CPU total %"}, AS_FIGURE},
    [SELF] = {{"Self CPU", "Self CPU total"},
              TIME_COLUMN,
              .required = true,
              .measures = BIT(MEASURE_SELF)},
    [TOTAL] = {{"CPU total"}, TIME_COLUMN, .measures = BIT(MEASURE_TOTAL)},
    [MEAN] = {{"CPU time avg"}, TIME_COLUMN},
    [DEVICE_SELF] = {{"Self *"}, TIME_COLUMN},
    [DEVICE_TOTAL] = {{"* total"}, TIME_COLUMN, .measures = BIT(MEASURE_GPU)},
    [DEVICE_MEAN] = {{"* time avg"}, TIME_COLUMN},
    [CALLS] = {{"# of Calls", "Number of Calls"}, AS_COUNT, .measures = BIT(MEASURE_CALLS)},
    [SHAPES] = {{"Input Shapes"}, AS_TEXT},
    /* The rest are listed only so that their cells can be passed over. */
    {{"CPU total %"}, AS_FIGURE},
    {{"Self * %", "* total %"}, AS_FIGURE},
    {{"CPU Mem"}, .more_words = 1},
    {{"Self CPU Mem"}, .more_words = 1},
    {{"* Mem"}, .more_words = 1},
    {{"Self * Mem"}, .more_words = 1},
    {{"Node ID"}},
    {{"Total *"}},
    {{"Overload Name"}, AS_TEXT},
    {{"Source Location"}, AS_TEXT},
};

/* In thousandths of a percent. */
enum { NEARLY_ALL = 99000, SHARE_ROUNDING = 5 };

struct printed_tables {
    struct profile earlier, table;
    double share; /* the most that the table's rows can have of all self time */
    bool has_shares;
    uint64_t last_row;
    size_t profiles;
    struct buf signature;
};

/* Takes a list, with any lists inside it. STR_NULL if it does not close. */
static struct str take_list(struct str *text) {
    size_t depth = 0;
    for (size_t i = 0; i < text->len && strchr("[], -0123456789", text->at[i]); i++) {
        depth += text->at[i] == '[';
        if (text->at[i] == ']' && --depth == 0) {
            struct str list = {text->at, i + 1};
            *text = str_drop(*text, list.len);
            return list;
        }
    }
    return STR_NULL;
}

/* "[[4, 16], [16], []]", where `[]` is no tensor. A long list is cut without a mark. It gets one
 * here, unless the cut is among the other arguments, which follow an op's tensors. */
static void spell_shapes(struct buf *out, struct str text) {
    bool among_tensors = true;
    if (!str_strip_prefix(&text, "["))
        return;
    for (struct str list; str_starts(text, "[") && (list = take_list(&text)).at;) {
        json_t *dims = tree_parse(list, NULL);
        among_tensors = json_array_size(dims) > 0;
        if (among_tensors)
            signature_add_json(out, STR_NULL, dims);
        json_decref(dims);
        str_strip_prefix(&text, ",");
        str_strip_prefix(&text, " ");
    }
    if (str_starts(text, "]"))
        return;
    if (among_tensors || (str_strip_prefix(&text, "[") && text.len > 0 && !is_blank(text.at[0])))
        signature_add(out, STR_NULL, str_of("..."));
}

static uint32_t read_signature(struct sheet *sheet) {
    struct buf *signature = &((struct printed_tables *)sheet->state)->signature;
    signature->len = 0;
    spell_shapes(signature, sheet->text[SHAPES]);
    return signature->len > 0 ? trace_string(sheet->trace, buf_str(signature)) : 0;
}

static bool is_on_device(const struct sheet *sheet) {
    return sheet->value[SELF] == 0 && sheet->value[TOTAL] == 0 && sheet->value[DEVICE_SELF] > 0;
}

static struct measures device_measures(const struct sheet *sheet) {
    struct measures measures = {0};
    measures_set(&measures, MEASURE_TOTAL, sheet->value[DEVICE_SELF]);
    measures_set(&measures, MEASURE_SELF, sheet->value[DEVICE_SELF]);
    if (sheet_has(sheet, CALLS))
        measures_set(&measures, MEASURE_CALLS, sheet->value[CALLS]);
    return measures;
}

static void add_row(struct sheet *sheet) {
    struct printed_tables *r = sheet->state;
    struct str name = sheet->text[COLUMN_NAME];
    r->share += (double)sheet->value[SELF_SHARE] + SHARE_ROUNDING;
    r->last_row = sheet->line;
    if (str_is(name, "[memory]") || str_is(name, "[OutOfMemory]")) /* instants, not calls */
        return;
    if (sheet->value[SELF] < 0)
        trace_warn(sheet->trace, WARN_REPAIRED, sheet->line,
                   "took the negative self time of '%.*s' as 0", STR_BRIEF(name));
    bool on_device = is_on_device(sheet);
    vec_push(&r->table.rows,
             (struct profile_row){trace_string(sheet->trace, name), read_signature(sheet),
                                  on_device ? ON_DEVICE : ON_HOST,
                                  on_device ? device_measures(sheet) : sheet_measures(sheet),
                                  sheet->value[DEVICE_SELF]});
}

static bool adds_up(const struct sheet *sheet) {
    return is_on_device(sheet) ? sheet_mean_agrees(sheet, DEVICE_TOTAL, CALLS, DEVICE_MEAN)
                               : sheet_mean_agrees(sheet, TOTAL, CALLS, MEAN);
}

/* "Self CPU time total: 88.555ms", and then the same for the device. */
static bool take_footer(struct sheet *sheet, struct str text) {
    struct printed_tables *r = sheet->state;
    if (!mentions(text, "Self * time total:"))
        return false;
    int64_t *total = &r->table.total[mentions(text, "Self CPU") ? ON_HOST : ON_DEVICE], time;
    struct str value = str_split_last(&text, ':');
    value = str_take_word(&value);
    while (value.len > 0 && str_end(value)[-1] != 's') /* without its unit it was cut */
        value.len--;
    if (r->table.rows.len > 0 && *total == 0 && sheet_read_time(sheet, value, SCALE_US, &time))
        *total = MAX(time, 0);
    return true;
}

static void close_table(struct sheet *sheet) {
    struct printed_tables *r = sheet->state;
    if (r->table.rows.len == 0)
        return;
    if (!profile_has_totals(&r->table) && r->has_shares && r->share < NEARLY_ALL)
        trace_warn(sheet->trace, WARN_TRUNCATED, r->last_row,
                   "the table ends without its totals, and its rows hold %.0f%% of the CPU time",
                   r->share / 1000);
    if (profile_absorb(&r->earlier, &r->table)) {
        origin_note(sheet->trace->origins.at, FACT_NOTICE, REMARK_FACT,
                    str_of("Tables with the same totals show one profile, and count once."));
        vec_free(&r->table.rows);
    } else {
        profile_add_summaries(&r->earlier, sheet->trace);
        vec_free(&r->earlier.rows);
        r->earlier = r->table;
        r->profiles++;
    }
    r->table = (struct profile){0};
}

static void open_table(struct sheet *sheet) {
    struct printed_tables *r = sheet->state;
    close_table(sheet);
    r->share = 0;
    r->has_shares = sheet_has(sheet, SELF_SHARE);
}

static void finish(struct sheet *sheet) {
    const struct printed_tables *r = sheet->state;
    close_table(sheet);
    profile_add_summaries(&r->earlier, sheet->trace);
    table_note_several(sheet->trace, r->profiles);
}

static const struct layout layout = {
    .what = "PyTorch's table",
    .signs = (const char *const[]){"Self CPU", "Name", NULL},
    .lead_ins = (const char *const[]){"Name Self CPU*",
                                      "Self CPU time total:", "Self CUDA time total:", NULL},
    .columns = columns,
    .column_count = ARRAY_LEN(columns),
    .add_row = add_row,
    .adds_up = adds_up,
    .open_table = open_table,
    .ends_table = take_footer,
    .finish = finish,
};

static const char *find_header(struct str text) {
    return header_find(&layout, layout.signs, text);
}

static void read_tables(struct source *src, MAYBE_UNUSED const struct read_options *options,
                        struct trace *trace) {
    struct printed_tables r = {0};
    trace->sums_up = "pytorch";
    layout_read(&layout, src, trace, &r);
    vec_free(&r.earlier.rows);
    vec_free(&r.signature);
}

const struct reader pytorch_table_reader = {"pytorch-table", "PyTorch key_averages().table()",
                                            .find_sign = find_header, .read = read_tables};
