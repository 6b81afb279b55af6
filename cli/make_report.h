/* The flags of make-report, for the man page and the completions too. */
#pragma once

struct mr_flag {
    int code; /* its letter, or a larger number if it has none */
    const char *name, *value, *help;
};

/* Ends with a zeroed row. */
extern const struct mr_flag mr_flags[];
