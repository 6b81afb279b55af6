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

void write_folded(struct buf *out, const struct report *report, const struct style *style) {
    (void)style;
    const struct call_tree *tree = &report->tally->tree;
    op_list path = {0};
    vec_each (table, &report->tables)
        for (uint32_t node = 1; node <= tree->nodes.len; node++) {
            int64_t self = tree->nodes.at[node - 1].self[table->scope];
            if (self == 0)
                continue;
            if (report->tables.len > 1) /* scopes overlap in time, so each gets a root */
                buf_printf(out, "%s;", scope_names[table->scope]);
            call_tree_path(tree, node, &path);
            vec_each (op, &path) {
                add_frame(out, tally_text(report->tally, *op));
                buf_putc(out, op < &vec_last(&path) ? ';' : ' ');
            }
            buf_printf(out, "%" PRId64 "\n", self);
        }
    vec_free(&path);
}
