#include "base/pipeline.h"

#include <sched.h>

#include "tests/unit.h"

enum { ITEMS = 3000 };

struct counts {
    int taken, committed, stop_at, out_of_order;
};

static bool take(void *context, void *slot) {
    struct counts *counts = context;
    *(int *)slot = counts->taken++;
    return counts->taken <= ITEMS;
}

static void work(void *context, void *slot) {
    (void)context;
    if (*(int *)slot % 7 == 0)
        sched_yield();
    *(int *)slot *= 2;
}

static bool commit(void *context, void *slot) {
    struct counts *counts = context;
    counts->out_of_order += *(int *)slot != 2 * counts->committed++;
    return counts->committed != counts->stop_at;
}

static void release(void *context, void *slot) {
    (void)context;
    (void)slot;
}

START_TEST(commits_come_in_order_until_one_fails) {
    struct counts all = {0}, some = {.stop_at = 100};
    struct pipeline steps = {&all, sizeof(int), take, work, commit, release};
    ck_assert(pipeline_run(&steps, (unsigned)_i));
    ck_assert(all.committed == ITEMS && all.out_of_order == 0);
    steps.context = &some;
    ck_assert(!pipeline_run(&steps, (unsigned)_i));
    ck_assert(some.committed == 100 && some.out_of_order == 0);
}
END_TEST

void add_pipeline_tests(TCase *tests) {
    tcase_add_loop_test(tests, commits_come_in_order_until_one_fails, 0, 6);
}
