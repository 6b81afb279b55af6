/* A YAML document, with errors that give the line. */
#pragma once

#include <yaml.h>

#include "base/regex.h"
#include "trace/condition.h"

struct yaml_tree {
    yaml_document_t document;
    struct interner *texts; /* keeps what yaml_text() returns */
    struct error *err;
};

/* Set the last two fields first. On success, call yaml_document_delete() when done. */
bool yaml_load(struct yaml_tree *tree, struct str text);

/* Puts the node's line in front of the error that is set. Returns false. */
bool yaml_locate(struct yaml_tree *tree, const yaml_node_t *node);
PRINTF_LIKE(3)
bool yaml_fail(struct yaml_tree *tree, const yaml_node_t *node, const char *format, ...);

/* NULL, with an error, unless the node is a single value. */
const char *yaml_text(struct yaml_tree *tree, const yaml_node_t *node);
/* The same as a compiled pattern, which the caller frees. */
struct regex *yaml_regex(struct yaml_tree *tree, const yaml_node_t *node);

/* Adds a mapping of keys to patterns. `check_key`, unless NULL, may refuse a key. */
bool yaml_conditions(struct yaml_tree *tree, const yaml_node_t *node, condition_list *conditions,
                     bool (*check_key)(const char *name, const condition_list *earlier,
                                       struct error *err));
/* A key with nothing after it. */
bool yaml_is_empty(const yaml_node_t *node);

/* Fails unless the node is a mapping whose keys are distinct and among `names`, which ends in NULL.
 * Sets values[i] to the node of names[i], or to NULL if that is absent or null. */
bool yaml_fields(struct yaml_tree *tree, const yaml_node_t *node, const char *const *names,
                 const yaml_node_t **values);

/* The items of a sequence; any other node is its own only item. NULL after the last. */
const yaml_node_t *yaml_item(struct yaml_tree *tree, const yaml_node_t *node, size_t index);
