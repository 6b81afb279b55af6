/* How many threads the machine and the process's limits allow. */
#pragma once

/* The cores that this process may run on, or fewer if its cgroup has a quota of CPU time. */
unsigned usual_threads(void);

/* That quota in cores, rounded up; UINT_MAX if there is none. `root` is what stands before /proc
 * and /sys, which is "" outside tests. */
unsigned cgroup_cores(const char *root);

/* As many of the `wanted` threads as leave room under the limits on open files and on addresses. */
unsigned threads_within_limits(unsigned wanted);
