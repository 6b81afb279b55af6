/* The summaries that `nsys stats` and `nsys profile --stats=true` print, in any of their formats.
 * Several reports may list the same calls, so each kind of work is taken from the best of them. */
#include "base/id_map.h"
#include "parser/tables/layout.h"
#include "parser/tables/table.h"
#include "trace/kind.h"

enum {
    SHARE = COLUMN_NAME + 1,
    TOTAL,
    CALLS,
    MEAN,
    MEDIAN,
    LEAST,
    MOST,
    DEVIATION,
    CATEGORY,
    GRID,
    BLOCK
};

static const struct layout_column columns[] = {
    [COLUMN_NAME] = {{"Name", "Operation", "Range", "Kernel Name"}, AS_TEXT, .required = true},
    [SHARE] = {{"Time (%)"}, AS_FIGURE},
    [TOTAL] = {{"Total Time"}, AS_TIME, true, BIT(MEASURE_TOTAL)},
    [CALLS] = {{"Instances", "Num Calls", "Calls", "Count", "Operations"},
               AS_COUNT,
               false,
               BIT(MEASURE_CALLS)},
    [MEAN] = {{"Avg", "Average"}, AS_TIME},
    [MEDIAN] = {{"Med", "Median"}, AS_FIGURE},
    [LEAST] = {{"Min", "Minimum"}, AS_TIME, false, BIT(MEASURE_MIN)},
    [MOST] = {{"Max", "Maximum"}, AS_TIME, false, BIT(MEASURE_MAX)},
    [DEVIATION] = {{"StdDev"}, AS_FIGURE},
    [CATEGORY] = {{"Category"}, AS_WORD},
    [GRID] = {{"GridXYZ"}, AS_WORD, .more_words = 2},
    [BLOCK] = {{"BlockXYZ"}, AS_WORD, .more_words = 2},
};

enum work { API_CALLS, KERNELS, COPIES, OTHER_WORK, WORK_COUNT };

/* The best comes last. */
enum report { OF_API_AND_GPU, OF_GPU, BY_GRID, OF_ONE_KIND };

struct stats_table {
    enum report report;
    enum work work;       /* unless its rows have a category */
    uint64_t fingerprint; /* of its numbers, in any order; some formats cut the names */
    bool is_repeat;
};

struct stats_row {
    uint32_t name;
    size_t table;
    enum work work;
    struct measures measures;
};

struct stats {
    enum { UNTITLED, TITLED_CUDA, TITLED_OTHER } next_title;
    VEC(struct stats_table) tables;
    VEC(struct stats_row) rows;
};

/* The part of the line that names the report to come, or STR_NULL. */
static struct str find_title(struct str text) {
    const char *script = str_find(text, "reports/");
    if (!script)
        script = str_find(text, "reports\\");
    if (script && str_find(text, ".py"))
        return str_range(script, str_end(text));
    bool is_title =
        str_find(text, "Executing '") || (str_find(text, "** ") && str_ends(text, "):"));
    bool is_old_title =
        str_find(text, " Statistics") && (str_ends(text, ":") || str_ends(text, ")"));
    return is_title || is_old_title ? text : STR_NULL;
}

/* A report that is empty, or is not read, uses up its title too. */
static bool is_unread_report(struct str text) {
    static const char *const of_sizes[] = {"Total", "Operation", NULL};
    static const char *const of_trace[] = {"Start", "Duration", NULL};
    return str_find(text, "SKIPPED") || mentions_all(text, of_sizes) ||
           mentions_all(text, of_trace);
}

static bool take_title(struct sheet *sheet, struct str text) {
    struct stats *r = sheet->state;
    struct str title = find_title(text);
    if (title.at)
        r->next_title =
            mentions(title, "cuda api") || mentions(title, "kern") ? TITLED_CUDA : TITLED_OTHER;
    else if (is_unread_report(text))
        r->next_title = UNTITLED;
    return title.at != NULL;
}

static bool is_named_for_other_work(struct str file) {
    static const char *const reports[] = {"osrt_sum",    "syscall_sum", "mpi_event_sum",
                                          "openacc_sum", "openmp_sum",  "vulkan_api_sum"};
    for (size_t i = 0; i < ARRAY_LEN(reports); i++)
        if (mentions(file, reports[i]))
            return true;
    return false;
}

/* The waits of the OS runtime, and some rarer reports, have the header of CUDA's calls or kernels.
 * Only a title tells them apart, or the name that `--output` gives to the file. */
static enum work work_of_table(const struct sheet *sheet) {
    const struct stats *r = sheet->state;
    struct str names = str_of(sheet->header.title[COLUMN_NAME]);
    struct str counts = str_of(sheet->header.title[CALLS]);
    if (str_is(names, "Operation") || str_is(counts, "Operations"))
        return COPIES;
    if (str_is(names, "Range") || str_is(counts, "Count") || r->next_title == TITLED_OTHER)
        return OTHER_WORK;
    if (r->next_title == UNTITLED && is_named_for_other_work(sheet_file_name(sheet)))
        return OTHER_WORK;
    return str_ends(counts, "Calls") ? API_CALLS : KERNELS;
}

