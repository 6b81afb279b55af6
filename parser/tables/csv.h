/* The driver for cells that commas, semicolons, tabs or bars part. */
#pragma once

#include "parser/tables/sheet.h"

#define CSV_SEPARATORS ",;\t|"

/* Fills a header that has only its separator. */
void csv_cut_header(struct sheet *sheet, struct str text, struct header *header);
/* Fills the sheet's `text`, if the line fits. Its `cells` are then all those of the line. */
enum row_fit csv_cut_row(struct sheet *sheet, struct str text);

/* Whether a cell of the line begins with a quote that does not end. */
bool csv_has_open_cell(struct sheet *sheet, struct str text);
