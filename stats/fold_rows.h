/* Folds a ready-made table. */
#pragma once

#include "stats/fold.h"

/* On failure the trace's error is set. */
void fold_rows(fold_list *folds);
