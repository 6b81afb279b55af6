/* The files of one side are usually repeats. But those of a build, or of any job with --parts, add
 * up to one run. */
#pragma once

#include "stats/tally.h"

enum build_evidence { NO_BUILD, MAY_BE_A_BUILD, IS_A_BUILD };

/* What a side's compiler traces show. They are a build unless all compiled the same source. */
enum build_evidence parts_show_build(const struct tally *side);

/* Joins the compiler traces of a side, or with `joins_all` all its recordings. Fails if those
 * differ in their number of runs. */
bool parts_join(struct tally *side, bool joins_all, struct error *err);

/* The folder that all its files lie below, with its last slash. It is part of a path there. */
struct str parts_common_folder(const struct tally *side);

/* Takes the first `length` bytes off each value of the key `file`, so that the sides pair up. */
void parts_shorten_files(struct tally *side, size_t length);
