#include "cli/present/page/cautions.h"

#include <inttypes.h>

/* The words on either side of an option's value. */
static const struct {
    const char *before, *after;
} selections[OPT_COUNT] = {
    [OPT_FOCUS] = {"Only ops that match '", "' count."},
    [OPT_EXCLUDE] = {"Ops that match '", "' are left out."},
    [OPT_WHERE] = {"Only spans where '", "' holds count."},
    [OPT_UNDER] = {"Only what ran under an op that matches '", "' counts."},
    [OPT_FROM] = {"Spans that start in the first ", " are left out."},
    [OPT_TO] = {"Spans that start after the first ", " are left out."},
};

void present_selection(struct document *document, const struct choices *choices) {
    struct buf text = {0};
    vec_each (choice, &choices->given) {
        if (!selections[choice->option].before)
            continue;
        if (text.len == 0)
            buf_puts(&text, "This is about a part of the input.");
        buf_printf(&text, " %s%s%s", selections[choice->option].before, choice->text,
                   selections[choice->option].after);
    }
    if (text.len > 0)
        statement_add(&document->page.cautions, document_keep(document, &text));
    vec_free(&text);
}

/* Files of one kind would all say the same, so the first speaks for them. */
void present_saved_filters(struct document *document, const origin_list *origins) {
    vec_each (origin, origins) {
        const char *filters = origin_fact(origin, FILTER_FACT);
        if (!filters)
            continue;
        statement_add(&document->page.cautions,
                      document_printf(document, "The report saved from %s is filtered by %s.",
                                      origin->path, filters));
        return;
    }
}

static const char *meaning_of(enum warning_kind kind) {
    switch (kind) {
    case WARN_ORPHAN_PUSH: return "Some spans begin but never end, and are left out";
    case WARN_ORPHAN_POP: return "Some spans end but never began, and are left out";
    case WARN_ORPHAN_ASYNC: return "Some async spans lack a start or an end, and are left out";
    case WARN_OVERLAP: return "Some spans of one thread overlap without nesting";
    case WARN_BAD_EVENT: return "Some events cannot be read, and are left out";
    case WARN_REPAIRED: return "Some events were damaged, and have been repaired";
    case WARN_TRUNCATED: return "A file is cut short, so whatever came after the cut is missing";
    case WARN_LOST_EVENTS: return "The recording lost events, so times and counts may be too low";
    case WARN_SKIPPED_FILE: return "Some files are left out";
    case WARN_MISSING_KEY: return "The input lacks something that was asked for";
    case WARN_NO_SPANS: return "There is nothing to show";
    case WARN_FEW_RUNS: return "There are too few runs to tell a small change from noise";
    case WARN_DIFFERENT_SETUP:
        return "The two sides were not recorded alike, which may itself explain a change";
    case WARN_UNMATCHED:
        return "Some collectives cannot be matched between the ranks, and are left out";
    case WARN_MISSING_RANK:
        return "Some ranks of the job are missing, and one of those may be the late one";
    case WARN_COUNT: break;
    }
    return NULL;
}

void present_warnings(struct document *document) {
    for (enum warning_kind kind = 0; kind < WARN_COUNT; kind++) {
        const struct warning *warning = &document->warnings->of[kind];
        if (warning->count == 0)
            continue;
        const char *text = warning->count > 1 ? document_printf(document, "%s (%" PRId64 " cases).",
                                                                meaning_of(kind), warning->count)
                                              : document_printf(document, "%s.", meaning_of(kind));
        struct statement *statement = statement_add(&document->page.cautions, text);
        for (size_t i = 0; i < warning->example_count; i++)
            vec_push(&statement->mentions, (struct mention){warning->examples[i]});
    }
}
