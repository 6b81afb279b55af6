#include "stats/ranks/causes.h"

#include "stats/fold.h"

/* The second reading */

struct op_time {
    uint32_t approach, op;
    int64_t time;
};

struct open_span {
    uint32_t op; /* 0 if it is not selected */
    int64_t end;
};

struct approach_times {
    struct approach_settings {
        const struct causes *causes;
    } settings;
    VEC(struct op_time) all;

    struct tuples index; /* of `all` */
    id_list is_worker;   /* by thread: it is one of Gloo's */
    const struct track *track;
    size_t next, end;           /* the approaches of its rank that are not over */
    VEC(struct open_span) open; /* by depth */
};

static void begin(void *state, const struct fold *fold) {
    struct approach_times *s = state;
    vec_each (site, &fold->trace->sites)
        if (site->scope == SCOPE_HOST &&
            str_starts(trace_text(fold->trace, site->name), GLOO_PREFIX))
            *vec_slot(&s->is_worker, site->thread) = true;
}

static void enter_track(struct approach_times *s, const struct fold *fold,
                        const struct slice *slice) {
    const struct causes *causes = s->settings.causes;
    int64_t rank = -1;
    decimal_count(trace_text(fold->trace, span_site(fold->trace, slice->spans)->rank), &rank);
    s->track = slice->track;
    for (s->next = 0;
         s->next < causes->approaches.len && causes->approaches.at[s->next].rank != rank;)
        s->next++;
    for (s->end = s->next;
         s->end < causes->approaches.len && causes->approaches.at[s->end].rank == rank;)
        s->end++;
    if (*vec_slot(&s->is_worker, slice->track->thread))
        s->next = s->end;
}

static void add_time(struct approach_times *s, uint32_t approach, uint32_t op, int64_t time) {
    if (op == 0 || time == 0)
        return;
    struct op_time *entry =
        vec_slot(&s->all, tuples_number(&s->index, (uint32_t[]){approach, op}, 2) - 1);
    *entry = (struct op_time){approach, op, entry->time + time};
}

static int64_t overlap(int64_t from, int64_t to, struct interval window) {
    from = MAX(from, window.from);
    to = MIN(to, window.to);
    return from < to ? to - from : 0;
}

/* Within a window, a span's self time is its own overlap less those of its children. */
static void add_slice(void *state, const struct fold *fold, const struct slice *slice,
                      const uint32_t *groups) {
    struct approach_times *s = state;
    enum scope scope = slice->track->scope;
    if (scope != SCOPE_HOST && scope != SCOPE_DEVICE)
        return;
    if (s->track != slice->track)
        enter_track(s, fold, slice);
    const struct approach *approaches = s->settings.causes->approaches.at;
    for (size_t i = 0; i < slice->count; i++) {
        const struct span *span = &slice->spans[i];
        uint32_t depth = slice_depth(slice, i);
        struct open_span parent = depth > 0 ? s->open.at[depth - 1] : (struct open_span){0};
        struct open_span own = {groups[i] != 0 ? span_site(fold->trace, span)->op : 0,
                                span_end(span)};
        if (slice_is_merged(slice, i))
            own.op = parent.op;
        *vec_slot(&s->open, depth) = own;
        while (s->next < s->end && approaches[s->next].start <= span->start)
            s->next++;
        for (uint32_t a = (uint32_t)s->next; a < s->end && approaches[a].from < own.end; a++) {
            struct interval window = {approaches[a].from, scope == SCOPE_HOST
                                                              ? approaches[a].issued
                                                              : approaches[a].start};
            add_time(s, a, own.op, overlap(span->start, own.end, window));
            add_time(s, a, parent.op, -overlap(span->start, MIN(own.end, parent.end), window));
        }
    }
}

static void end(void *state, MAYBE_UNUSED const struct fold *fold) {
    struct approach_times *s = state;
    tuples_free(&s->index);
    vec_free(&s->is_worker);
    vec_free(&s->open);
}

static void merge(void *state, void *later, const struct merging *merging) {
    struct approach_times *s = state, *more = later;
    vec_each (entry, &more->all)
        vec_push(&s->all, (struct op_time){entry->approach, merging_string(merging, entry->op),
                                           entry->time});
}

static void release(void *state) {
    vec_free(&((struct approach_times *)state)->all);
}

static const struct analysis approach_analysis = {.state_size = sizeof(struct approach_times),
                                                  .settings_size = sizeof(struct approach_settings),
                                                  .begin = begin,
                                                  .slice = add_slice,
                                                  .end = end,
                                                  .merge = merge,
                                                  .release = release};

/* Where to look */

static bool is_late_straggler(const struct causes *causes, const struct arrival *arrival) {
    uint32_t rank = arrival->member->rank;
    return arrival->late > 0 && causes->lateness->of_ranks[rank].is_straggler &&
           causes->is_read[rank];
}

static int by_rank_and_time(const void *left, const void *right) {
    const struct approach *a = left, *b = right;
    if (a->rank != b->rank)
        return ORDER(a->rank, b->rank);
    return a->from != b->from ? ORDER(a->from, b->from) : ORDER(a->arrival, b->arrival);
}

