#include "cli/present/devices.h"

#include "formats/numbers.h"

static double time_of_all(const struct gpu_times *times, enum gpu_time which) {
    double sum = 0;
    for (size_t i = 0; times && i < times->windows.len; i++)
        sum += (double)times->windows.at[i].time[which];
    return sum;
}

const char *describe_shares(struct document *document, const struct tally *tally) {
    const struct gpu_times *times = tally_state(tally, &gpu_analysis);
    double sum[GPU_TIME_COUNT];
    for (enum gpu_time which = 0; which < GPU_TIME_COUNT; which++)
        sum[which] = time_of_all(times, which);
    if (sum[GPU_WALL] == 0)
        return NULL;
    double percent = 100 / sum[GPU_WALL];
    return document_printf(document,
                           "Of all device time: %.1f%% compute, %.1f%% exposed comm, %.1f%% "
                           "exposed memory, %.1f%% idle (see `opstat gpu`).",
                           sum[GPU_COMPUTE] * percent, sum[GPU_EXPOSED_COMMUNICATION] * percent,
                           sum[GPU_EXPOSED_MEMORY] * percent, sum[GPU_IDLE] * percent);
}

void note_host_outside_devices(struct document *document, text_list *lines,
                               const struct tally *tally) {
    const struct gpu_times *times = tally_state(tally, &gpu_analysis);
    if (!times || times->host_before + times->host_after <= times->with_devices / 10)
        return;
    struct buf text = {0};
    buf_puts(&text, "No runs are marked, so device time is only the ");
    add_duration(&text, times->with_devices);
    buf_puts(&text, " from its first span to its last. The host began ");
    add_duration(&text, times->host_before);
    buf_puts(&text, " before that, and went on for ");
    add_duration(&text, times->host_after);
    buf_puts(&text, " after.");
    vec_push(lines, document_keep(document, &text));
    vec_free(&text);
}

static void add_slow_launch(struct buf *text, const struct gpu_source *source) {
    struct slow_launch slowest = source->times->slowest_launch;
    double all = time_of_all(source->times, GPU_IDLE_LAUNCH);
    bool matters = all > time_of_all(source->times, GPU_WALL) / 100;
    if (!matters || (double)slowest.time <= all / 2)
        return;
    buf_printf(text, " One call of %.*s caused ", STR_BRIEF(tally_text(source->tally, slowest.op)));
    add_duration(text, (double)slowest.time);
    buf_puts(text, " of the wait for launches.");
}

void add_idle_causes(struct buf *text, const struct gpu_source *source, const struct cell *values) {
    static const char *const causes[GPU_TIME_COUNT] = {
        [GPU_IDLE_HOST] = "waited for the host",
        [GPU_IDLE_LAUNCH] = "waited for a launch",
        [GPU_IDLE_QUEUED] = "lay between queued kernels",
        [GPU_IDLE_UNKNOWN] = "lay before kernels whose launch was not recorded",
    };
    buf_puts(text, "Of ");
    add_duration(text, cell_number(values[GPU_IDLE]));
    buf_puts(text, source->per_run ? " idle per run" : " idle");
    for (enum gpu_time cause = GPU_IDLE_HOST; cause < GPU_TIME_COUNT; cause++) {
        if (cell_number(values[cause]) == 0)
            continue;
        buf_puts(text, ", ");
        add_duration(text, cell_number(values[cause]));
        buf_printf(text, " %s", causes[cause]);
    }
    buf_putc(text, '.');
    add_slow_launch(text, source);
}

void fill_waits(struct table *table, const struct gpu_source *source, bool for_people,
                uint32_t top) {
    struct query by_op = {0};
    vec_push(&by_op.by, KEY_OP);
    struct view view = {&wait_columns, .has_default_columns = true, .for_people = for_people,
                        .sort = wait_columns.all, .top = top};
    listed_list rows = gpu_wait_rows(source);
    *table = (struct table){scope_names[SCOPE_HOST], .usual_time = listed_most(&rows, WAIT_TIME)};
    listing_fill(table, (struct row_source){source->tally, &by_op, &view, source->arena}, &rows);
    static const struct label no_op = {.remark = "in no op: Python, or code that is not traced"};
    vec_each (row, &table->rows)
        if (!row->labels->value.at)
            row->labels = &no_op;
    vec_free(&rows);
    query_free(&by_op);
}
