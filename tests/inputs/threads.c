#include "inputs/threads.h"

#include <limits.h>

#include "tests/unit.h"

static const struct {
    const char *root;
    unsigned cores;
} machines[] = {
    {"cgroups/v2", 3}, /* the job has 2.5 cores, and its step no quota of its own */
    {"cgroups/v1", 4}, /* a container, which sees only its own group */
    {"cgroups/unlimited", UINT_MAX},
    {"cgroups/absent", UINT_MAX},
};

START_TEST(threads_follow_the_quota_of_a_cgroup) {
    ck_assert_uint_eq(cgroup_cores(machines[_i].root), machines[_i].cores);
}
END_TEST

void add_threads_tests(TCase *tests) {
    tcase_add_loop_test(tests, threads_follow_the_quota_of_a_cgroup, 0, ARRAY_LEN(machines));
}
