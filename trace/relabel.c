#include "trace/relabel.h"

#include "trace/device.h"
#include "trace/keys.h"

bool label_rules_request(label_rules *rules, struct request *request, struct error *err) {
    enum key key;
    vec_each (rule, rules) {
        conditions_request(&rule->where, request, err);
        if (rule->has_scope && rule->scope == SCOPE_DEVICE)
            request_add_key(request, str_of(DEVICE_ARG_KEY), &key, err);
    }
    return !failed(err);
}

void label_rules_free(label_rules *rules) {
    vec_each (rule, rules)
        conditions_free(&rule->where);
    vec_free(rules);
}

/* What the rules have said of one site so far. */
struct chosen_rules {
    const struct label_rule *on_scope, *on_kind, *on_family;
};

static void apply_rule(struct key_source *keys, const struct label_rule *rule,
                       struct chosen_rules *chosen) {
    const struct trace *trace = keys->trace;
    struct regex_memo *memos = mem_alloc(rule->where.len, sizeof *memos);
    for (size_t i = 0; i < trace->sites.len; i++) {
        const struct site *site = &trace->sites.at[i];
        bool fits = site_has_spans(site);
        for (size_t j = 0; fits && j < rule->where.len; j++) {
            const struct condition *condition = &rule->where.at[j];
            uint32_t value = key_value(keys, condition->key, site, &(struct context){0});
            fits = value != 0 && condition_is_met(condition, keys, &memos[j], value);
        }
        if (fits && rule->has_scope && !chosen[i].on_scope)
            chosen[i].on_scope = rule;
        if (fits && rule->has_kind && !chosen[i].on_kind)
            chosen[i].on_kind = rule;
        if (fits && rule->has_family && !chosen[i].on_family)
            chosen[i].on_family = rule;
    }
    for (size_t j = 0; j < rule->where.len; j++)
        regex_memo_free(&memos[j]);
    free(memos);
}

static void name_device(struct trace *trace, struct site *site) {
    if (site->device != 0 || site_take_named_device(trace, site))
        return;
    enum key arg;
    bool is_kept = request_find_key(trace->request, str_of(DEVICE_ARG_KEY), &arg);
    site_number_device(trace, site,
                       is_kept ? trace_text(trace, site_key(trace, site, arg)) : STR_NULL);
}

static void set_scope(struct trace *trace, struct site *site, enum scope scope) {
    site->is_placed = true;
    if (site->scope == scope)
        return;
    if (site->scope == SCOPE_DEVICE)
        site->kind = site->device = 0;
    site->scope = scope;
    site->nests = false;
    if (scope == SCOPE_DEVICE)
        name_device(trace, site);
}

static void move_strays(struct trace *trace, size_t from) {
    struct track track = trace->tracks.at[from]; /* a copy, as adding tracks moves them */
    size_t kept = 0;
    vec_each (span, &track.spans) {
        const struct site *site = span_site(trace, span);
        if (site->scope == track.scope) {
            track.spans.at[kept++] = *span;
            continue;
        }
        uint32_t to = trace_track_of(trace, site, track.flat);
        vec_push(&trace->tracks.at[to].spans, *span);
    }
    trace->tracks.at[from].spans.len = kept;
}

void trace_relabel(struct trace *trace, const label_rules *rules) {
    if (rules->len == 0)
        return;
    struct chosen_rules *chosen = mem_alloc(trace->sites.len, sizeof *chosen);
    struct key_source keys = {trace, &trace->strings, &trace->paths};
    vec_each (rule, rules)
        apply_rule(&keys, rule, chosen);
    key_source_free(&keys);

    for (size_t i = 0; i < trace->sites.len; i++) {
        struct site *site = &trace->sites.at[i];
        if (chosen[i].on_scope)
            set_scope(trace, site, chosen[i].on_scope->scope);
        if (chosen[i].on_kind && site->scope == SCOPE_DEVICE)
            site_set_kind(trace, site, chosen[i].on_kind->kind);
        if (chosen[i].on_family)
            site_set(trace, site, KEY_FAMILY, str_of(family_names[chosen[i].on_family->family]));
    }
    free(chosen);
    for (size_t i = 0, count = trace->tracks.len; i < count; i++)
        move_strays(trace, i);
}
