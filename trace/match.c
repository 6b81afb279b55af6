#include "trace/match.h"

#define REMOVED UINT32_MAX

struct open_push {
    struct span *push; /* NULL once it is closed from under others */
    uint32_t earlier;  /* the open push with the same tag before it, as in `latest` */
};

static const struct site *site_of(const struct matcher *m, const struct span *record) {
    return &m->trace->sites.at[record->site];
}

static void warn_orphan(struct matcher *m, const struct span *marker) {
    const struct site *site = site_of(m, marker);
    bool is_push = site->role == ROLE_PUSH;
    enum warning_kind kind = is_push ? WARN_ORPHAN_PUSH : WARN_ORPHAN_POP;
    if (m->async)
        kind = WARN_ORPHAN_ASYNC;
    struct str name = trace_text(m->trace, site->tag);
    if (site->tag == 0)
        trace_warn(m->trace, kind, marker->place, "no push marker for a nameless pop");
    else
        trace_warn(m->trace, kind, marker->place, "no %s marker for '%.*s'",
                   is_push ? "pop" : "push", STR_BRIEF(name));
}

/* The site of a push, with the details that its pop adds. */
static uint32_t amend(struct matcher *m, uint32_t push_site, uint32_t pop_site) {
    uint32_t pair[] = {push_site, pop_site}, index;
    struct site *site = trace_find_site(m->trace, SITES_OF_MATCHER, BYTES_OF(pair), &index);
    if (!site)
        return index;
    *site = m->trace->sites.at[push_site];
    for (enum key key = 0; key < KEY_COUNT; key++) {
        uint32_t newer = site_key(m->trace, &m->trace->sites.at[pop_site], key);
        bool pop_has_the_say = key_is_arg(key) || site_key(m->trace, site, key) == 0;
        if (newer != 0 && pop_has_the_say)
            site_set_key(m->trace, site, key, newer);
    }
    return index;
}

static void open_push(struct matcher *m, struct span *push) {
    uint32_t *latest = &m->latest.at[site_of(m, push)->tag];
    vec_push(&m->open, (struct open_push){push, *latest});
    *latest = (uint32_t)m->open.len;
}

/* Takes the push that `pop` closes off the stack. NULL if there is none. */
static struct span *take_push(struct matcher *m, const struct site *pop) {
    size_t position = pop->tag != 0 ? m->latest.at[pop->tag] : m->open.len;
    if (position == 0)
        return NULL;
    struct open_push *open = &m->open.at[position - 1];
    struct span *push = open->push;
    m->latest.at[site_of(m, push)->tag] = open->earlier;
    open->push = NULL;
    while (m->open.len > 0 && !vec_last(&m->open).push)
        m->open.len--;
    return push;
}

static void close_push(struct matcher *m, const struct span *pop) {
    const struct site *site = site_of(m, pop);
    struct span *push = take_push(m, site);
    if (site->cancels_push) {
        if (push)
            push->site = REMOVED;
    } else if (!push) {
        warn_orphan(m, pop);
    } else if (pop->start < push->start) {
        trace_warn(m->trace, WARN_BAD_EVENT, pop->place, "'%.*s' ends before it starts",
                   STR_BRIEF(trace_text(m->trace, site_of(m, push)->tag)));
        push->site = REMOVED;
    } else {
        push->duration = pop->start - push->start;
        if (site->amends_push)
            push->site = amend(m, push->site, pop->site);
    }
}

static void abandon_open_pushes(struct matcher *m) {
    vec_each (open, &m->open)
        if (open->push) {
            warn_orphan(m, open->push);
            m->latest.at[site_of(m, open->push)->tag] = 0;
            open->push->site = REMOVED;
        }
    m->open.len = 0;
}

static bool comes_before(const struct matcher *m, const struct span *a, const struct span *b) {
    return m->file_order || a->start == b->start ? a->place < b->place : a->start < b->start;
}

/* The first loss after `marker`, or NULL. */
static const struct span *next_loss(const struct matcher *m, const struct span *marker) {
    size_t low = 0, high = m->losses.len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (comes_before(m, &m->losses.at[middle], marker))
            low = middle + 1;
        else
            high = middle;
    }
    return low < m->losses.len ? &m->losses.at[low] : NULL;
}

