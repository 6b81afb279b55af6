#include "cli/options/yaml_tree.h"

#include "trace/keys.h"

static size_t line_at(struct str text, size_t offset) {
    size_t line = 1;
    for (size_t i = 0; i < MIN(offset, text.len); i++)
        line += text.at[i] == '\n';
    return line;
}

static bool load_next(yaml_parser_t *parser, yaml_document_t *document, struct str text,
                      struct error *err) {
    if (yaml_parser_load(parser, document))
        return true;
    if (parser->error == YAML_MEMORY_ERROR)
        mem_exhausted();
    size_t line = parser->error == YAML_READER_ERROR ? line_at(text, parser->problem_offset)
                                                     : parser->problem_mark.line + 1;
    return error_set(err, "line %zu: not valid YAML: %s", line, parser->problem);
}

bool yaml_load(struct yaml_tree *tree, struct str text) {
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        mem_exhausted();
    yaml_parser_set_input_string(&parser, (const unsigned char *)text.at, text.len);
    yaml_document_t second;
    bool loaded = load_next(&parser, &tree->document, text, tree->err);
    if (loaded && load_next(&parser, &second, text, tree->err)) {
        if (yaml_document_get_root_node(&second))
            error_set(tree->err, "line %zu: a second document", second.start_mark.line + 1);
        yaml_document_delete(&second);
    }
    if (loaded && failed(tree->err))
        yaml_document_delete(&tree->document);
    yaml_parser_delete(&parser);
    return !failed(tree->err);
}

bool yaml_locate(struct yaml_tree *tree, const yaml_node_t *node) {
    return error_locate(tree->err, "line %zu", node->start_mark.line + 1);
}

bool yaml_fail(struct yaml_tree *tree, const yaml_node_t *node, const char *format, ...) {
    struct buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    error_set(tree->err, "line %zu: %s", node->start_mark.line + 1, buf_cstr(&text));
    vec_free(&text);
    return false;
}

const char *yaml_text(struct yaml_tree *tree, const yaml_node_t *node) {
    if (node->type != YAML_SCALAR_NODE) {
        yaml_fail(tree, node,
                  "expected a single value; put quotes around one that starts with [ or {");
        return NULL;
    }
    struct str text = {(const char *)node->data.scalar.value, node->data.scalar.length};
    return interned(tree->texts, intern(tree->texts, text)).at;
}

bool yaml_is_empty(const yaml_node_t *node) {
    return node->type == YAML_SCALAR_NODE && node->data.scalar.length == 0 &&
           node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
}

static bool is_null(const yaml_node_t *node) {
    static const char *const spellings[] = {"~", "null", "Null", "NULL", NULL};
    if (node->type != YAML_SCALAR_NODE || node->data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
        return false;
    return str_among((struct str){(const char *)node->data.scalar.value, node->data.scalar.length},
                     spellings);
}

/* In a field's name, "_" may stand for "-". */
static bool is_named(const char *name, const char *wanted) {
    for (; *name && (*name == *wanted || (*name == '_' && *wanted == '-')); name++)
        wanted++;
    return *name == *wanted;
}

bool yaml_fields(struct yaml_tree *tree, const yaml_node_t *node, const char *const *names,
                 const yaml_node_t **values) {
    for (size_t i = 0; names[i]; i++)
        values[i] = NULL;
    if (node->type != YAML_MAPPING_NODE)
        return yaml_is_empty(node) ||
               yaml_fail(tree, node, "expected fields, such as '%s:'", names[0]);
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = yaml_document_get_node(&tree->document, pair->key);
        const char *name = yaml_text(tree, key);
        if (!name)
            return false;
        size_t i = 0;
        while (names[i] && !is_named(name, names[i]))
            i++;
        if (!names[i] &&
            !names_choose(NAMES_IN_ARRAY(names, i), "field", str_of(name), &i, tree->err))
            return yaml_locate(tree, key);
        if (values[i])
            return yaml_fail(tree, key, "'%s' is given twice", name);
        values[i] = yaml_document_get_node(&tree->document, pair->value);
    }
    for (size_t i = 0; names[i]; i++)
        if (values[i] && is_null(values[i]))
            values[i] = NULL;
    return true;
}

const yaml_node_t *yaml_item(struct yaml_tree *tree, const yaml_node_t *node, size_t index) {
    if (node->type != YAML_SEQUENCE_NODE)
        return index == 0 && !yaml_is_empty(node) ? node : NULL;
    const yaml_node_item_t *items = node->data.sequence.items.start;
    if (index >= (size_t)(node->data.sequence.items.top - items))
        return NULL;
    return yaml_document_get_node(&tree->document, items[index]);
}

struct regex *yaml_regex(struct yaml_tree *tree, const yaml_node_t *node) {
    const char *text = yaml_text(tree, node);
    struct regex *pattern = text ? regex_compile(text, tree->err) : NULL;
    if (text && !pattern)
        yaml_locate(tree, node);
    return pattern;
}

bool yaml_conditions(struct yaml_tree *tree, const yaml_node_t *node, condition_list *conditions,
                     bool (*check_key)(const char *name, const condition_list *earlier,
                                       struct error *err)) {
    if (node->type != YAML_MAPPING_NODE)
        return yaml_fail(tree, node, "where needs keys with patterns, such as {node: '^encoder'}");
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = yaml_document_get_node(&tree->document, pair->key);
        const char *name = yaml_text(tree, key);
        if (!name)
            return false;
        if (!key_check_name(str_of(name), tree->err))
            return yaml_locate(tree, key);
        if (check_key && !check_key(name, conditions, tree->err))
            return yaml_locate(tree, key);
        struct regex *pattern =
            yaml_regex(tree, yaml_document_get_node(&tree->document, pair->value));
        if (!pattern)
            return false;
        vec_push(conditions, (struct condition){name, pattern});
    }
    return true;
}
