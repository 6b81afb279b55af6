/* The databases that are read. Each has a test of an open one, and a function that fills the trace
 * from it or sets the trace's error. */
#pragma once

#include "parser/sqlite/database.h"

bool nsys_fits(const struct database *db);
void nsys_read(struct database *db, struct trace *trace);

bool rocpd_fits(const struct database *db);
void rocpd_read(struct database *db, struct trace *trace);

bool rpd_fits(const struct database *db);
void rpd_read(struct database *db, struct trace *trace);
