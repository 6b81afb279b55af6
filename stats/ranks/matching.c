#include "stats/ranks/matching.h"

#include <inttypes.h>

/* The members of one group that fall together: by their `Seq`, or else by their step. */
struct batch {
    struct member *at;
    size_t len;
};

static int by_rank(const void *left, const void *right) {
    const struct rank_record *a = left, *b = right;
    return a->rank != b->rank ? ORDER(a->rank, b->rank) : ORDER(a->origin, b->origin);
}

static int compare_batches(const struct collective *a, const struct collective *b) {
    if (a->group != b->group)
        return ORDER(a->group, b->group);
    if (a->sequence != b->sequence)
        return ORDER(a->sequence, b->sequence);
    return a->sequence < 0 ? ORDER(a->step, b->step) : 0;
}

static int by_batch(const void *left, const void *right) {
    const struct member *a = left, *b = right;
    int order = compare_batches(a->collective, b->collective);
    if (order != 0)
        return order;
    return a->rank != b->rank ? ORDER(a->rank, b->rank) : ORDER(a->collective, b->collective);
}

uint32_t ranks_in_job(const rank_list *ranks) {
    uint32_t size = (uint32_t)ranks->len;
    vec_each (record, ranks)
        size = MAX(size, record->world_size);
    return size;
}

static bool are_alike(const struct collective *a, const struct collective *b) {
    return a->kind == b->kind && (a->kind == ALL_TO_ALL || a->elements == b->elements);
}

/* NULL if each of the group's `rank_count` ranks has the same kinds and sizes in the batch. */
static const char *why_unlike(struct batch batch, size_t rank_count) {
    size_t each = batch.len / rank_count, ranks = 1;
    for (size_t i = 1; i < batch.len; i++)
        ranks += batch.at[i].rank != batch.at[i - 1].rank;
    if (ranks < rank_count)
        return "some ranks have none there";
    if (rank_count < 2)
        return "only one rank of their group is given";
    for (size_t i = 0; i < batch.len; i++) {
        if (batch.len % rank_count != 0 || batch.at[i].rank != batch.at[i - i % each].rank)
            return "the ranks have different numbers of them";
        if (batch.at->collective->sequence < 0 &&
            !are_alike(batch.at[i].collective, batch.at[i % each].collective))
            return "their kinds or sizes differ between the ranks";
    }
    return NULL;
}

static void warn_of_batch(struct tally *tally, struct batch batch, const char *why) {
    const struct collective *first = batch.at->collective;
    struct buf where = {0};
    if (first->group != 0)
        buf_printf(&where, " of group %.*s", STR_BRIEF(tally_text(tally, first->group)));
    if (first->sequence >= 0)
        buf_printf(&where, " with Seq %" PRId64, first->sequence);
    else if (first->step != 0)
        buf_printf(&where, " in step %.*s", STR_BRIEF(tally_text(tally, first->step)));
    else
        buf_puts(&where, " outside any step");
    warn(&tally->warnings, WARN_UNMATCHED, "the collectives%s are left out: %s", buf_cstr(&where),
         why);
    vec_free(&where);
}

static void add_meetings(struct matching *m, struct batch batch, size_t rank_count) {
    size_t each = batch.len / rank_count;
    for (size_t order = 0; order < each; order++) {
        if (!collective_waits_for_all(batch.at[order].collective->kind))
            continue;
        uint32_t meeting = (uint32_t)m->meetings.len;
        vec_push(&m->meetings, (struct meeting){(uint32_t)m->members.len, (uint32_t)rank_count});
        for (size_t i = order; i < batch.len; i += each)
            vec_push(&m->members,
                     (struct member){batch.at[i].collective, batch.at[i].rank, meeting});
    }
}

/* A group with a name has the ranks that mention it, and one without has all. */
static size_t ranks_of_group(const struct matching *m, struct batch group) {
    if (group.at->collective->group == 0)
        return m->ranks->len;
    bool *is_member = mem_alloc(m->ranks->len, sizeof *is_member);
    size_t count = 0;
    vec_each (member, &group) {
        count += !is_member[member->rank];
        is_member[member->rank] = true;
    }
    free(is_member);
    return count;
}

static bool has_several_groups(const rank_list *ranks) {
    vec_each (record, ranks)
        if (record->group_count > 1)
            return true;
    return false;
}

static void match_group(struct matching *m, struct batch group, struct tally *tally) {
    if (group.at->collective->group == 0 && has_several_groups(m->ranks)) {
        warn(&tally->warnings, WARN_UNMATCHED,
             "the job has several process groups, and %zu collectives do not say which is theirs; "
             "NCCL's kernels do since PyTorch 2.4",
             group.len);
        return;
    }
    size_t rank_count = ranks_of_group(m, group);
    for (struct batch batch = {group.at}; batch.at < group.at + group.len; batch.at += batch.len) {
        batch.len = 1;
        while (batch.at + batch.len < group.at + group.len &&
               compare_batches(batch.at->collective, batch.at[batch.len].collective) == 0)
            batch.len++;
        const char *why = why_unlike(batch, rank_count);
        if (why)
            warn_of_batch(tally, batch, why);
        else
            add_meetings(m, batch, rank_count);
    }
}

static bool check_ranks(const rank_list *ranks, struct tally *tally, struct error *err) {
    for (size_t i = 1; i < ranks->len; i++)
        if (ranks->at[i].rank == ranks->at[i - 1].rank)
            return error_set(err,
                             "%s and %s are both of rank %" PRId64
                             "; give one recording of each rank, all from the same time",
                             tally->origins.at[ranks->at[i - 1].origin].path,
                             tally->origins.at[ranks->at[i].origin].path, ranks->at[i].rank);
    if (ranks_in_job(ranks) > ranks->len)
        warn(&tally->warnings, WARN_MISSING_RANK,
             "only %zu of the job's %" PRIu32 " ranks are given", ranks->len, ranks_in_job(ranks));
    return true;
}

bool matching_find(struct matching *m, rank_list *ranks, struct tally *tally, struct error *err) {
    m->ranks = ranks;
    vec_sort(ranks, by_rank);
    if (!check_ranks(ranks, tally, err))
        return false;
    VEC(struct member) all = {0};
    for (uint32_t rank = 0; rank < ranks->len; rank++)
        vec_each (collective, &ranks->at[rank].collectives)
            vec_push(&all, (struct member){collective, rank});
    vec_sort(&all, by_batch);
    for (size_t first = 0, end = 0; first < all.len; first = end) {
        while (end < all.len && all.at[end].collective->group == all.at[first].collective->group)
            end++;
        match_group(m, (struct batch){all.at + first, end - first}, tally);
    }
    vec_free(&all);
    return true;
}

void matching_free(struct matching *matching) {
    vec_free(&matching->members);
    vec_free(&matching->meetings);
}