static void add_approaches(struct causes *causes, const struct arrival *arrivals, size_t count) {
    size_t late = 0, read = 0;
    for (size_t i = 0; i < count; i++) {
        late += is_late_straggler(causes, &arrivals[i]);
        read += causes->is_read[arrivals[i].member->rank];
    }
    for (size_t i = 0; late > 0 && read > 1 && i < count; i++) {
        const struct member *member = arrivals[i].member;
        if (causes->is_read[member->rank])
            vec_push(&causes->approaches,
                     (struct approach){causes->lateness->matching->ranks->at[member->rank].rank,
                                       arrivals[i].anchor_end, member->collective->issued,
                                       member->collective->start, &arrivals[i]});
    }
}

bool causes_plan(struct causes *causes, const struct lateness *lateness, const bool *can_be_read,
                 struct query *query) {
    const struct matching *matching = lateness->matching;
    size_t count = matching->ranks->len,
           stride = (count + MOST_RANKS_TO_READ - 1) / MOST_RANKS_TO_READ;
    *causes = (struct causes){lateness, mem_alloc(count, sizeof(bool))};
    for (size_t rank = 0; rank < count; rank++) {
        /* A straggler's neighbour is likeliest to share a small group with it. */
        bool is_near = lateness->of_ranks[rank].is_straggler ||
                       ((rank ^ 1) < count && lateness->of_ranks[rank ^ 1].is_straggler);
        causes->is_read[rank] = can_be_read[rank] && (is_near || rank % stride == 0);
    }
    for (size_t first = 0, size; first < lateness->arrivals.len; first += size) {
        size = matching->meetings.at[lateness->arrivals.at[first].member->meeting].member_count;
        add_approaches(causes, &lateness->arrivals.at[first], size);
    }
    vec_sort(&causes->approaches, by_rank_and_time);
    query_select(query, 0)->takes_all_runs = true;
    query_add(query, MAIN_SELECTION, &approach_analysis, &(struct approach_settings){causes});
    return causes->approaches.len > 0;
}

/* What was found */

struct finding {
    const struct arrival *arrival;
    uint32_t op;
    int64_t time;
};

static int by_meeting_and_op(const void *left, const void *right) {
    const struct finding *a = left, *b = right;
    if (a->arrival->member->meeting != b->arrival->member->meeting)
        return ORDER(a->arrival->member->meeting, b->arrival->member->meeting);
    return a->op != b->op ? ORDER(a->op, b->op) : ORDER(a->arrival, b->arrival);
}

/* The lower median of the ranks other than `own`. Those without the op count as 0. */
static int64_t usual_time(const struct finding *findings, size_t count, const struct arrival *own,
                          size_t others) {
    time_list times = {0};
    for (size_t i = 0; i < count; i++)
        if (findings[i].arrival != own)
            vec_push(&times, findings[i].time);
    vec_extend(&times, others);
    series_sort((struct series){times.at, times.len});
    int64_t usual = times.len > 0 ? times.at[(times.len - 1) / 2] : 0;
    vec_free(&times);
    return usual;
}

/* `findings` are those of one op before one meeting. */
static void add_excess(struct causes *causes, struct tuples *index, const struct finding *findings,
                       size_t count) {
    const struct matching *matching = causes->lateness->matching;
    const struct meeting *meeting = &matching->meetings.at[findings->arrival->member->meeting];
    const struct arrival *arrivals =
        findings->arrival - (findings->arrival->member - meeting_members(matching, meeting));
    size_t read = 0;
    for (size_t i = 0; i < meeting->member_count; i++)
        read += causes->is_read[arrivals[i].member->rank];
    for (const struct arrival *own = arrivals; own < arrivals + meeting->member_count; own++) {
        if (!is_late_straggler(causes, own))
            continue;
        int64_t excess = -usual_time(findings, count, own, read - 1);
        for (size_t i = 0; i < count; i++)
            excess += findings[i].arrival == own ? findings[i].time : 0;
        uint32_t key[] = {own->member->rank, findings->op};
        struct cause *cause = vec_slot(&causes->all, tuples_number(index, key, ARRAY_LEN(key)) - 1);
        *cause = (struct cause){key[0], key[1], cause->excess + excess};
    }
}

static int by_rank_and_excess(const void *left, const void *right) {
    const struct cause *a = left, *b = right;
    if (a->rank != b->rank)
        return ORDER(a->rank, b->rank);
    return a->excess != b->excess ? ORDER(b->excess, a->excess) : ORDER(a->op, b->op);
}

void causes_find(struct causes *causes, const struct tally *tally) {
    const struct approach_times *times = tally_state(tally, &approach_analysis);
    VEC(struct finding) findings = {0};
    vec_each (entry, &times->all)
        vec_push(&findings, (struct finding){causes->approaches.at[entry->approach].arrival,
                                             entry->op, entry->time});
    vec_sort(&findings, by_meeting_and_op);
    struct tuples index = {0};
    for (size_t first = 0, last = 0; first < findings.len; first = last) {
        const struct finding *head = &findings.at[first];
        while (last < findings.len && findings.at[last].op == head->op &&
               findings.at[last].arrival->member->meeting == head->arrival->member->meeting)
            last++;
        add_excess(causes, &index, head, last - first);
    }
    size_t kept = 0;
    vec_each (cause, &causes->all)
        if (cause->excess > 0)
            causes->all.at[kept++] = *cause;
    causes->all.len = kept;
    vec_sort(&causes->all, by_rank_and_excess);
    tuples_free(&index);
    vec_free(&findings);
}

void causes_free(struct causes *causes) {
    free(causes->is_read);
    vec_free(&causes->approaches);
    vec_free(&causes->all);
}
