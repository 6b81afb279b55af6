#include "inputs/files.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/intern.h"

/* The directories that lead to the one in hand, to notice a link back to one of them. */
struct ancestor {
    struct file_identity identity;
    bool is_linked;
    const struct ancestor *parent;
};

void file_set_problem(struct input_file *file, enum error_kind kind, const char *format, ...) {
    struct buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    free(file->problem_text);
    file->problem = kind;
    file->problem_text = buf_detach(&text);
}

static void file_free(struct input_file *file) {
    free(file->path);
    free(file->problem_text);
    vec_free(&file->repeats);
}

static struct input_file file_of(const char *path, const struct stat *status) {
    bool is_regular = S_ISREG(status->st_mode);
    return (struct input_file){str_copy(str_of(path)),
                               is_regular ? (uint64_t)status->st_size : 0,
                               {(uint64_t)status->st_dev, (uint64_t)status->st_ino},
                               is_regular};
}

static void add_found(file_list *files, const char *path, const struct ancestor *parent);

static int by_bytes(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static int visit_entries(const char *path,
                         int (*order)(const struct dirent **, const struct dirent **),
                         void (*visit)(void *context, const char *entry), void *context) {
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, order);
    if (count < 0)
        return errno;
    struct buf below = {0};
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        below.len = 0;
        buf_printf(&below, "%s%s%s", path, str_ends(str_of(path), "/") ? "" : "/", name);
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            visit(context, buf_cstr(&below));
        free(entries[i]);
    }
    free(entries);
    vec_free(&below);
    return 0;
}

struct descent {
    file_list *files;
    const struct ancestor *directory;
};

static void add_below(void *context, const char *entry) {
    const struct descent *descent = context;
    add_found(descent->files, entry, descent->directory);
}

/* Returns 0 or the errno. */
static int add_directory(file_list *files, const char *path, const struct ancestor *self) {
    for (const struct ancestor *above = self->parent; above; above = above->parent)
        if (str_equal(BYTES_OF(above->identity), BYTES_OF(self->identity)))
            return 0;
    return visit_entries(path, by_bytes, add_below, &(struct descent){files, self});
}

static void add_found(file_list *files, const char *path, const struct ancestor *parent) {
    struct stat link = {0}, status = {0};
    int failure = lstat(path, &link) == 0 && stat(path, &status) == 0 ? 0 : errno;
    struct input_file file = file_of(path, &status);
    file.found = true;
    file.is_linked = parent->is_linked || S_ISLNK(link.st_mode);
    if (S_ISDIR(status.st_mode))
        failure =
            add_directory(files, path, &(struct ancestor){file.identity, file.is_linked, parent});

    if (failure != 0) {
        file_set_problem(&file, ERROR_UNREADABLE, "cannot open: %s", strerror(failure));
    } else if (S_ISDIR(status.st_mode)) {
        file_free(&file);
        return;
    } else if (!file.is_regular) { /* opening it could wait for ever */
        file_set_problem(&file, ERROR_UNRECOGNISED, "not a regular file");
    } else if (str_starts(str_of(strrchr(path, '/')), "/" TEMPORARY_PREFIX)) {
        file_set_problem(&file, ERROR_UNRECOGNISED,
                         "a result that opstat has not finished writing");
    }
    vec_push(files, file);
}

bool files_add(file_list *files, const char *path, struct error *err) {
    struct stat status;
    bool is_stdin = strcmp(path, "-") == 0;
    if ((is_stdin ? fstat(STDIN_FILENO, &status) : stat(path, &status)) != 0)
        return error_set(err, "%s: cannot open: %s", path, strerror(errno));
    struct input_file file = file_of(path, &status);
    file.is_regular &= !is_stdin;
    if (is_stdin || !S_ISDIR(status.st_mode)) {
        vec_push(files, file);
        return true;
    }
    size_t before = files->len;
    int failure = add_directory(files, path, &(struct ancestor){file.identity});
    file_free(&file);
    if (failure != 0)
        return error_set(err, "%s: cannot list: %s", path, strerror(failure));
    return files->len > before || error_set(err, "%s: the directory holds no files", path);
}

bool files_visit_entries(const char *path, void (*visit)(void *context, const char *entry),
                         void *context) {
    return visit_entries(path, versionsort, visit, context) == 0;
}

void files_add_entry(file_list *files, const char *path) {
    add_found(files, path, &(struct ancestor){0});
}

void files_free(file_list *files) {
    vec_each (file, files)
        file_free(file);
    vec_free(files);
}
