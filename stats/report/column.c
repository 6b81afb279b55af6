#include "stats/report/column.h"

static bool is_called(const struct column *column, struct str name) {
    if (column->alias && str_is(name, column->alias))
        return true;
    if (quantity_is_time(column->heading.quantity))
        str_strip_suffix(&name, "_ns");
    return str_is(name, column->heading.name);
}

const struct column *column_find(const struct column_set *set, struct str name) {
    for (const struct column *column = set->all; column->get; column++)
        if (is_called(column, name))
            return column;
    return set->make ? set->make(name) : NULL;
}

const struct column *column_require(const struct column_set *set, struct str name,
                                    struct error *err) {
    const struct column *found = column_find(set, name);
    size_t index;
    if (!found)
        names_choose(column_names(set), "column", name, &index, err);
    return found;
}
