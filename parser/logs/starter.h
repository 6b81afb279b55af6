/* Guesses patterns for a log that opstat does not know, so that its owner has some to start from.
 */
#pragma once

#include "base/buf.h"

/* Adds a configuration that reads the first lines of a file. False if it finds none. */
bool starter_suggest(struct buf *yaml, const char *path);
