#include "cli/present/inputs.h"

#include <inttypes.h>

#include "formats/numbers.h"
#include "trace/schema.h"

void present_inputs(struct document *document, const char *prefix, const struct origin *origins,
                    size_t count, bool counts_runs) {
    struct interner kinds = {0};
    uint64_t runs = 0, warmup = 0, processes = 0;
    for (size_t i = 0; i < count; i++) {
        intern(&kinds, str_of(origins[i].format));
        runs += origin_samples(&origins[i]);
        warmup += origins[i].part_of == 0 ? origins[i].warmup : 0;
        processes += origins[i].process != NULL;
        counts_runs |= origins[i].runs > 0;
    }
    struct buf text = {0};
    buf_puts(&text, prefix);
    if (origins_label(origins, count))
        buf_printf(&text, "%s, from ", origins->saved.label);
    buf_puts(&text, origins[0].path);
    if (count > 1 && processes < count) {
        buf_puts(&text, " and ");
        add_counted(&text, count - 1, processes > 0 ? "more recording" : "more file");
    }
    vec_each (kind, &kinds.strings)
        buf_printf(&text, "%s %s", kind == kinds.strings.at ? ":" : ",", kind->at);
    if (processes == count)
        buf_printf(&text, ", %zu processes", count);
    if (counts_runs) {
        buf_puts(&text, ", ");
        add_counted(&text, runs, "run");
    }
    if (warmup > 0)
        buf_printf(&text, " after %" PRIu64 " of warm-up", warmup);
    vec_push(&document->headings, document_keep(document, &text));
    vec_free(&text);
    intern_free(&kinds);
}

json_t *present_head(struct document *document, const char *schema, const struct settings *settings,
                     const origin_list *origins) {
    const struct query *query = &settings->query;
    json_t *head = json_pack("{ss ss}", SAVED_SCHEMA, schema, SAVED_VERSION, OPSTAT_VERSION);
    const char *label =
        chosen_text(&settings->choices, OPT_LABEL, origins_label(origins->at, origins->len));
    if (label && command_takes(settings->choices.command, OPT_LABEL))
        json_object_set_new(head, SAVED_LABEL, tree_text(str_of(label)));
    json_t *inputs = json_array();
    if (command_takes(settings->choices.command, OPT_SORT)) /* its rows go by keys */
        vec_each (key, &query->by)
            tree_append_to(head, SAVED_BY, json_string(request_key_name(&query->request, *key)));
    json_object_set(head, SAVED_OPTIONS, settings->recorded);
    vec_each (origin, origins)
        json_array_append_new(inputs, origin_to_json(origin, query_keeps_runs(query)));
    json_object_set_new(head, SAVED_INPUTS, inputs);
    document->head = head;
    document->has_plain_weights = origins_have_plain_weights(origins);
    if (document->has_plain_weights)
        vec_push(&document->notes,
                 "These are plain weights. --sample-time says what a weight of 1 stands for: "
                 "1ns for opstat's own output, or 10ms at py-spy's usual rate.");
    return inputs;
}
