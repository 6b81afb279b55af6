#include "inputs/redundancy.h"

struct named_file {
    const char *path;
    const struct recording *recording;
};

struct namesakes {
    VEC(struct named_file) files;
};

/* The second trace or process of a file is called PATH#2. */
static struct str without_number(const char *path) {
    struct str stem = str_of(path);
    for (struct str rest = stem;
         str_take_last_digits(&rest).len > 0 && str_strip_suffix(&rest, "#");)
        stem = rest;
    return stem;
}

static struct str name_of(const char *path) {
    struct str rest = without_number(path);
    return str_split_last(&rest, '/');
}

void neighbours_init(struct neighbours *n) {
    for (const struct recording *each = n->recordings; each < n->recordings + n->count; each++)
        vec_each (file, &each->files) {
            if ((*file)->problem != ERROR_NONE)
                continue;
            uint32_t name = intern(&n->names, name_of((*file)->path));
            struct namesakes *namesakes = vec_slot(&n->with, name);
            vec_push(&namesakes->files, (struct named_file){(*file)->path, each});
        }
}

void neighbours_free(struct neighbours *n) {
    intern_free(&n->names);
    vec_each (namesakes, &n->with)
        vec_free(&namesakes->files);
    vec_free(&n->with);
}

static size_t common_start(struct str a, struct str b) {
    size_t length = 0;
    while (length < MIN(a.len, b.len) && a.at[length] == b.at[length])
        length++;
    return length;
}

static size_t common_end(struct str a, struct str b) {
    size_t length = 0;
    while (length < MIN(a.len, b.len) && a.at[a.len - 1 - length] == b.at[b.len - 1 - length])
        length++;
    return length;
}

/* A report may have been made in another folder, or moved since. So of the files with the source's
 * name, this is the one whose path ends most alike, and then the one nearest to the report. NULL if
 * there is none. */
static const struct recording *find_source(const struct neighbours *n,
                                           const struct recording *report,
                                           const struct origin *source) {
    uint32_t name = intern_find(&n->names, name_of(source->path));
    if (name == 0)
        return NULL;
    const struct recording *best = NULL;
    size_t best_end = 0, best_start = 0;
    vec_each (file, &n->with.at[name].files) {
        size_t end = common_end(str_of(file->path), without_number(source->path));
        size_t start = common_start(str_of(file->path), str_of(report->files.at[0]->path));
        bool is_better = end != best_end ? end > best_end : start > best_start;
        if (file->recording == report || !is_better)
            continue;
        best = file->recording;
        best_end = end;
        best_start = start;
    }
    return best;
}

bool may_be_redundant(const struct neighbours *n, const struct recording *recording) {
    const struct contents *contents = &recording->contents;
    if (!recording->files.at[0]->found)
        return false;
    if (!contents->saved)
        return contents->sums_up || contents->is_excerpt ||
               contents->precedence != BEFORE_ALL_FORMATS;
    vec_each (source, &contents->saved->sources)
        if (!find_source(n, recording, source))
            return false;
    return contents->saved->sources.len > 0;
}

/* Whether the sources that were read have the runs and the totals that the report states. */
static bool agrees_with_sources(const struct neighbours *n, const struct recording *report) {
    struct contents read = {0};
    const struct recording *previous = NULL;
    bool may_be_less = report->contents.saved->is_selection;
    uint64_t stated_runs = 0;
    vec_each (source, &report->contents.saved->sources) {
        const struct recording *recording = find_source(n, report, source);
        stated_runs += source->runs;
        if (recording == previous)
            continue;
        previous = recording;
        read.runs += recording->contents.runs;
        may_be_less &= !recording->contents.saved;
        for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
            read.self[scope] += recording->contents.self[scope];
    }
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        double stated = report->contents.self[scope];
        double rounding = stated * 1e-12; /* the two were added up in different orders */
        if (stated > read.self[scope] + rounding)
            return false;
        if (stated > 0 && stated < read.self[scope] - rounding && !may_be_less)
            return false;
    }
    return read.runs == stated_runs;
}

static bool names_the_same(const struct saved_report *a, const struct saved_report *b) {
    if (a->sources.len != b->sources.len)
        return false;
    for (size_t i = 0; i < a->sources.len; i++)
        if (strcmp(a->sources.at[i].path, b->sources.at[i].path) != 0)
            return false;
    return true;
}

/* Reports that name the same inputs may be those of several nights, each of which overwrote the
 * trace. Then only the report that agrees with the trace repeats it. */
static bool repeats_its_sources(const struct neighbours *n, const struct recording *report) {
    const struct saved_report *saved = report->contents.saved;
    vec_each (source, &saved->sources)
        if (!find_source(n, report, source)->is_accepted)
            return false;
    if (!file_counts(recording_main_file(report)))
        return true;
    for (const struct recording *other = n->recordings; other < n->recordings + n->count; other++)
        if (other != report && other->contents.saved &&
            names_the_same(saved, other->contents.saved))
            return agrees_with_sources(n, report);
    return true;
}

/* Whether `other` was read from the folder of `recording`, or from one below it. */
static bool lies_beside(const struct recording *other, const struct recording *recording) {
    const char *path = recording->files.at[0]->path;
    size_t folder_len = (size_t)(name_of(path).at - path);
    return other->is_accepted && strncmp(other->files.at[0]->path, path, folder_len) == 0;
}

const char *why_redundant(const struct neighbours *n, const struct recording *recording) {
    const struct contents *own = &recording->contents;
    if (own->saved)
        return repeats_its_sources(n, recording) ? "a saved report of inputs that are read too"
                                                 : NULL;
    for (const struct recording *other = n->recordings; other < n->recordings + n->count; other++) {
        if (other->is_accepted && other->contents.precedence < own->precedence)
            return "a directory reads this format only if it holds no other; name it to read it "
                   "too";
        if (!lies_beside(other, recording) || other->contents.saved)
            continue;
        if (own->is_excerpt && !other->contents.is_excerpt)
            return "an export beside what it may be a part of; name it to read it too";
        if (own->sums_up && strcmp(other->contents.format, own->sums_up) == 0)
            return "a table of sums beside its profiler's timeline; name it to read it too";
    }
    return NULL;
}
