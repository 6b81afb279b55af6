#include "cli/options/config_log.h"

#include "cli/options/values.h"

/* Sets `*is_second` if the field is there and has the second of its two possible values. */
static bool read_either(struct yaml_tree *tree, const yaml_node_t *node, const char *first,
                        const char *second, bool *is_second) {
    const char *text = node ? yaml_text(tree, node) : NULL;
    *is_second = text && strcmp(text, second) == 0;
    if (text && !*is_second && strcmp(text, first) != 0)
        return yaml_fail(tree, node, "'%s' is not one of %s, %s", text, first, second);
    return true;
}

bool config_read_log(struct yaml_tree *tree, const yaml_node_t *node, struct log_patterns *log) {
    enum { UNIT = PATTERN_COUNT, TIME_IS, DECIMAL_MARK, NEST, COUNT };
    static const char *const names[] = {"push", "pop",     "span",         "row",  "run",
                                        "unit", "time-is", "decimal-mark", "nest", NULL};
    const yaml_node_t *values[COUNT];
    if (!yaml_fields(tree, node, names, values))
        return false;
    for (enum pattern_kind kind = 0; kind < PATTERN_COUNT; kind++) {
        if (values[kind] && !(log->of[kind] = yaml_regex(tree, values[kind])))
            return false;
        if (values[kind] && !pattern_check(log->of[kind], kind, tree->err))
            return yaml_locate(tree, values[kind]);
    }
    const char *unit = values[UNIT] ? yaml_text(tree, values[UNIT]) : NULL;
    if (unit && !(log->has_unit = parse_unit(unit, &log->unit, tree->err)))
        return yaml_locate(tree, values[UNIT]);
    bool has_comma;
    if (!read_either(tree, values[TIME_IS], "start", "end", &log->time_is_end) ||
        !read_either(tree, values[NEST], "true", "false", &log->is_flat) ||
        !read_either(tree, values[DECIMAL_MARK], "point", "comma", &has_comma))
        return false;
    if (values[DECIMAL_MARK])
        log->decimal_mark = has_comma ? MARK_COMMA : MARK_POINT;
    bool reads_something = values[PATTERN_PUSH] || values[PATTERN_SPAN] || values[PATTERN_ROW];
    if (!reads_something || !values[PATTERN_PUSH] != !values[PATTERN_POP])
        return yaml_fail(tree, node, "log needs both push and pop, or span, or row");
    return !failed(tree->err);
}
