/* The words that tell a family. Within each list, the first rule that has a word of the name
 * decides.
 *
 * A name is split at punctuation, at digits and where its case changes, and case is ignored. A word
 * matches whole parts in a row, so `layernorm` is found in `layer_norm` and in `LayerNorm`. A `*`
 * lets it begin or end inside a part, and a leading `=` asks for the whole name after its
 * namespace. */
#pragma once

enum family {
    FAMILY_MATMUL,
    FAMILY_ATTENTION,
    FAMILY_CONVOLUTION,
    FAMILY_NORMALIZATION,
    FAMILY_ELEMENTWISE,
    FAMILY_REDUCTION,
    FAMILY_INDEXING,
    FAMILY_LAYOUT,
    FAMILY_COMMUNICATION,
    FAMILY_COPY,
    FAMILY_COUNT,
    NO_FAMILY = FAMILY_COUNT,
};

struct family_rule {
    enum family family;
    const char *words; /* with blanks between them; NULL ends a list */
};

/* For a name without its template arguments, where a GEMM's epilogue may name anything. */
extern const struct family_rule family_rules[];
/* Kernels whose own name says little, so that their template arguments decide. */
extern const char generic_kernel_words[];
extern const struct family_rule family_rules_for_arguments[];
/* Of those kernels, the ones that are elementwise unless their arguments say otherwise. */
extern const char elementwise_kernel_words[];
/* For what follows `triton_red_` or `triton_per_`. */
extern const char triton_normalization_words[];

/* A library whose name holds a word, but whose kernels are of all families. It is passed over. */
extern const char misleading_word[];
