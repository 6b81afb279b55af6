#include "cli/job.h"

#include "inputs/gather.h"

/* By origin: the regular file that holds its trace, or NULL. The caller frees the array. */
static const struct input_file **files_of_origins(const struct work *work,
                                                  const origin_list *origins) {
    const file_list *files = &work->inputs.at->files;
    struct interner paths = {0};
    VEC(const struct input_file *) by_path = {0};
    vec_each (file, files)
        *vec_slot(&by_path, intern(&paths, str_of(file->path))) = file->is_regular ? file : NULL;
    const struct input_file **found = mem_alloc(origins->len, sizeof(struct input_file *));
    for (size_t i = 0; i < origins->len; i++) {
        struct str path = str_of(origins->at[i].path);
        while (path.at && intern_find(&paths, path) == 0) /* PATH#2 lies in PATH */
            str_split_last(&path, '#');
        bool is_part = str_is(str_of(origins->at[i].format), PART_FORMAT);
        found[i] = path.at && !is_part ? *vec_slot(&by_path, intern_find(&paths, path)) : NULL;
    }
    vec_free(&by_path);
    intern_free(&paths);
    return found;
}

static void read_again(struct job *job, struct work *work, const struct input_file *const *files) {
    const rank_list *ranks = job->matching.ranks;
    struct input_set set = {0};
    struct interner listed = {0};
    for (size_t rank = 0; rank < ranks->len; rank++) {
        const struct input_file *file = files[ranks->at[rank].origin];
        if (job->causes.is_read[rank] && intern(&listed, str_of(file->path)) > set.files.len &&
            files_add(&set.files, file->path, work->err))
            work->progress.total += file->size;
    }
    input_set_group(&set, false);
    query_finish(&job->second_query);
    if (!failed(work->err) &&
        gather(set.recordings.at, set.recordings.len, &work->settings->reading, &job->second_query,
               &job->second_tally, work->err))
        causes_find(&job->causes, &job->second_tally);
    intern_free(&listed);
    input_set_free(&set);
}

bool job_study(struct job *job, struct work *work, struct tally *tally) {
    rank_list *ranks = tally_state(tally, &collectives_analysis);
    if (!matching_find(&job->matching, ranks, tally, work->err) ||
        !lateness_find(&job->lateness, &job->matching, work->err))
        return false;
    const struct input_file **files = files_of_origins(work, &tally->origins);
    bool *can_be_read = mem_alloc(ranks->len, sizeof *can_be_read);
    for (size_t rank = 0; rank < ranks->len; rank++)
        can_be_read[rank] = files[ranks->at[rank].origin] != NULL;
    query_borrow_filters(&job->second_query, &work->settings->query);
    if (causes_plan(&job->causes, &job->lateness, can_be_read, &job->second_query))
        read_again(job, work, files);
    free(can_be_read);
    free(files);
    return !failed(work->err);
}

void job_free(struct job *job) {
    tally_free(&job->second_tally);
    query_return_filters(&job->second_query);
    query_free(&job->second_query);
    causes_free(&job->causes);
    lateness_free(&job->lateness);
    matching_free(&job->matching);
}

struct str job_first_cause(const struct job *job, uint32_t rank) {
    vec_each (cause, &job->causes.all)
        if (cause->rank == rank)
            return tally_text(&job->second_tally, cause->op);
    return STR_NULL;
}
