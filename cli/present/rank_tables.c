#include "cli/present/rank_tables.h"

#include <inttypes.h>

enum { RANKS_IN_TEXT = 16, USUAL_CAUSES = 5 };

static struct label number_label(struct document *document, int64_t number) {
    return (struct label){number >= 0 ? str_of(document_printf(document, "%" PRId64, number))
                                      : STR_NULL};
}

static int latest_first(const void *left, const void *right) {
    const struct row *a = left, *b = right;
    int order = cell_compare(b->cells[0], a->cells[0]);
    return order != 0 ? order
                      : ORDER(strtod(a->labels->value.at, NULL), strtod(b->labels->value.at, NULL));
}

static void present_ranks(struct document *document, const struct settings *s,
                          const struct job *job) {
    static const struct heading columns[] = {
        {"late", "Late", "by how long it came after the usual rank", AS_TIME},
        {"wait", "Wait", "how long it waited for others", AS_TIME},
        {"transfer", "Transfer", "the shortest duration of each collective among its ranks",
         AS_TIME},
        {"straggler", "Straggler", "whether it held the others up", AS_TEXT},
    };
    const rank_list *ranks = job->matching.ranks;
    struct table *table = document_table(document, "ranks", &(struct key_heading){"rank", true}, 1,
                                         columns, ARRAY_LEN(columns));
    for (size_t rank = 0; rank < ranks->len; rank++) {
        const struct rank_times *times = &job->lateness.of_ranks[rank];
        struct label label = number_label(document, ranks->at[rank].rank);
        document_add_row(document, table, &label,
                         (struct cell[]){integer_cell(times->late), integer_cell(times->wait),
                                         integer_cell(times->transfer),
                                         word_cell(&truth_words[times->is_straggler])});
        table->usual_time = MAX(table->usual_time, (double)times->wait);
    }
    if (s->format->for_people && ranks->len > RANKS_IN_TEXT)
        vec_sort(&table->rows, latest_first);
    if (s->format->top > 0 && ranks->len > RANKS_IN_TEXT) {
        table->rows.hidden = table->rows.len - RANKS_IN_TEXT;
        table->rows.len = RANKS_IN_TEXT;
    }
    vec_push(&document->sections, (struct section){table, "Each rank at the matched collectives"});
}

static void present_causes(struct document *document, const struct settings *s,
                           const struct job *job) {
    static const struct heading column = {
        "excess", "Excess", "its self time where the rank was late, beyond that of the usual rank",
        AS_TIME};
    struct key_heading keys[] = {{"rank", true, .stands_apart = true}, {"op"}};
    struct table *table = document_table(document, "causes", keys, ARRAY_LEN(keys), &column, 1);
    uint32_t top = chosen_count(&s->choices, OPT_TOP, s->format->top > 0 ? USUAL_CAUSES : 0),
             shown = 0;
    vec_each (cause, &job->causes.all) {
        shown = cause > job->causes.all.at && cause[-1].rank == cause->rank ? shown + 1 : 1;
        struct label labels[] = {number_label(document, job->matching.ranks->at[cause->rank].rank),
                                 {tally_text(&job->second_tally, cause->op)}};
        if (top == 0 || shown <= top)
            document_add_row(document, table, labels, (struct cell[]){integer_cell(cause->excess)});
        else
            table->rows.hidden++;
        table->usual_time = MAX(table->usual_time, (double)cause->excess);
    }
    if (table->rows.len > 0 || !s->format->for_people)
        vec_push(&document->sections, (struct section){table, "What the stragglers did instead"});
}

/* The collectives of one kind, and perhaps of one size. */
struct kind_sums {
    enum collective_kind kind;
    int64_t bytes; /* negative unless the rows go by it, and it is known */
    int64_t count, transfer, wait;
    double bus_bytes, timed_transfer; /* of those whose size is known */
};

static double group_size_of(const struct matching *matching, const struct meeting *meeting) {
    const struct member *lowest = meeting_members(matching, meeting);
    uint32_t stated = lowest->collective->group_size;
    if (stated == 0 && lowest->collective->group == 0)
        stated = matching->ranks->at[lowest->rank].world_size;
    return MAX(stated, meeting->member_count);
}

