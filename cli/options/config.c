#include "cli/options/config.h"

#include "cli/options/config_budgets.h"
#include "cli/options/config_labels.h"
#include "cli/options/config_log.h"
#include "trace/schema.h"

struct loader {
    struct yaml_tree tree;
    struct configuration *config;
    struct choices *choices;
    struct error *err;
};

static bool add_default(struct loader *c, enum option_id id, const yaml_node_t *node,
                        const char *text) {
    static const char *const yes[] = {"true", "True", "yes", "on", NULL};
    static const char *const no[] = {"false", "False", "no", "off", NULL};
    const struct cli_option *option = &cli_options[id];
    if (!option->type || option->may_lack_value) {
        if (str_among(str_of(text), no))
            return true;
        if (str_among(str_of(text), yes))
            text = NULL;
        else if (!option->type)
            return yaml_fail(&c->tree, node, "%s is true or false, not '%s'", option->name, text);
    }
    return choices_add_default(c->choices, id, text, c->err) || yaml_locate(&c->tree, node);
}

/* A list gives an option that can be repeated once for each item, and any other all of them. */
static bool read_default(struct loader *c, enum option_id id, const yaml_node_t *node) {
    const struct cli_option *option = &cli_options[id];
    if (!yaml_item(&c->tree, node, 0))
        return yaml_fail(&c->tree, node, "%s needs a value", option->name);
    struct buf joined = {0};
    const yaml_node_t *item;
    for (size_t i = 0; !failed(c->err) && (item = yaml_item(&c->tree, node, i)); i++) {
        const char *text = yaml_text(&c->tree, item);
        if (text && option->repeats)
            add_default(c, id, item, text);
        else if (text)
            buf_printf(&joined, "%s%s", i > 0 ? "," : "", text);
    }
    if (!failed(c->err) && !option->repeats) {
        struct interner *texts = &c->config->texts;
        add_default(c, id, node, interned(texts, intern(texts, buf_str(&joined))).at);
    }
    vec_free(&joined);
    return !failed(c->err);
}

static bool read_defaults(struct loader *c, const yaml_node_t *node) {
    enum option_id ids[OPT_COUNT];
    const char *names[OPT_COUNT + 1] = {0};
    const yaml_node_t *values[OPT_COUNT];
    size_t count = 0;
    for (enum option_id id = 0; id < OPT_COUNT; id++)
        if (!cli_options[id].has_no_default) {
            ids[count] = id;
            names[count++] = cli_options[id].name;
        }
    if (!yaml_fields(&c->tree, node, names, values))
        return false;
    for (size_t i = 0; i < count; i++)
        if (values[i] && !read_default(c, ids[i], values[i]))
            return false;
    return true;
}

static bool read_rename(struct loader *c, const yaml_node_t *node) {
    static const char *const names[] = {"match", "to", NULL};
    const yaml_node_t *values[2];
    if (!yaml_fields(&c->tree, node, names, values))
        return false;
    if (!values[0] || !values[1])
        return yaml_fail(&c->tree, node, "a rename needs both match and to");
    const char *to = yaml_text(&c->tree, values[1]);
    struct regex *match = to ? yaml_regex(&c->tree, values[0]) : NULL;
    if (!match)
        return false;
    vec_push(&c->config->renames, (struct rename){match, str_copy(str_of(to))});
    return regex_check_replacement(match, to, c->err) || yaml_locate(&c->tree, values[1]);
}

static bool read_label(struct loader *c, const yaml_node_t *node) {
    return config_read_label(&c->tree, node, &c->config->labels);
}

static bool read_budget(struct loader *c, const yaml_node_t *node) {
    return config_read_budget(&c->tree, node, &c->config->budgets);
}

static bool read_each(struct loader *c, const yaml_node_t *list,
                      bool (*read_item)(struct loader *, const yaml_node_t *)) {
    const yaml_node_t *item;
    for (size_t i = 0; list && (item = yaml_item(&c->tree, list, i)); i++)
        if (!read_item(c, item))
            return false;
    return true;
}

static bool read_root(struct loader *c) {
    enum { DEFAULTS, LOG, LABELS, RENAME, BUDGETS, COUNT };
    static const char *const names[] = {"defaults", "log", "labels", "rename", "budgets", NULL};
    const yaml_node_t *root = yaml_document_get_root_node(&c->tree.document), *values[COUNT];
    if (!root)
        return true;
    if (!yaml_fields(&c->tree, root, names, values))
        return false;
    if (values[DEFAULTS] && !read_defaults(c, values[DEFAULTS]))
        return false;
    c->config->has_patterns = values[LOG] != NULL;
    if (values[LOG] && !config_read_log(&c->tree, values[LOG], &c->config->patterns))
        return false;
    return read_each(c, values[LABELS], read_label) && read_each(c, values[RENAME], read_rename) &&
           read_each(c, values[BUDGETS], read_budget);
}

bool config_load(struct configuration *config, const char *path, struct choices *choices,
                 struct error *err) {
    struct loader c = {{.texts = &config->texts, .err = err}, config, choices, err};
    struct source src;
    struct buf text = {0};
    if (source_open(&src, path, (struct read_tuning){0}, err)) {
        if (source_read_all(&src, &text, err) && src.trouble.damage)
            error_set(err, "%s", src.trouble.damage);
        source_close(&src);
    }
    if (!failed(err) && yaml_load(&c.tree, buf_str(&text))) {
        read_root(&c);
        yaml_document_delete(&c.tree.document);
    }
    vec_free(&text);
    return !failed(err) || error_locate(err, "%s", path);
}

bool config_apply(struct configuration *config, struct query *query, struct read_options *reading,
                  json_t *recorded, struct error *err) {
    reading->renames = &config->renames;
    vec_each (rule, &config->renames)
        tree_append_to(recorded, SAVED_RENAME,
                       json_pack("{ss ss}", "match", regex_pattern(rule->match), "to", rule->to));
    reading->patterns = config->has_patterns ? &config->patterns : NULL;
    reading->labels = &config->labels;
    vec_each (rule, &config->labels)
        tree_append_to(recorded, SAVED_LABELS, config_record_label(rule));
    return label_rules_request(&config->labels, &query->request, err);
}

void config_free(struct configuration *config) {
    patterns_free(&config->patterns);
    label_rules_free(&config->labels);
    renames_free(&config->renames);
    budgets_free(&config->budgets);
    intern_free(&config->texts);
}
