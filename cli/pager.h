/* Long text for a terminal goes through the user's pager, as Git's does. */
#pragma once

#include "base/str.h"

/* False if no pager has shown it, so that it is still to be printed. */
bool pager_show(struct str text);
