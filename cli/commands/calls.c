/* opstat calls */
#include "stats/analyses/calls.h"

#include "cli/present/charts.h"
#include "cli/present/inputs.h"
#include "cli/present/notices.h"
#include "cli/present/shortfalls.h"
#include "cli/work.h"
#include "formats/numbers.h"
#include "stats/analyses/gpu_time.h"
#include "stats/report/listing.h"
#include "trace/schema.h"
#include <inttypes.h>

#define CALLS_SCHEMA "opstat-calls/1"

enum { USUAL_CALLS = 20 };

/* clang-format off */
static const struct column columns[] = {
    {{"start", "Start", "from the file's first span, as --from counts", AS_TIME, .gives_way = 3},
     listed_value, CALL_START, .ascends = true},
    {{"total", "Total", "its duration", AS_TIME}, listed_value, CALL_TOTAL},
    {{"self", "Self", "the part of that outside its children", AS_TIME, .gives_way = 1}, listed_value, CALL_SELF},
    {{0}},
};
/* clang-format on */

static const struct column_set call_columns = {columns, .default_sort = "total"};

/* Under a sort by a key, the calls that are listed are still the longest. */
static struct call_order order_of(const struct view *view, const key_list *keys) {
    if (!view->sort)
        return (struct call_order){keys, CALL_TOTAL, .limit = view->top};
    return (struct call_order){keys, (enum call_time)view->sort->which, view_is_reversed(view),
                               view->top};
}

static const char *caption_of(struct document *document, const struct table *table,
                              const struct view *view, const struct calls *calls,
                              uint64_t selected) {
    static const char *const superlatives[CALL_TIME_COUNT][2] = {
        [CALL_START] = {"latest", "earliest"},
        [CALL_TOTAL] = {"longest", "shortest"},
        [CALL_SELF] = {"most self time", "least self time"},
    };
    struct buf text = {0};
    buf_printf(&text, "%s: %zu of ", table->scope, table->rows.len);
    add_counted(&text, selected, "selected call");
    const char *superlative = superlatives[calls->order.by][calls->order.ascends];
    if (view->sort)
        buf_printf(&text, ", %s first", superlative);
    else
        buf_printf(&text, ", the %s, sorted by %s", superlative,
                   table->keys.at[view->sort_key].name);
    const char *caption = document_keep(document, &text);
    vec_free(&text);
    return caption;
}

/* People are spared the folder that all files lie in, which the heading names. */
static void drop_common_folder(struct table *table, struct row_source source) {
    const origin_list *origins = &source.tally->origins;
    size_t position = query_position(source.query, KEY_FILE);
    struct str folder = str_of(origins->at->path);
    str_split_last(&folder, '/');
    vec_each (origin, origins)
        while (folder.at && (strncmp(origin->path, folder.at, folder.len) != 0 ||
                             origin->path[folder.len] != '/'))
            str_split_last(&folder, '/');
    if (!folder.at || position == table->keys.len)
        return;
    vec_each (row, &table->rows) {
        size_t size = table->keys.len * sizeof *row->labels;
        struct label *labels = memcpy(arena_alloc(source.arena, size), row->labels, size);
        struct str *file = &labels[position].value;
        *file = str_drop(*file, MIN(folder.len + 1, file->len));
        row->labels = labels;
    }
}

static void present_scope_calls(struct document *document, struct table *table,
                                struct row_source source, const struct calls *calls,
                                enum scope scope) {
    listed_list rows = {0};
    *table = (struct table){scope_names[scope]};
    vec_each (call, &calls->of[scope].kept) {
        struct cell *values = arena_alloc(source.arena, CALL_TIME_COUNT * sizeof *values);
        for (enum call_time which = 0; which < CALL_TIME_COUNT; which++)
            values[which] = integer_cell(call->time[which]);
        vec_push(&rows, (struct listed){calls->keys.at + call->first_key, values});
        table->usual_time =
            MAX(table->usual_time, (double)MAX(call->time[CALL_START], call->time[CALL_TOTAL]));
    }
    listing_fill(table, source, &rows);
    if (source.view->for_people)
        drop_common_folder(table, source);
    uint64_t selected = calls->of[scope].selected;
    table->rows.hidden = selected - rows.len;
    vec_push(&document->sections,
             (struct section){table, caption_of(document, table, source.view, calls, selected),
                              .fields = json_pack("{sI}", SAVED_SPANS, (json_int_t)selected)});
    vec_free(&rows);
}

