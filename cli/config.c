#include "cli/config.h"

#include <math.h>

#include "cli/yaml_tree.h"

struct config {
    struct yaml_tree tree;
    struct settings *settings;
    struct settings *target; /* of the default in hand */
    option_set given;
    struct error *err;
};

static bool apply_default(struct config *c, const struct cli_option *option,
                          const yaml_node_t *node, const char *value) {
    static const char *const yes[] = {"true", "True", "yes", "on", NULL};
    static const char *const no[] = {"false", "False", "no", "off", NULL};
    if (!option->value || option_is_optional(option)) {
        if (str_among(str_of(value), no))
            return true;
        if (str_among(str_of(value), yes))
            value = NULL;
        else if (!option->value)
            return yaml_fail(&c->tree, node, "%s is true or false, not '%s'", option->name, value);
    }
    struct settings *s = c->target;
    if (strcmp(option->name, "sort") == 0 || strcmp(option->name, "columns") == 0) {
        /* A report and a diff have different columns, and one file serves both. */
        struct str rest = str_of(value), first = str_trim(str_split(&rest, ','));
        str_strip_prefix(&first, "+");
        const struct column *own = s->view.is_diff ? diff_columns : report_columns;
        enum key key;
        if (column_find(s->view.is_diff ? report_columns : diff_columns, first))
            return true;
        if (!request_find_key(&s->query.request, first, &key) &&
            !column_require(own, first, c->err))
            return yaml_locate(&c->tree, node);
    }
    return option_apply(option, s, value, c->err) || yaml_locate(&c->tree, node);
}

/* A list gives an option that can be repeated once for each item, and any other all of them. */
static bool read_default(struct config *c, const struct cli_option *option,
                         const yaml_node_t *node) {
    struct buf joined = {0};
    const yaml_node_t *item;
    const char *text;
    size_t count = 0;
    for (; (item = yaml_item(&c->tree, node, count)) && (text = yaml_text(&c->tree, item));
         count++) {
        if (option->recording != RECORD_EACH)
            buf_printf(&joined, "%s%s", count > 0 ? "," : "", text);
        else if (!apply_default(c, option, item, text))
            break;
    }
    if (count == 0)
        yaml_fail(&c->tree, node, "%s needs a value", option->name);
    if (!c->err->failed && option->recording != RECORD_EACH) {
        struct interner *texts = &c->settings->texts;
        apply_default(c, option, node, interned(texts, intern(texts, buf_str(&joined))).at);
    }
    vec_free(&joined);
    return !c->err->failed;
}

/* The command line wins, also where it names a format by the extension of -o. */
static bool applies(const struct config *c, const struct cli_option *option) {
    return option->commands & BIT(c->settings->command) && !(c->given & option_bit(option)) &&
           !(strcmp(option->name, "format") == 0 && format_for_path(c->settings->output));
}

static bool read_defaults(struct config *c, const yaml_node_t *node) {
    static const char *const not_defaults[] = {"config", "help", "version", NULL};
    enum { MAX_OPTIONS = sizeof(option_set) * 8 };
    const struct cli_option *options[MAX_OPTIONS];
    const char *names[MAX_OPTIONS + 1] = {0};
    const yaml_node_t *values[MAX_OPTIONS];
    size_t count = 0;
    for (const struct cli_option *option = cli_options; option->name; option++)
        if (!str_among(str_of(option->name), not_defaults)) {
            options[count] = option;
            names[count++] = option->name;
        }
    if (!yaml_fields(&c->tree, node, names, values))
        return false;
    /* A default that does not apply is still checked, on settings that are thrown away. */
    struct settings unused = {.recorded = json_object()};
    for (size_t i = 0; i < count && !c->err->failed; i++) {
        c->target = applies(c, options[i]) ? c->settings : &unused;
        if (values[i])
            read_default(c, options[i], values[i]);
    }
    settings_free(&unused);
    c->target = NULL;
    return !c->err->failed;
}

static struct regex *read_pattern(struct config *c, const yaml_node_t *node) {
    const char *text = yaml_text(&c->tree, node);
    struct regex *pattern = text ? regex_compile(text, c->err) : NULL;
    if (text && !pattern)
        yaml_locate(&c->tree, node);
    return pattern;
}

static bool read_log(struct config *c, const yaml_node_t *node) {
    enum { UNIT = PATTERN_COUNT, TIME_IS, COUNT };
    static const char *const names[] = {"push", "pop", "span", "run", "unit", "time-is", NULL};
    const yaml_node_t *values[COUNT];
    struct log_patterns *log = &c->settings->patterns;
    if (!yaml_fields(&c->tree, node, names, values))
        return false;
    for (enum pattern_kind kind = 0; kind < PATTERN_COUNT; kind++) {
        if (values[kind] && !(log->of[kind] = read_pattern(c, values[kind])))
            return false;
        if (values[kind] && !pattern_check(log->of[kind], kind, c->err))
            return yaml_locate(&c->tree, values[kind]);
    }
    const char *unit = values[UNIT] ? yaml_text(&c->tree, values[UNIT]) : NULL;
    if (unit && !(log->has_unit = parse_unit(unit, &log->unit, c->err)))
        return yaml_locate(&c->tree, values[UNIT]);
    const char *moment = values[TIME_IS] ? yaml_text(&c->tree, values[TIME_IS]) : NULL;
    log->time_is_end = moment && strcmp(moment, "end") == 0;
    if (moment && !log->time_is_end && strcmp(moment, "start") != 0)
        return yaml_fail(&c->tree, values[TIME_IS], "'%s' is not one of start, end", moment);
    if (!values[PATTERN_PUSH] != !values[PATTERN_POP] ||
        (!values[PATTERN_PUSH] && !values[PATTERN_SPAN]))
        return yaml_fail(&c->tree, node, "log needs both push and pop, or span");
    c->settings->query.request.patterns = log;
    return !c->err->failed;
}

