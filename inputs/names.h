/* What the names of a directory's files tell: producers write several forms of one recording. */
#pragma once

#include "inputs/files.h"

/* Sets `repeats` in each file that was found beside its originals. The list must not grow after. */
void names_find_originals(file_list *files);
