#include "inputs/recordings.h"

#include "inputs/names.h"
#include "trace/parts.h"

/* Of the names of one file, the one that the user gave is kept, or else one that is no link. */
enum claim { NAMED, FOUND, FOUND_BY_LINK, CLAIM_COUNT };

static enum claim claim_of(const struct input_file *file) {
    if (!file->found)
        return NAMED;
    return file->is_linked ? FOUND_BY_LINK : FOUND;
}

static void mark_second_names(file_list *files) {
    struct interner identities = {0};
    VEC(const char *) kept_paths = {0};
    for (enum claim claim = 0; claim < CLAIM_COUNT; claim++)
        vec_each (file, files) {
            if (claim_of(file) != claim || !file->is_regular)
                continue;
            uint32_t number = intern(&identities, BYTES_OF(file->identity));
            const char **kept = vec_slot(&kept_paths, number);
            if (!*kept)
                *kept = file->path;
            else if (file->found)
                file_set_problem(file, ERROR_UNRECOGNISED, "the same file as %s", *kept);
        }
    vec_free(&kept_paths);
    intern_free(&identities);
}

/* `links` leads from each file towards the first of its recording. */
static size_t first_of(const size_t *links, size_t file) {
    while (links[file] != file)
        file = links[file];
    return file;
}

static void join(size_t *links, size_t a, size_t b) {
    a = first_of(links, a);
    b = first_of(links, b);
    links[MAX(a, b)] = MIN(a, b);
}

static void join_by_prefix(size_t *links, const file_list *files) {
    struct interner prefixes = {0};
    VEC(size_t) firsts = {0}; /* by prefix: 1 + its first file */
    for (size_t i = 0; i < files->len; i++) {
        uint32_t prefix = intern(&prefixes, recording_prefix(str_of(files->at[i].path)));
        size_t *first = vec_slot(&firsts, prefix);
        if (prefix != 0 && *first != 0)
            join(links, *first - 1, i);
        else
            *first = i + 1;
    }
    vec_free(&firsts);
    intern_free(&prefixes);
}

void input_set_group(struct input_set *set, bool joins_parts) {
    file_list *files = &set->files;
    mark_second_names(files);
    names_find_originals(files);
    size_t *links = mem_alloc(files->len, sizeof *links);
    for (size_t i = 0; i < files->len; i++)
        links[i] = i;
    for (size_t i = 0; i < files->len; i++)
        vec_each (originals, &files->at[i].repeats)
            for (size_t j = 0; j < ARRAY_LEN(originals->of) && originals->of[j]; j++)
                join(links, i, (size_t)(originals->of[j] - files->at));

    if (joins_parts)
        join_by_prefix(links, files);

    size_t *recording_of = mem_alloc(files->len, sizeof *recording_of);
    for (size_t i = 0; i < files->len; i++) {
        size_t first = first_of(links, i);
        recording_of[i] = first == i ? set->recordings.len : recording_of[first];
        struct recording *recording = vec_slot(&set->recordings, recording_of[i]);
        vec_push(&recording->files, &files->at[i]);
    }
    free(recording_of);
    free(links);
}

void input_set_free(struct input_set *set) {
    free(set->path);
    vec_each (recording, &set->recordings) {
        vec_free(&recording->files);
        free(recording->contents.format);
        saved_report_free(recording->contents.saved);
    }
    vec_free(&set->recordings);
    files_free(&set->files);
}

/* Returns whether all that the file says has been read, in it or in others. */
static bool settle(struct input_file *file, file_reader *read, void *context) {
    if (file->state == FILE_UNTRIED) {
        file->state = FILE_PENDING;
        bool is_repeated = false;
        for (size_t i = 0; !is_repeated && i < file->repeats.len; i++) {
            const struct originals *originals = &file->repeats.at[i];
            is_repeated = true;
            for (size_t j = 0; is_repeated && j < ARRAY_LEN(originals->of) && originals->of[j]; j++)
                is_repeated = settle(originals->of[j], read, context);
        }
        if (is_repeated)
            file->state = FILE_REPEATED;
        else
            file->state =
                file->problem == ERROR_NONE && read(context, file) ? FILE_READ : FILE_FAILED;
    }
    return file->state == FILE_READ || file->state == FILE_REPEATED;
}

void recording_read(const struct recording *recording, file_reader *read, void *context) {
    vec_each (file, &recording->files)
        settle(*file, read, context);
}

const struct input_file *recording_stand_in(const struct recording *recording,
                                            const struct input_file *failed) {
    vec_each (file, &recording->files)
        vec_each (originals, &(*file)->repeats)
            if ((*file)->state == FILE_READ && originals->of[0] == failed)
                return *file;
    return NULL;
}

struct input_file *recording_main_file(const struct recording *recording) {
    vec_each (file, &recording->files)
        if ((*file)->state == FILE_READ)
            return *file;
    return recording->files.at[0];
}
