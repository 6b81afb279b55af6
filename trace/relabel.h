/* The user's own rules for scopes and kinds, which outrank those of the readers. */
#pragma once

#include "trace/condition.h"
#include "trace/family.h"
#include "trace/kind.h"

/* The arg in which a device span may state the number of its device. */
#define DEVICE_ARG_KEY ARG_PREFIX "device"

/* It fits a site that meets all its conditions. It owns what it points to. */
struct label_rule {
    condition_list where;
    bool has_scope, has_kind, has_family;
    enum scope scope;
    enum kind kind;
    enum family family;
};

typedef VEC(struct label_rule) label_rules;

/* Adds the keys that the rules look at. */
bool label_rules_request(label_rules *rules, struct request *request, struct error *err);
void label_rules_free(label_rules *rules);

/* Gives each site the scope of the first rule that fits and has one, and likewise the kind and the
 * family. Its spans move to the track of that scope. */
void trace_relabel(struct trace *trace, const label_rules *rules);