/* Matches [from, to) and writes the spans at `out`, which is not past `from`. Returns their end. */
static struct span *match_range(struct matcher *m, struct span *from, struct span *to,
                                struct span *out) {
    vec_extend(&m->latest, (size_t)intern_count(&m->trace->strings) + 1);
    assert(out <= from);
    struct span *first = out;
    bool holes = false;
    for (const struct span *loss = next_loss(m, from); from < to; from++) {
        if (loss && comes_before(m, loss, from)) {
            holes = true;
            abandon_open_pushes(m);
            loss = next_loss(m, from);
        }
        const struct site *site = site_of(m, from);
        if (site->role == ROLE_POP) {
            holes |= site->cancels_push || m->file_order; /* see close_push() */
            close_push(m, from);
            continue;
        }
        *out = *from;
        if (site->role == ROLE_PUSH)
            open_push(m, out);
        out++;
    }
    holes |= m->open.len > 0;
    abandon_open_pushes(m);
    if (!holes)
        return out;
    struct span *kept = first;
    for (; first < out; first++)
        if (first->site != REMOVED)
            *kept++ = *first;
    return kept;
}

void match_stack(struct matcher *m, span_list *records, size_t first) {
    if (first == records->len)
        return;
    span_list part = {records->at + first, records->len - first, 0};
    if (!m->file_order)
        spans_sort(&part);
    records->len = (size_t)(match_range(m, part.at, part.at + part.len, part.at) - records->at);
}

uint64_t *match_partners(struct matcher *m, span_list records) {
    vec_extend(&m->latest, (size_t)intern_count(&m->trace->strings) + 1);
    uint64_t *partners = mem_alloc(records.len, sizeof *partners);
    for (size_t i = 0; i < records.len; i++) {
        const struct site *site = site_of(m, &records.at[i]);
        if (site->role == ROLE_PUSH)
            open_push(m, &records.at[i]);
        const struct span *push = site->role == ROLE_POP ? take_push(m, site) : NULL;
        partners[i] = push ? push->place : 0;
    }
    while (m->open.len > 0)
        take_push(m, &(struct site){.role = ROLE_POP});
    return partners;
}

struct async_marker {
    int64_t id;
    uint64_t turn; /* its place if the order is the file's, else 0 */
    struct span marker;
};

static inline bool precedes_by_id(const struct async_marker *a, const struct async_marker *b) {
    if (a->id != b->id)
        return a->id < b->id;
    return a->turn != b->turn ? a->turn < b->turn : span_compare(&a->marker, &b->marker) < 0;
}

#define SORT_ITEM struct async_marker
#define SORT_PRECEDES precedes_by_id
#include "base/merge_sort.h"

static int64_t id_of(const struct matcher *m, const struct span *marker) {
    return span_number(m->trace, marker, NUMBER_ASYNC_ID);
}

static void sort_by_id(const struct matcher *m, span_list *markers) {
    struct async_marker *sorted = mem_resize(NULL, markers->len, sizeof *sorted);
    for (size_t i = 0; i < markers->len; i++)
        sorted[i] = (struct async_marker){id_of(m, &markers->at[i]),
                                          m->file_order ? markers->at[i].place : 0, markers->at[i]};
    merge_sort(sorted, markers->len);
    for (size_t i = 0; i < markers->len; i++)
        markers->at[i] = sorted[i].marker;
    free(sorted);
}

static void match_async(struct matcher *m, span_list *markers) {
    if (markers->len == 0)
        return;
    sort_by_id(m, markers);
    struct span *out = markers->at, *end = markers->at + markers->len;
    for (struct span *from = markers->at, *to = from; from < end; from = to) {
        while (to < end && id_of(m, to) == id_of(m, from))
            to++;
        out = match_range(m, from, to, out);
    }
    markers->len = (size_t)(out - markers->at);
}

void match_markers(struct matcher *m, span_list *markers, enum scope scope) {
    m->async = scope == SCOPE_ASYNC;
    if (m->async)
        match_async(m, markers);
    else
        match_stack(m, markers, 0);
}

void match_tracks(struct trace *trace, bool file_order) {
    struct matcher m = {.trace = trace, .file_order = file_order};
    bool has_markers = false;
    vec_each (site, &trace->sites)
        has_markers |= site->role == ROLE_PUSH || site->role == ROLE_POP;
    for (size_t i = 0; has_markers && i < trace->tracks.len; i++) {
        struct track *track = &trace->tracks.at[i];
        match_markers(&m, &track->spans, track->scope);
        spans_shrink(&track->spans);
    }
    matcher_free(&m);
}

void matcher_free(struct matcher *m) {
    vec_free(&m->open);
    vec_free(&m->latest);
}