static bool read_rename(struct config *c, const yaml_node_t *node) {
    static const char *const names[] = {"match", "to", NULL};
    const yaml_node_t *values[2];
    if (!yaml_fields(&c->tree, node, names, values))
        return false;
    if (!values[0] || !values[1])
        return yaml_fail(&c->tree, node, "a rename needs both match and to");
    const char *to = yaml_text(&c->tree, values[1]);
    struct regex *match = to ? read_pattern(c, values[0]) : NULL;
    if (!match)
        return false;
    vec_push(&c->settings->query.renames, (struct rename){match, str_copy(str_of(to))});
    json_t *options = c->settings->recorded;
    if (!json_object_get(options, "rename"))
        json_object_set_new(options, "rename", json_array());
    json_array_append_new(json_object_get(options, "rename"),
                          json_pack("{ss ss}", "match", regex_pattern(match), "to", to));
    return regex_check_replacement(match, to, c->err) || yaml_locate(&c->tree, values[1]);
}

static bool parse_limit(struct budget *budget, const char *text, struct error *err) {
    if (!column_is_time(budget->column)) {
        budget->max.type = CELL_REAL;
        return parse_real(text, 0, INFINITY, &budget->max.real, err);
    }
    budget->max.type = CELL_INTEGER;
    return parse_time(text, &budget->max.integer, err);
}

static bool read_budget(struct config *c, const yaml_node_t *node) {
    enum { OP, COLUMN, MAX, SCOPE, COUNT };
    static const char *const names[] = {"op", "column", "max", "scope", NULL};
    const yaml_node_t *values[COUNT];
    const char *texts[COUNT] = {0};
    if (!yaml_fields(&c->tree, node, names, values))
        return false;
    for (int i = 0; i < COUNT; i++) {
        if (!values[i] && i != SCOPE)
            return yaml_fail(&c->tree, node, "a budget needs '%s'", names[i]);
        if (values[i] && !(texts[i] = yaml_text(&c->tree, values[i])))
            return false;
    }
    struct budget budget = {.column =
                                column_require(report_columns, str_of(texts[COLUMN]), c->err)};
    if (!budget.column)
        return yaml_locate(&c->tree, values[COLUMN]);
    if (!parse_limit(&budget, texts[MAX], c->err))
        return yaml_locate(&c->tree, values[MAX]);
    if (texts[SCOPE] && !parse_scopes(texts[SCOPE], &budget.scopes, c->err))
        return yaml_locate(&c->tree, values[SCOPE]);
    if (!(budget.op = read_pattern(c, values[OP])))
        return false;
    vec_push(&c->settings->budgets, budget);
    return true;
}

static bool read_each(struct config *c, const yaml_node_t *list,
                      bool (*read_item)(struct config *, const yaml_node_t *)) {
    const yaml_node_t *item;
    for (size_t i = 0; list && (item = yaml_item(&c->tree, list, i)); i++)
        if (!read_item(c, item))
            return false;
    return true;
}

static bool read_root(struct config *c) {
    enum { DEFAULTS, LOG, RENAME, BUDGETS, COUNT };
    static const char *const names[] = {"defaults", "log", "rename", "budgets", NULL};
    const yaml_node_t *root = yaml_document_get_root_node(&c->tree.document), *values[COUNT];
    return !root || (yaml_fields(&c->tree, root, names, values) &&
                     (!values[DEFAULTS] || read_defaults(c, values[DEFAULTS])) &&
                     (!values[LOG] || read_log(c, values[LOG])) &&
                     read_each(c, values[RENAME], read_rename) &&
                     read_each(c, values[BUDGETS], read_budget));
}

bool config_load(struct settings *s, option_set given, struct error *err) {
    struct config c = {{.texts = &s->texts, .err = err}, s, NULL, given, err};
    struct source src;
    struct buf text = {0};
    if (source_open(&src, s->config, (struct read_tuning){0}, err)) {
        if (source_read_all(&src, &text, err) && src.trouble.damage)
            error_set(err, "%s", src.trouble.damage);
        source_close(&src);
    }
    if (!err->failed && yaml_load(&c.tree, buf_str(&text))) {
        read_root(&c);
        yaml_document_delete(&c.tree.document);
    }
    vec_free(&text);
    return !err->failed || error_locate(err, "%s", s->config);
}
