#include "trace/paths.h"

uint32_t *paths_add_all(struct paths *into, const struct paths *from, op_translator *translate,
                        void *context) {
    uint32_t *numbers = mem_alloc((size_t)paths_count(from) + 1, sizeof *numbers);
    for (uint32_t number = 1; number <= paths_count(from); number++) {
        struct path path = paths_at(from, number);
        uint32_t op = translate ? translate(context, path.op) : path.op;
        numbers[number] = paths_extend(into, numbers[path.parent], op);
    }
    return numbers;
}

id_list paths_ops(const struct paths *paths, uint32_t number) {
    size_t depth = 0;
    for (uint32_t above = number; above != 0; above = paths_at(paths, above).parent)
        depth++;
    id_list ops = {0};
    vec_extend(&ops, depth);
    for (; depth > 0; number = paths_at(paths, number).parent)
        ops.at[--depth] = paths_at(paths, number).op;
    return ops;
}

void paths_spell(struct buf *out, const struct paths *paths, const struct interner *strings,
                 uint32_t number) {
    id_list ops = paths_ops(paths, number);
    vec_each (op, &ops) {
        buf_puts(out, op > ops.at ? PATH_SEPARATOR : "");
        buf_add(out, interned(strings, *op));
    }
    vec_free(&ops);
}
