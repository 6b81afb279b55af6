#include "stats/report/gpu.h"

#include <inttypes.h>
#include <stdio.h>

/* clang-format off */
static const struct column device_columns[] = {
    {{"wall", "Wall", "all the device's time, which includes the runs", AS_TIME}, listed_value, GPU_WALL},
    {{"compute", "Compute", "a compute span ran", AS_TIME},
     listed_value, GPU_COMPUTE, SHOW_TO_SCRIPTS},
    {{"exposed_communication", "Exposed comm", "else, a collective ran", AS_TIME},
     listed_value, GPU_EXPOSED_COMMUNICATION, SHOW_TO_SCRIPTS},
    {{"exposed_memory", "Exposed memory", "else, a copy or memset ran", AS_TIME},
     listed_value, GPU_EXPOSED_MEMORY, SHOW_TO_SCRIPTS},
    {{"idle", "Idle", "nothing ran", AS_TIME}, listed_value, GPU_IDLE, SHOW_TO_SCRIPTS},
    {{"idle_host", "For the host", "idle before the next launch call started", AS_TIME},
     listed_value, GPU_IDLE_HOST, SHOW_TO_SCRIPTS},
    {{"idle_launch", "For a launch", "idle from then on, until just after the call returned", AS_TIME},
     listed_value, GPU_IDLE_LAUNCH, SHOW_TO_SCRIPTS},
    {{"idle_queued", "Queued", "idle although the next span was queued", AS_TIME},
     listed_value, GPU_IDLE_QUEUED, SHOW_TO_SCRIPTS},
    {{"idle_unknown", "Unknown", "idle before a span whose launch is not in the file", AS_TIME},
     listed_value, GPU_IDLE_UNKNOWN, SHOW_TO_SCRIPTS},
    {{"compute_percent", "Compute", "compute / wall", AS_SHARE},
     listed_value, GPU_FIRST_SHARE + GPU_COMPUTE, SHOW_TO_PEOPLE},
    {{"exposed_communication_percent", "Exposed comm", "exposed_communication / wall", AS_SHARE},
     listed_value, GPU_FIRST_SHARE + GPU_EXPOSED_COMMUNICATION, SHOW_TO_PEOPLE},
    {{"exposed_memory_percent", "Exposed memory", "exposed_memory / wall", AS_SHARE},
     listed_value, GPU_FIRST_SHARE + GPU_EXPOSED_MEMORY, SHOW_TO_PEOPLE},
    {{"idle_percent", "Idle", "idle / wall", AS_SHARE, .is_chief = true},
     listed_value, GPU_FIRST_SHARE + GPU_IDLE, SHOW_TO_PEOPLE},
    {{0}},
};

static const struct column host_columns[] = {
    {{"idle", "Idle", "how long devices waited while the host was in this op", AS_TIME}, listed_value, WAIT_TIME},
    {{"percent", "Share", "of all waiting for the host", AS_SHARE}, listed_value, WAIT_SHARE, SHOW_TO_PEOPLE},
    {{0}},
};
/* clang-format on */

const struct column_set gpu_columns = {device_columns},
                        wait_columns = {host_columns, .default_sort = "idle"};

/* The times of one row. Parts come in the order of their origins. */
struct row_times {
    sample_list samples;
    uint32_t runs;        /* of the origins that it has a part of */
    uint32_t next_origin; /* the one after the latest of those */
};

struct adding {
    const struct gpu_source *source;
    size_t key_count, time_count;
    struct interner keys;
    VEC(struct row_times) rows;
    uint32_t *first_samples; /* by origin */
};

static struct adding begin_adding(const struct gpu_source *source, size_t key_count,
                                  size_t time_count) {
    return (struct adding){source, key_count, time_count,
                           .first_samples = origins_first_samples(&source->tally->origins)};
}

static void add_part(struct adding *a, const uint32_t *keys, uint32_t origin, uint32_t run,
                     const int64_t *times) {
    const struct origin *input = &a->source->tally->origins.at[origin];
    uint32_t number =
        intern(&a->keys, (struct str){(const char *)keys, a->key_count * sizeof *keys});
    struct row_times *row = vec_slot(&a->rows, number - 1);
    uint32_t whole = origin - input->part_of;
    if (whole >= row->next_origin)
        row->runs += origin_samples(input - input->part_of);
    row->next_origin = whole + 1;
    uint32_t sample = 0; /* runs that are added up need not be told apart */
    if (a->source->per_run)
        sample = a->first_samples[origin] + origin_sample_of(input, run);
    for (uint32_t which = 0; which < a->time_count; which++)
        samples_add(&row->samples, (struct sample){sample, which, times[which]});
}

/* Each row has room for a share after each of its times. `runs` is 0 for those of its own files. */
static listed_list add_up(struct adding *a, uint32_t runs) {
    const struct gpu_source *source = a->source;
    listed_list rows = {0};
    vec_each (row, &a->rows) {
        struct cell *values = arena_alloc(source->arena, 2 * a->time_count * sizeof *values);
        for (uint32_t which = 0; which < a->time_count; which++)
            values[which] =
                source->per_run
                    ? real_cell(samples_combine(&row->samples, which, runs > 0 ? runs : row->runs,
                                                source->per_run))
                    : integer_cell(row->samples.at[which].value);
        struct str keys = arena_copy(source->arena, a->keys.strings.at[rows.len]);
        vec_push(&rows, (struct listed){(const void *)keys.at, values});
        vec_free(&row->samples);
    }
    intern_free(&a->keys);
    vec_free(&a->rows);
    free(a->first_samples);
    return rows;
}

static uint32_t key_of(struct tally *tally, const struct gpu_window *window, enum key key) {
    if (key == KEY_FILE)
        return intern(&tally->strings, str_of(tally->origins.at[window->origin].path));
    if (key != KEY_RUN)
        return key == KEY_RANK ? window->rank : window->device;
    char number[16];
    snprintf(number, sizeof number, "%" PRIu32, window->run);
    return window->run != 0 ? intern(&tally->strings, str_of(number)) : 0;
}

listed_list gpu_rows(const struct gpu_source *source, const enum key *keys, size_t key_count) {
    struct adding a = begin_adding(source, key_count, GPU_TIME_COUNT);
    bool is_by_run = false;
    vec_each (window, &source->times->windows) {
        uint32_t values[KEY_COUNT];
        for (size_t i = 0; i < key_count; i++) {
            assert(set_has(GPU_KEYS, keys[i]));
            values[i] = key_of(source->tally, window, keys[i]);
            is_by_run |= keys[i] == KEY_RUN;
        }
        add_part(&a, values, window->origin, window->run, window->time);
    }
    listed_list rows = add_up(&a, is_by_run ? 1 : 0); /* a row of one run counts as 0 in no other */
    vec_each (row, &rows)
        for (size_t which = 0; which < GPU_TIME_COUNT; which++)
            row->values[GPU_FIRST_SHARE + which] = real_cell(
                percent_of(cell_number(row->values[which]), cell_number(row->values[GPU_WALL])));
    return rows;
}

listed_list gpu_wait_rows(const struct gpu_source *source) {
    struct adding a = begin_adding(source, 1, 1);
    vec_each (wait, &source->times->waits)
        add_part(&a, &wait->op, wait->origin, wait->run, &wait->time);
    listed_list rows = add_up(&a, source->tally->runs);
    double whole = 0;
    vec_each (row, &rows)
        whole += cell_number(row->values[WAIT_TIME]);
    vec_each (row, &rows)
        row->values[WAIT_SHARE] = real_cell(percent_of(cell_number(row->values[WAIT_TIME]), whole));
    return rows;
}
