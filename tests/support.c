#include "tests/support.h"

#include <stdio.h>
#include <unistd.h>

#include "cli/commands/registry.h"
#include "cli/work.h"

const char *scratch_file(size_t slot, struct str bytes) {
    static FILE *files[2];
    static pid_t owners[2];
    static char paths[2][32];
    if (owners[slot] != getpid()) { /* a forked test needs one of its own */
        owners[slot] = getpid();
        files[slot] = mem_check(tmpfile());
    }
    int fd = fileno(files[slot]);
    /* Not emptied first, since ext4 answers that by writing the file to disk. */
    if (pwrite(fd, bytes.at, bytes.len, 0) != (ssize_t)bytes.len ||
        ftruncate(fd, (off_t)bytes.len) != 0 || lseek(fd, 0, SEEK_SET) != 0)
        abort();
    snprintf(paths[slot], sizeof paths[slot], "/dev/fd/%d", fd);
    return paths[slot];
}

char *run_command_on(const struct command *command, struct str input, const char *const *options,
                     struct read_tuning tuning) {
    VEC(char *) argv = {0};
    vec_push(&argv, (char *)"opstat");
    vec_push(&argv, (char *)"--quiet");
    vec_push(&argv, (char *)scratch_file(0, input));
    for (; *options; options++)
        vec_push(&argv, (char *)*options);
    vec_push(&argv, NULL);

    struct error err = {0};
    struct settings settings = {.choices = {command, commands}};
    struct work work = {.settings = &settings, .err = &err};
    if (settings_parse(&settings, (int)argv.len - 1, argv.at, &err)) {
        settings.reading.tuning = tuning;
        command->run(&work);
    }
    if (failed(&err))
        buf_printf(&work.out, "error: %s", err.text);
    char *text = buf_detach(&work.out);
    work_free(&work);
    settings_free(&settings);
    vec_free(&argv);
    return text;
}

char *run_on(struct str input, const char *const *options, struct read_tuning tuning) {
    return run_command_on(commands[0], input, options, tuning);
}

json_t *report_on(struct str input, const char *const *options) {
    VEC(const char *) words = {0};
    for (; *options; options++)
        vec_push(&words, *options);
    vec_push(&words, "--format=json");
    vec_push(&words, NULL);
    char *text = run_on(input, words.at, (struct read_tuning){0});
    json_t *report = tree_parse(str_of(text), NULL);
    free(text);
    vec_free(&words);
    return report;
}

static json_t *find_by(const json_t *list, const char *field, const char *value) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (str_is(tree_string(json_object_get(json_array_get(list, i), field)), value))
            return json_array_get(list, i);
    return NULL;
}

json_int_t warning_count_of(const json_t *report, const char *kind) {
    json_t *warning = find_by(json_object_get(report, "warnings"), "kind", kind);
    return json_integer_value(json_object_get(warning, "count"));
}

json_t *first_rows(const json_t *report) {
    return json_object_get(json_array_get(json_object_get(report, "tables"), 0), "rows");
}

json_t *field_of_op(const json_t *report, const char *op, const char *field) {
    return json_object_get(find_by(first_rows(report), "op", op), field);
}

uint64_t random_below(uint64_t *state, uint64_t limit) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (*state >> 24) % limit;
}
