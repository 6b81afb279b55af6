/* The one spelling of tensors for all producers: "f32[100,32], i64[1,16] -> f32[1,16,32]".
 * A list of tensors stands in parentheses. Shapes, types and sizes all derive from this text. */
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "base/buf.h"

/* Whether `type` is some producer's name for a type that has a short name here. */
bool signature_knows_type(struct str type);
/* In bytes, by any producer's name. 0 if it is unknown. */
int64_t signature_type_size(struct str type);

/* Each adds one tensor, after a comma if it needs one. `type` is the producer's, or STR_NULL. */
void signature_add(struct buf *out, struct str type, struct str comma_separated_dims);
/* `dims` is an array of dimensions, or of such arrays for a list of tensors. */
void signature_add_json(struct buf *out, struct str type, const json_t *dims);
/* What is added from here on are outputs. */
void signature_add_arrow(struct buf *out);

void signature_shapes(struct buf *out, struct str signature);
/* False if the type of a tensor was not recorded. */
bool signature_types(struct buf *out, struct str signature);
/* False if a type's size or a dimension is unknown. */
bool signature_bytes(struct str signature, int64_t *out);

/* Of the tensor, or of all tensors in the list, at `index`. Negative if that is not known. */
int64_t signature_elements(struct str signature, size_t index);

enum { MAX_RANK = 8 };

/* A dimension that is unknown is negative. A tensor that is absent, or too deep, has no dimensions.
 */
struct shape {
    int rank;
    int64_t dims[MAX_RANK];
};

/* The output is the last tensor, and the other two are the first inputs. */
struct operands {
    struct shape first, second, output;
};

struct operands signature_operands(struct str signature);
