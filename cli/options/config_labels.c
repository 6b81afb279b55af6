#include "cli/options/config_labels.h"

#include "trace/keys.h"

/* Labels are given before spans are nested, and decide how they are. */
static bool check_key(const char *name, const condition_list *earlier, struct error *err) {
    static const bit_set found_later = RUN_KEYS | BIT(KEY_LAUNCHER) | BIT(KEY_MODULE) |
                                       BIT(KEY_PHASE) | BIT(KEY_STAGE) | BIT(KEY_SOURCE) |
                                       BIT(KEY_FAMILY) | BIT(KEY_KIND) | BIT(KEY_PARENT) |
                                       BIT(KEY_PATH) | BIT(KEY_STACK);
    enum key key;
    if (request_find_key(&(struct request){0}, str_of(name), &key) && set_has(found_later, key))
        return error_set(err, "the key '%s' follows from the labels, so a label cannot use it",
                         name);
    vec_each (condition, earlier)
        if (strcmp(condition->key_name, name) == 0)
            return error_set(err, "'%s' is given twice", name);
    return true;
}

/* Leaves `*index` alone if there is no node. */
static bool read_choice(struct yaml_tree *tree, const yaml_node_t *node, struct names names,
                        const char *noun, size_t *index) {
    if (!node)
        return true;
    const char *text = yaml_text(tree, node);
    return text &&
           (names_choose(names, noun, str_of(text), index, tree->err) || yaml_locate(tree, node));
}

bool config_read_label(struct yaml_tree *tree, const yaml_node_t *node, label_rules *rules) {
    enum { WHERE, SCOPE, KIND, FAMILY, COUNT };
    static const char *const names[] = {"where", "scope", "kind", "family", NULL};
    const yaml_node_t *values[COUNT];
    if (!yaml_fields(tree, node, names, values))
        return false;
    if (!values[WHERE] || (!values[SCOPE] && !values[KIND] && !values[FAMILY]))
        return yaml_fail(tree, node, "a label needs where, and a scope, a kind or a family");
    size_t scope = 0, kind = 0, family = 0;
    if (!read_choice(tree, values[FAMILY], NAMES_IN_ARRAY(family_names, FAMILY_COUNT), "family",
                     &family))
        return false;
    if (!read_choice(tree, values[SCOPE], NAMES_IN_ARRAY(scope_names, SCOPE_COUNT), "scope",
                     &scope) ||
        !read_choice(tree, values[KIND], NAMES_IN_ARRAY(kind_names, KIND_COUNT), "kind", &kind))
        return false;
    if (values[KIND] && values[SCOPE] && scope != SCOPE_DEVICE)
        return yaml_fail(tree, values[KIND], "only device spans have a kind");
    vec_push(rules, (struct label_rule){.has_scope = values[SCOPE] != NULL,
                                        .has_kind = values[KIND] != NULL,
                                        .scope = (enum scope)scope,
                                        .kind = (enum kind)kind,
                                        .has_family = values[FAMILY] != NULL,
                                        .family = (enum family)family});
    condition_list *where = &vec_last(rules).where;
    return yaml_conditions(tree, values[WHERE], where, check_key) &&
           (where->len > 0 ||
            yaml_fail(tree, values[WHERE],
                      "where needs keys with patterns, such as {process_name: '^NPU'}"));
}

json_t *config_record_label(const struct label_rule *rule) {
    json_t *where = json_object();
    vec_each (condition, &rule->where)
        json_object_set_new(where, condition->key_name,
                            tree_text(str_of(regex_pattern(condition->pattern))));
    return json_pack("{so ss* ss* ss*}", "where", where, "scope",
                     rule->has_scope ? scope_names[rule->scope] : NULL, "kind",
                     rule->has_kind ? kind_names[rule->kind] : NULL, "family",
                     rule->has_family ? family_names[rule->family] : NULL);
}
