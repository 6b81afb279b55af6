#include "trace/rename.h"

#include "trace/keys.h"

struct renamer {
    struct trace *trace;
    const rename_list *rules;
    id_list ops; /* by string: what it becomes, or 0 until it is met */
    struct buf text;
};

static uint32_t apply_rules(struct renamer *r, uint32_t op) {
    struct trace *trace = r->trace;
    r->text.len = 0;
    vec_each (rule, r->rules)
        if (regex_expand(rule->match, trace_text(trace, op), rule->to, &r->text, trace->err))
            return trace_string(trace, buf_str(&r->text));
    return op;
}

static uint32_t renamed(void *context, uint32_t op) {
    struct renamer *r = context;
    uint32_t *known = vec_slot(&r->ops, op);
    if (*known == 0 && op != 0)
        *known = apply_rules(r, op);
    return *known;
}

static void rename_site(struct renamer *r, struct site *site, const uint32_t *renamed_paths) {
    struct trace *trace = r->trace;
    if (trace->request->arguments && renamed(r, site->op) != site->op)
        site_set_key(trace, site, KEY_PRODUCERS_OP, site->op);
    for (enum key key = 0; key < KEY_FIRST_ARG; key++) {
        uint32_t stated = site_key(trace, site, key);
        if (key_info(key)->is_an_op)
            site_set_key(trace, site, key, renamed(r, stated));
        else if (set_has(PATH_KEYS, key))
            site_set_key(trace, site, key, renamed_paths[stated]);
    }
}

void trace_rename_ops(struct trace *trace, const rename_list *rules) {
    if (rules->len == 0)
        return;
    struct renamer r = {.trace = trace, .rules = rules};
    struct paths before = trace->paths;
    trace->paths = (struct paths){0};
    uint32_t *renamed_paths = paths_add_all(&trace->paths, &before, renamed, &r);
    vec_each (site, &trace->sites)
        rename_site(&r, site, renamed_paths);
    free(renamed_paths);
    paths_free(&before);
    vec_free(&r.ops);
    vec_free(&r.text);
}

void renames_free(rename_list *rules) {
    vec_each (rule, rules) {
        regex_free(rule->match);
        free(rule->to);
    }
    vec_free(rules);
}