static void write_calls(struct work *work, const struct tally *tally) {
    const struct settings *s = work->settings;
    const struct calls *calls = tally_state(tally, &calls_analysis);
    struct table tables[SCOPE_COUNT] = {0}, blank = {0};
    struct document document = {.blank = &blank, .has_scopes = true};
    struct row_source source = {tally, &s->query, &s->view, &document.arena};
    struct report report = report_without_tables(&s->query, tally, report_scopes(&s->query, tally));
    present_head(&document, CALLS_SCHEMA, s, &tally->origins);
    present_inputs(&document, "", tally->origins.at, tally->origins.len, false);
    listing_fill(&blank, source, &(listed_list){0});
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        if (!set_has(report.shown_scopes, scope) || calls->of[scope].selected == 0)
            continue;
        present_scope_calls(&document, &tables[scope], source, calls, scope);
        if (!chosen(&s->choices, OPT_BY)) {
            listing_hide_empty_keys(&tables[scope]);
            tables[scope].keys.at[query_position(&s->query, KEY_THREAD)].gives_way = 2;
        }
    }
    present_calls_page(&document, s, &report);
    if (work->inputs.at->recordings.len > 1 && calls->order.by == CALL_START)
        vec_push(
            &document.notes,
            "Each file has a clock of its own, so their starts do not tell which call came first.");
    present_notes(&document, s, &report);
    collect_input_warnings(&work->warnings, &report, chosen(&s->choices, OPT_BY));
    for (enum scope scope = 0; !s->format->for_people && !s->quiet && scope < SCOPE_COUNT; scope++)
        if (tables[scope].rows.hidden > 0)
            buf_printf(&work->messages,
                       "opstat: %s: these are %zu of %" PRIu64 " calls; -n 0 lists all\n",
                       scope_names[scope], tables[scope].rows.len, calls->of[scope].selected);
    if (document.sections.len == 0)
        warn_of_no_spans(&work->warnings, &report);
    work_write(work, &document);
    document_free(&document);
    table_free(&blank);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        table_free(&tables[scope]);
}

static bool run_calls(struct work *work) {
    struct settings *s = work->settings;
    if (!work_begin(work))
        return false;
    /* A start means nothing without its file. Scripts ask for that key, so their fields are fixed.
     */
    if (work->inputs.at->recordings.len > 1 && s->format->for_people &&
        !chosen(&s->choices, OPT_BY))
        vec_push(&s->query.by, KEY_FILE);
    s->view.top = chosen_count(&s->choices, OPT_TOP, USUAL_CALLS);
    struct call_order order = order_of(&s->view, &s->query.by);
    s->query.needs_timeline_for = "`opstat calls`";
    query_select(&s->query, 0);
    query_add(&s->query, MAIN_SELECTION, &calls_analysis, &order);
    if (s->format->for_people)
        gpu_add(&s->query, false, false); /* for the lengths of the runs */
    struct tally tally = {0};
    if (work_gather(work, 0, &tally))
        write_calls(work, &tally);
    tally_free(&tally);
    return !failed(work->err);
}

const struct command calls_command = {
    "calls",
    "[OPTION]... INPUT...",
    "which calls were slowest?",
    .examples = "  opstat calls trace.json.gz -f nccl\n"
                "  opstat calls trace.json.gz --from 1.5s -s start -n 50\n",
    .run = run_calls,
    .option_groups = BIT(OPTIONS_GROUPING) | ROW_OPTIONS | SELECTING_OPTIONS | WRITING_OPTIONS,
    .without_defaults = BIT(OPTIONS_GROUPING) | ROW_OPTIONS,
    .own_help = (const struct own_help[]){{"by", "show these keys (op,shape,run,thread)"},
                                          {"sort", "total (the default), self or start"},
                                          {"top", "list N calls of each scope (20); 0 lists all"},
                                          {0}},
    .default_by = "op,shape,run,thread",
    .columns = &call_columns,
    .may_be_an_input = true,
};
