#include "cli/present/shortfalls.h"

#include "cli/present/advice.h"

static void warn_of_missing_keys(struct warnings *warnings, const struct report *report,
                                 bit_set keys) {
    for (bit_set missing = keys & report->tally->keys_tried & ~report->tally->keys_seen;
         missing != 0;) {
        enum key key = set_take(&missing);
        warn(warnings, WARN_MISSING_KEY, "no span has the key '%s'; %s",
             request_key_name(&report->query->request, key), advice_on_key(key, report->tally));
    }
}

void collect_input_warnings(struct warnings *warnings, const struct report *report,
                            bool keys_are_chosen) {
    warnings_merge(warnings, &report->tally->warnings);
    if (!set_has(report->shown_scopes, SCOPE_ASYNC))
        warning_clear(&warnings->of[WARN_ORPHAN_ASYNC]);
    bit_set keys = keys_are_chosen ? ALL_OF(KEY_COUNT) : conditions_keys(&report->query->filters);
    warn_of_missing_keys(warnings, report, keys);
}

void warn_of_no_spans(struct warnings *warnings, const struct report *report) {
    struct buf why = {0};
    add_why_nothing_is_selected(&why, report);
    warn(warnings, WARN_NO_SPANS, "%s", buf_cstr(&why));
    vec_free(&why);
}

static bool has_measure(const struct report *report, enum measure measure) {
    vec_each (part, &report->scopes)
        if (set_has(part->sums.known, measure))
            return true;
    return false;
}

static void warn_of_empty_columns(struct warnings *warnings, const struct report *report) {
    vec_each (column, &report->columns)
        if ((*column)->needs != NEEDS_NOTHING &&
            !has_measure(report, (enum measure)(*column)->which))
            warn(warnings, WARN_MISSING_KEY, "no selected span has the column '%s'; %s",
                 (*column)->heading.name, advice_on_column(*column, report->tally));
}

void collect_warnings(struct warnings *warnings, const struct report *report) {
    collect_input_warnings(warnings, report, true);
    if (report->scopes.len > 0)
        warn_of_empty_columns(warnings, report);
    else
        warn_of_no_spans(warnings, report);
}
