/* Files that people give by mistake. Each function looks at the head of a file, and returns what
 * it is and what to do about it, or NULL. */
#pragma once

#include "base/str.h"

const char *near_miss_archive(struct str head);
/* Other profilers' files that could pass for one that is read. */
const char *near_miss_profile(struct str head);
/* For a file that no reader wants. NULL means that it is text, and worth searching further. */
const char *near_miss(struct str head);
/* For text in which that search finds nothing. */
const char *near_miss_text(struct str head);
