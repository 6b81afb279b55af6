#include "inputs/threads.h"

#include <limits.h>
#include <malloc.h>
#include <sched.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/decimal.h"

enum {
    SPARE_FILES = 12,
    FILES_OF_A_THREAD = 4,             /* a database takes several */
    ADDRESSES_OF_A_THREAD = 128 << 20, /* so that stacks take only a small part of all */
};

static unsigned allowed_cores(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    return (unsigned)MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);
}

/* Adds what the file holds, if it exists. */
static void add_file(struct buf *out, struct str folder, const char *name) {
    struct buf path = {0};
    buf_add(&path, folder);
    buf_puts(&path, name);
    FILE *file = fopen(buf_cstr(&path), "re");
    vec_free(&path);
    if (!file)
        return;
    for (int c; (c = getc(file)) != EOF;)
        buf_putc(out, (char)c);
    fclose(file);
}

/* Version 2 has the quota and its period in one file, and version 1 in two. A quota of "max" or -1
 * is none. */
static unsigned cores_of_group(struct str folder) {
    struct buf text = {0};
    add_file(&text, folder, "/cpu.max");
    add_file(&text, folder, "/cpu.cfs_quota_us");
    add_file(&text, folder, "/cpu.cfs_period_us");
    struct str words = buf_str(&text);
    int64_t quota, period;
    bool is_limited = decimal_count(str_take_word(&words), &quota) &&
                      decimal_count(str_take_word(&words), &period) && quota > 0 && period > 0;
    vec_free(&text);
    return is_limited ? (unsigned)MIN((quota + period - 1) / period, UINT_MAX) : UINT_MAX;
}

/* Any group above ours may have the quota. In a container, only the top one may be visible. */
static unsigned cores_along_path(const char *root, const char *mount, struct str path) {
    unsigned cores = UINT_MAX;
    struct buf folder = {0};
    for (; path.at; str_split_last(&path, '/')) {
        folder.len = 0;
        buf_printf(&folder, "%s%s", root, mount);
        buf_add(&folder, path);
        unsigned own = cores_of_group(buf_str(&folder));
        cores = MIN(cores, own);
    }
    vec_free(&folder);
    return cores;
}

/* Where the hierarchy with these controllers is, or NULL if it does not ration CPU time. */
static const char *mount_of(struct str controllers) {
    if (controllers.len == 0)
        return "/sys/fs/cgroup";
    while (controllers.at)
        if (str_is(str_split(&controllers, ','), "cpu"))
            return "/sys/fs/cgroup/cpu";
    return NULL;
}

unsigned cgroup_cores(const char *root) {
    unsigned cores = UINT_MAX;
    struct buf groups = {0};
    add_file(&groups, str_of(root), "/proc/self/cgroup");
    for (struct str lines = buf_str(&groups); lines.len > 0;) {
        struct str line = str_split(&lines, '\n'); /* NUMBER:CONTROLLERS:PATH */
        str_split(&line, ':');
        const char *mount = mount_of(str_split(&line, ':'));
        unsigned own = mount ? cores_along_path(root, mount, line) : UINT_MAX;
        cores = MIN(cores, own);
    }
    vec_free(&groups);
    return cores;
}

unsigned usual_threads(void) {
    unsigned allowed = allowed_cores(), quota = cgroup_cores("");
    return MIN(allowed, quota);
}

unsigned threads_within_limits(unsigned wanted) {
    rlim_t most = wanted;
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        most = MIN(most, (MAX(limit.rlim_cur, SPARE_FILES) - SPARE_FILES) / FILES_OF_A_THREAD);
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
        most = MIN(most, limit.rlim_cur / ADDRESSES_OF_A_THREAD);
#ifdef M_ARENA_MAX
        mallopt(M_ARENA_MAX, 1); /* or glibc reserves 64 MiB for each thread's heap */
#endif
    }
    return (unsigned)MAX(most, 1);
}
