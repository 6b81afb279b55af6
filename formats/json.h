/* Cells as jansson values. The caller owns each. */
#pragma once

#include "formats/document.h"

json_t *cell_to_json(struct cell cell);
json_t *texts_to_json(const text_list *texts);

/* Each sets the field that a row has for it. */
void set_cell_field(json_t *object, const struct heading *column, struct cell cell);
void set_key_field(json_t *object, const struct key_heading *key, const struct label *label);
