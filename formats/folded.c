/* Folded stacks, for flamegraph.pl and speedscope: a path of ops, and its self time in ns. */
#include <inttypes.h>

#include "base/utf8.h"
#include "formats/format.h"

static void add_frame(struct buf *out, struct str op) {
    size_t start = out->len;
    utf8_add_printable(out, op.len > 0 ? op : str_of("-"));
    for (size_t i = start; i < out->len; i++)
        if (out->at[i] == ';') /* the format cannot escape its separator */
            out->at[i] = ':';
}

/* flamegraph.pl takes a number before the count for a second count, so "layer 1" is "layer_1". */
static void join_last_number(struct buf *out, size_t start) {
    struct str leaf = str_drop(buf_str(out), start);
    struct str digits = str_take_last_digits(&leaf);
    if (str_strip_suffix(&leaf, "."))
        digits = str_take_last_digits(&leaf);
    if (digits.len > 0 && str_ends(leaf, " "))
        out->at[start + leaf.len - 1] = '_';
}

void write_folded(struct buf *out, const struct document *document,
                  MAYBE_UNUSED const struct style *style) {
    vec_each (section, &document->sections)
        vec_each (stack, &section->stacks) {
            if (document->sections.len > 1) /* scopes overlap in time, so each gets a root */
                buf_printf(out, "%s;", section->table->scope);
            id_list ops = paths_ops(document->paths, stack->path);
            size_t start = out->len;
            vec_each (op, &ops) {
                buf_puts(out, op > ops.at ? ";" : "");
                add_frame(out, interned(document->op_names, *op));
            }
            join_last_number(out, start);
            buf_printf(out, " %" PRId64 "\n", stack->self);
            vec_free(&ops);
        }
}
