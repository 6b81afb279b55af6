/* Folds a trace that has a timeline. */
#pragma once

#include "stats/fold.h"

/* On failure the trace's error is set. */
void fold_spans(fold_list *folds);
