/* One reading of a trace serves any number of folds, and one fold any number of selections. */
#include "parser/read.h"
#include "stats/analyses/gpu_column.h"
#include "stats/fold_trace.h"
#include "tests/unit.h"

static struct query query_by(enum key key, const char *run_marker) {
    struct query query = {0};
    vec_push(&query.by, key);
    query.run_marker = run_marker ? regex_compile(run_marker, &(struct error){0}) : NULL;
    query_select(&query, 1);
    query_add(&query, MAIN_SELECTION, &gpu_column_analysis, NULL);
    return query;
}

/* The runs, the warnings and every group of one selection, as text. */
static char *fold_to_text(const struct trace *trace, struct query *query, size_t selection) {
    query_finish(query);
    struct tally tally;
    ck_assert(fold_trace(trace, query, &tally));
    struct buf text = {0};
    struct arena arena = {0};
    buf_printf(&text, "%u runs, %zu lengths, %d overlaps\n", tally.runs,
               tally.origins.at->run_lengths.len, (int)tally.warnings.of[WARN_OVERLAP].count);
    const struct groups *groups = &tally.groups.at[selection];
    for (uint32_t group = 1; group <= groups_count(groups); group++) {
        buf_add(&text,
                tally_label(&tally, groups->by->at[0], *group_keys(groups, group), &arena).value);
        const struct sums *sums = group_sums(groups, group);
        buf_printf(&text, " %d %d\n", (int)sums_value(sums, MEASURE_SELF) / 1000,
                   (int)sums_value(sums, MEASURE_GPU) / 1000);
    }
    arena_free(&arena);
    tally_free(&tally);
    return buf_detach(&text);
}

static void expect_fold(const struct trace *trace, struct query *query, size_t selection,
                        const char *expected) {
    char *text = fold_to_text(trace, query, selection);
    ck_assert_str_eq(text, expected);
    free(text);
}

START_TEST(folds_do_not_disturb_each_other) {
    const char *events =
        "[{'ph':'X','cat':'user_annotation','name':'ProfilerStep#1','ts':0,'dur':100},"
        "{'ph':'X','cat':'cpu_op','name':'mm','ts':10,'dur':20},"
        "{'ph':'X','cat':'cuda_runtime','name':'go','ts':12,'dur':2,'args':{'correlation':1}},"
        "{'ph':'X','cat':'cpu_op','name':'mm','ts':90,'dur':20},"
        "{'ph':'X','cat':'kernel','name':'k','pid':9,'ts':15,'dur':7,'args':{'correlation':1}}]";
    char *json = str_copy(str_of(events));
    for (char *quote; (quote = strchr(json, '\''));)
        *quote = '"';
    struct error err = {0};
    struct request request = {.numbers = BIT(NUMBER_CORRELATION)};
    struct trace trace;
    trace_init(&trace, scratch_file(0, str_of(json)), &request, &err);
    ck_assert(trace_read(&trace, &(struct read_options){0}));
    uint32_t strings = intern_count(&trace.strings);

    struct query by_stack = query_by(KEY_STACK, NULL), by_run = query_by(KEY_RUN, "^mm$");
    struct selection *by_op = query_select(&by_stack, 0);
    vec_push(&by_op->by, KEY_OP);
    for (int round = 0; round < 2; round++) {
        expect_fold(&trace, &by_stack, 0,
                    "1 runs, 1 lengths, 1 overlaps\nProfilerStep* 70 7\nProfilerStep*;mm 18 7\n"
                    "ProfilerStep*;mm;go 2 7\nmm 20 0\nProfilerStep*;mm;go;k 7 0\n");
        expect_fold(&trace, &by_stack, 1,
                    "1 runs, 1 lengths, 1 overlaps\nProfilerStep* 70 0\nmm 38 0\ngo 2 0\nk 7 0\n");
        char *text = fold_to_text(&trace, &by_run, 0);
        ck_assert(str_starts(str_of(text), "2 runs, 2 lengths, 1 overlaps\n 70 7\n1 20 "));
        free(text);
    }
    ck_assert_uint_eq(intern_count(&trace.strings), strings);
    ck_assert_uint_eq(paths_count(&trace.paths), 0);

    query_free(&by_stack);
    query_free(&by_run);
    trace_free(&trace);
    free(json);
}
END_TEST

void add_fold_tests(TCase *tests) {
    tcase_add_test(tests, folds_do_not_disturb_each_other);
}