static void open_table(struct sheet *sheet) {
    struct stats *r = sheet->state;
    enum report report = sheet_has(sheet, GRID) ? BY_GRID : OF_ONE_KIND;
    if (sheet_has(sheet, CATEGORY))
        report = OF_GPU;
    vec_push(&r->tables, (struct stats_table){report, work_of_table(sheet)});
    r->next_title = UNTITLED;
}

static enum work work_of_category(struct str category) {
    if (str_is(category, "CUDA_API"))
        return API_CALLS;
    if (str_is(category, "CUDA_KERNEL"))
        return KERNELS;
    return str_is(category, "MEMORY_OPER") ? COPIES : OTHER_WORK;
}

static void add_row(struct sheet *sheet) {
    struct stats *r = sheet->state;
    struct stats_table *table = &vec_last(&r->tables);
    bool is_combined = sheet_has(sheet, CATEGORY);
    enum work work = is_combined ? work_of_category(sheet->text[CATEGORY]) : table->work;
    if (is_combined && work == API_CALLS)
        table->report = OF_API_AND_GPU;
    int64_t numbers[] = {table->report, work, sheet->value[CALLS], sheet->value[TOTAL]};
    table->fingerprint += hash_bytes(BYTES_OF(numbers), 0);
    vec_push(&r->rows, (struct stats_row){trace_string(sheet->trace, sheet->text[COLUMN_NAME]),
                                          r->tables.len - 1, work, sheet_measures(sheet)});
}

static bool adds_up(const struct sheet *sheet) {
    return sheet_mean_agrees(sheet, TOTAL, CALLS, MEAN) &&
           sheet->value[MOST] <= sheet->value[TOTAL];
}

/* `nsys stats` after `nsys profile --stats=true` prints the same tables again. A GPU's clock is so
 * coarse that two recordings may agree on a small table too, but they never agree on their calls.
 */
static void mark_repeats(struct sheet *sheet) {
    struct stats *r = sheet->state;
    struct id_map recording_of = {0}; /* by fingerprint */
    uint32_t tables_of_calls = 0;
    bool has_repeats = false;
    vec_each (table, &r->tables) {
        if (table->fingerprint == 0)
            continue;
        uint32_t earlier = id_map_get(&recording_of, table->fingerprint);
        if (earlier == 0 && table->work == API_CALLS)
            tables_of_calls++;
        uint32_t recording = MAX(tables_of_calls, 1);
        bool is_of_gpu = table->work == KERNELS || table->work == COPIES;
        table->is_repeat = is_of_gpu ? earlier == recording : earlier != 0;
        id_map_set(&recording_of, table->fingerprint, recording);
        has_repeats |= table->is_repeat;
    }
    id_map_free(&recording_of);
    table_note_several(sheet->trace, tables_of_calls);
    if (has_repeats)
        origin_note(sheet->trace->origins.at, FACT_NOTICE, REMARK_FACT,
                    str_of("A table that is printed again counts once."));
}

static void add_best_rows(struct sheet *sheet) {
    static const enum scope scopes[WORK_COUNT] = {[API_CALLS] = SCOPE_HOST,
                                                  [KERNELS] = SCOPE_DEVICE,
                                                  [COPIES] = SCOPE_DEVICE,
                                                  [OTHER_WORK] = SCOPE_OTHER};
    const struct stats *r = sheet->state;
    mark_repeats(sheet);
    enum report best[WORK_COUNT] = {0};
    vec_each (row, &r->rows)
        best[row->work] = MAX(best[row->work], r->tables.at[row->table].report);
    vec_each (row, &r->rows) {
        const struct stats_table *table = &r->tables.at[row->table];
        if (table->is_repeat || table->report < best[row->work])
            continue;
        struct site site = {.scope = scopes[row->work]};
        site_name(sheet->trace, &site, trace_text(sheet->trace, row->name));
        if (row->work == COPIES)
            site_set_kind(sheet->trace, &site, KIND_MEMORY);
        trace_add_summary(sheet->trace, &site, row->measures);
    }
}

static const struct layout layout = {
    .what = "an `nsys stats` summary",
    .signs = (const char *const[]){"Time (%)", "Total Time", NULL},
    .lead_ins = (const char *const[]){"Processing [*", "** CUDA*", "** NVTX*", "** OS Runtime*",
                                      "Time (%)*", "------*", NULL},
    .columns = columns,
    .column_count = ARRAY_LEN(columns),
    .add_row = add_row,
    .adds_up = adds_up,
    .open_table = open_table,
    .ends_table = take_title,
    .finish = add_best_rows,
};

static const char *find_header(struct str text) {
    return header_find(&layout, layout.signs, text);
}

static void read_stats(struct source *src, MAYBE_UNUSED const struct read_options *options,
                       struct trace *trace) {
    struct stats r = {0};
    trace->sums_up = "nsys";
    layout_read(&layout, src, trace, &r);
    vec_free(&r.tables);
    vec_free(&r.rows);
}

const struct reader nsys_stats_reader = {"nsys-stats", "the summaries of `nsys stats`",
                                         .find_sign = find_header, .read = read_stats};