/* Negative if it is not known. The ranks of an all-to-all may differ, and then it is the largest.
 */
static double whole_buffer(const struct matching *matching, const struct meeting *meeting) {
    const struct member *members = meeting_members(matching, meeting);
    int64_t bytes = -1;
    for (uint32_t i = 0; i < meeting->member_count; i++)
        bytes = MAX(bytes, members[i].collective->bytes);
    return (double)bytes *
           (members->collective->kind == ALL_GATHER ? group_size_of(matching, meeting) : 1);
}

static void add_meeting(struct kind_sums *sums, const struct matching *matching,
                        const struct meeting *meeting) {
    int64_t transfer = meeting_transfer(matching, meeting);
    sums->count++;
    sums->transfer += transfer;
    for (uint32_t i = 0; i < meeting->member_count; i++)
        sums->wait += member_duration(&meeting_members(matching, meeting)[i]) - transfer;
    double bytes = whole_buffer(matching, meeting), size = group_size_of(matching, meeting);
    if (bytes < 0 || sums->kind == BARRIER)
        return;
    sums->bus_bytes += bytes * (size - 1) / size * (sums->kind == ALL_REDUCE ? 2 : 1);
    sums->timed_transfer += (double)transfer;
}

static int costliest_first(const void *left, const void *right) {
    const struct kind_sums *a = left, *b = right;
    if (a->transfer != b->transfer)
        return ORDER(b->transfer, a->transfer);
    return a->kind != b->kind ? ORDER(a->kind, b->kind) : ORDER(a->bytes, b->bytes);
}

static void present_collectives(struct document *document, const struct settings *s,
                                const struct matching *matching) {
    static const struct heading columns[] = {
        {"count", "Calls", "each collective counts once", AS_COUNT},
        {"transfer", "Transfer", "their shortest durations among the ranks", AS_TIME},
        {"wait", "Wait", "of all ranks together", AS_TIME},
        {"bus_bytes_per_s", "Bus bandwidth", "as NCCL's tests reckon it", AS_BYTE_RATE},
    };
    bool is_by_size = strstr(chosen_text(&s->choices, OPT_BY, ""), "bytes") != NULL;
    struct interner index = {0};
    VEC(struct kind_sums) all = {0};
    vec_each (meeting, &matching->meetings) {
        double bytes =
            is_by_size ? MIN(whole_buffer(matching, meeting), (double)DECIMAL_LIMIT) : -1;
        int64_t key[] = {meeting_members(matching, meeting)->collective->kind,
                         bytes >= 0 ? (int64_t)bytes : -1};
        struct kind_sums *sums = vec_slot(&all, intern(&index, BYTES_OF(key)) - 1);
        sums->kind = (enum collective_kind)key[0];
        sums->bytes = key[1];
        add_meeting(sums, matching, meeting);
    }
    vec_sort(&all, costliest_first);
    struct key_heading keys[] = {{"collective"}, {"bytes", true}};
    struct table *table = document_table(document, "collectives", keys, is_by_size ? 2 : 1, columns,
                                         ARRAY_LEN(columns));
    vec_each (sums, &all) {
        struct label labels[] = {{str_of(collective_names[sums->kind])},
                                 number_label(document, sums->bytes)};
        struct cell rate = sums->timed_transfer > 0
                               ? real_cell(sums->bus_bytes * 1e9 / sums->timed_transfer)
                               : NULL_CELL;
        document_add_row(document, table, labels,
                         (struct cell[]){integer_cell(sums->count), integer_cell(sums->transfer),
                                         integer_cell(sums->wait), rate});
        table->usual_time = MAX(table->usual_time, (double)MAX(sums->wait, sums->transfer));
    }
    table_hide_empty_columns(table);
    vec_push(&document->sections, (struct section){table, "The collectives"});
    vec_free(&all);
    intern_free(&index);
}

void present_rank_tables(struct document *document, const struct settings *settings,
                         const struct job *job) {
    present_ranks(document, settings, job);
    present_causes(document, settings, job);
    present_collectives(document, settings, &job->matching);
}
