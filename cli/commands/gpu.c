/* opstat gpu */
#include "cli/present/advice.h"
#include "cli/present/charts.h"
#include "cli/present/devices.h"
#include "cli/present/inputs.h"
#include "cli/present/shortfalls.h"
#include "cli/work.h"
#include "formats/numbers.h"
#include "trace/schema.h"

#define GPU_SCHEMA "opstat-gpu/1"

enum { USUAL_WAITS = 10 }; /* that people see */

static void present_devices(struct document *document, struct table *table,
                            const struct settings *s, const struct gpu_source *source) {
    listed_list rows = gpu_rows(source, s->query.by.at, s->query.by.len);
    *table = (struct table){scope_names[SCOPE_DEVICE], .usual_time = listed_most(&rows, GPU_WALL)};
    listing_fill(table, (struct row_source){source->tally, &s->query, &s->view, source->arena},
                 &rows);
    if (!chosen(&s->choices, OPT_BY))
        listing_hide_empty_keys(table);
    const char *caption = "device: what each instant went to, over all streams";
    if (s->per_run)
        caption = document_printf(document, "%s, per run (%s)", caption, s->per_run->name);
    if (rows.len > 0)
        vec_push(&document->sections, (struct section){table, caption});
    vec_free(&rows);
}

static void present_idle_time(struct document *document, struct table *table,
                              const struct settings *s, const struct gpu_source *source) {
    listed_list all = gpu_rows(source, NULL, 0);
    struct buf text = {0};
    if (all.len > 0 && cell_number(all.at->values[GPU_IDLE]) > 0)
        add_idle_causes(&text, source, all.at->values);
    fill_waits(table, source, s->view.for_people,
               chosen_count(&s->choices, OPT_TOP, s->format->top > 0 ? USUAL_WAITS : 0));
    if (table->rows.len > 0) {
        buf_puts(&text,
                 text.len > 0 ? " The host was in:" : "While a device waited, the host was in:");
        vec_push(&document->sections,
                 (struct section){table, document_keep(document, &text),
                                  .fields = json_pack("{s [s]}", SAVED_BY, "op")});
    } else if (text.len > 0) {
        vec_push(&document->notes, document_keep(document, &text));
    }
    vec_free(&text);
    vec_free(&all);
}

/* Such a device looks idler than it was, and the host gets the blame. */
static void note_filters(struct document *document, const struct gpu_times *times) {
    if (times->left_out == 0)
        return;
    struct buf text = {0};
    buf_puts(&text, "The filters leave out ");
    add_counted(&text, times->left_out, "span");
    buf_puts(&text, " of these devices. A device counts as idle while it ran only those.");
    vec_push(&document->headings, document_keep(document, &text));
    vec_free(&text);
}

static void warn_of_nothing(struct warnings *warnings, const struct report *report) {
    if (report->tally->scopes[SCOPE_DEVICE].has_spans)
        warn_of_no_spans(warnings, report);
    else
        warn(warnings, WARN_NO_SPANS, "there are no device spans; %s",
             advice_on_key(KEY_KIND, report->tally));
}

static void write_gpu(struct work *work, struct tally *tally) {
    const struct settings *s = work->settings;
    struct document document = {.has_scopes = true};
    struct gpu_source source = {tally, tally_state(tally, &gpu_analysis), s->per_run,
                                &document.arena};
    struct table devices, waits;
    present_head(&document, GPU_SCHEMA, s, &tally->origins);
    present_inputs(&document, "", tally->origins.at, tally->origins.len, false);
    note_filters(&document, source.times);
    note_host_outside_devices(&document, &document.headings, tally);
    present_devices(&document, &devices, s, &source);
    document.blank = &devices;
    present_idle_time(&document, &waits, s, &source);

    struct report report = report_without_tables(&s->query, tally, BIT(SCOPE_DEVICE));
    present_gpu_page(&document, s, &report, &source);
    collect_input_warnings(&work->warnings, &report, chosen(&s->choices, OPT_BY));
    if (devices.rows.len == 0)
        warn_of_nothing(&work->warnings, &report);
    work_write(work, &document);
    document_free(&document);
    table_free(&devices);
    table_free(&waits);
}

static bool run_gpu(struct work *work) {
    struct query *query = &work->settings->query;
    vec_each (key, &query->by)
        if (!set_has(GPU_KEYS, *key))
            return error_set(
                work->err,
                "--by: a device's time goes by file, rank, device and run, but not by '%s'",
                request_key_name(&query->request, *key));
    if (!scopes_allow(query->scopes, SCOPE_DEVICE)) {
        json_object_del(work->settings->recorded, SAVED_SCOPE);
        if (!work->settings->quiet)
            buf_puts(&work->messages,
                     "opstat: gpu is about the scope device, so --scope does not apply\n");
    }
    query->needs_timeline_for = "`opstat gpu`";
    query->only_in_runs = work->settings->per_run != NULL;
    gpu_add(query, true, true);
    struct tally tally = {0};
    if (work_begin(work) && work_gather(work, 0, &tally))
        write_gpu(work, &tally);
    tally_free(&tally);
    return !failed(work->err);
}

const struct command gpu_command = {
    "gpu",
    "[OPTION]... INPUT...",
    "was the GPU busy? If not, why?",
    .examples = "  opstat gpu trace.json.gz -w 1\n"
                "  opstat gpu ranks/ --by rank,run\n",
    .run = run_gpu,
    .option_groups = BIT(OPTIONS_GROUPING) | ROW_OPTIONS | SELECTING_OPTIONS |
                     BIT(OPTIONS_PER_RUN) | WRITING_OPTIONS,
    .without_defaults = BIT(OPTIONS_GROUPING) | ROW_OPTIONS,
    .own_help = (const struct own_help[]){{"by", "any of file, rank, device and run (rank,device)"},
                                          {"sort", "largest first, or a key (the first)"},
                                          {"per-run", "give the times per run"},
                                          {0}},
    .default_by = "rank,device",
    .columns = &gpu_columns,
    .may_be_an_input = true,
};
