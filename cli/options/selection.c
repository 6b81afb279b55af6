#include "cli/options/selection.h"

static bool resolve_keys(struct query *query, const char *list, struct error *err) {
    bit_set seen = 0;
    for (struct str rest = str_of(list); rest.at;) {
        enum key key;
        if (!request_add_key(&query->request, str_trim(str_split(&rest, ',')), &key, err))
            return error_locate(err, "--by");
        if (!set_has(seen, key))
            vec_push(&query->by, key);
        seen |= BIT(key);
    }
    return true;
}

/* Each use of the option adds an alternative, as with grep -e. NULL if there is none. */
static struct regex *any_of(const struct choices *choices, enum option_id option,
                            struct error *err) {
    struct buf alternatives = {0}, joined = {0};
    size_t count = 0;
    vec_each (choice, &choices->given)
        if (choice->option == option)
            buf_printf(&alternatives, "%s(?:%s)", count++ > 0 ? "|" : "", choice->text);
    buf_printf(&joined, "(?|%s)", buf_cstr(&alternatives)); /* each numbers its groups from 1 */
    struct regex *pattern = NULL;
    if (count > 0)
        pattern = regex_compile(count > 1 ? buf_cstr(&joined) : chosen(choices, option)->text, err);
    vec_free(&alternatives);
    vec_free(&joined);
    return pattern;
}

static void add_filter(struct query *query, struct condition filter) {
    if (filter.pattern)
        vec_push(&query->filters, filter);
}

static bool add_condition(struct query *query, const char *text, struct error *err) {
    struct str pattern = str_of(text), name = str_split(&pattern, '=');
    bool excludes = str_strip_suffix(&name, "!");
    enum key key;
    if (!request_add_key(&query->request, name, &key, err))
        return error_locate(err, "--where");
    add_filter(query, (struct condition){.pattern = regex_compile(pattern.at, err), key, excludes});
    return true;
}

bool resolve_selection(struct query *query, const struct choices *choices, struct error *err) {
    const char *usual = choices->command->default_by;
    if (!resolve_keys(
            query, choices->command->own_keys ? usual : chosen_text(choices, OPT_BY, usual), err))
        return false;
    add_filter(query, (struct condition){.pattern = any_of(choices, OPT_FOCUS, err), KEY_OP});
    query->under = any_of(choices, OPT_UNDER, err);
    query->run_marker = any_of(choices, OPT_RUN_MARKER, err);
    query->peak = chosen_real(choices, OPT_PEAK, 0);
    query->warmup = chosen_count(choices, OPT_WARMUP, 0);
    vec_each (choice, &choices->given) {
        switch (choice->option) {
        case OPT_EXCLUDE:
            add_filter(query, (struct condition){.pattern = regex_compile(choice->text, err),
                                                 KEY_OP,
                                                 .excludes = true});
            break;
        case OPT_WHERE: add_condition(query, choice->text, err); break;
        case OPT_SCOPE: query->scopes |= choice->value.set; break;
        case OPT_FROM:
            query->has_from = true;
            query->from = choice->value.time;
            break;
        case OPT_TO:
            query->has_to = true;
            query->to = choice->value.time;
            break;
        default: break;
        }
    }
    return !failed(err);
}
