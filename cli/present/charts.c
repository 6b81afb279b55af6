#include "cli/present/charts.h"

#include "cli/present/page/cautions.h"
#include "cli/present/page/command_line.h"
#include "cli/present/page/flame_chart.h"
#include "cli/present/page/gpu_charts.h"
#include "cli/present/page/highlights.h"
#include "cli/present/page/run_chart.h"

void charts_prepare_query(const struct format *format, struct query *query, enum key key) {
    if (format->needs_stacks || format->shows_charts)
        call_tree_select(query, format->needs_stacks ? key : KEY_STACK);
}

static void present_stacks(struct document *document, const struct report *report) {
    const struct tally *tally = report->tally;
    document->paths = &tally->paths;
    document->op_names = &tally->strings;
    for (size_t i = 0; i < report->scopes.len; i++) {
        struct call_tree tree =
            call_tree_of(tally, call_tree_groups(tally, report->query), report->scopes.at[i].scope);
        if (report->view->depth > 0)
            call_tree_limit_depth(&tree, report->view->depth);
        for (uint32_t node = 1; node < tree.nodes.len; node++)
            if (tree.nodes.at[node].self != 0)
                vec_push(&document->sections.at[i].stacks,
                         (struct stack){node, tree.nodes.at[node].self});
        vec_free(&tree.nodes);
    }
}

void present_charts(struct document *document, const struct settings *settings,
                    const struct report *report, const struct diff *diff) {
    if (settings->format->needs_stacks)
        present_stacks(document, report);
    if (!settings->format->shows_charts)
        return;
    document->page.has_tabs = true;
    present_saved_filters(document, &report->tally->origins);
    present_runs(document, report, diff);
    present_highlights(document, report, diff);
}

void present_flame_graphs(struct document *document, const struct settings *settings,
                          const struct report *report, const struct diff *diff) {
    for (size_t i = 0; settings->format->shows_charts && i < report->scopes.len; i++)
        present_flames(document, &document->sections.at[i], settings, report,
                       report->scopes.at[i].scope, diff);
}

void present_device_charts(struct document *document, const struct settings *settings,
                           struct tally *tally) {
    const struct gpu_times *times = tally_state(tally, &gpu_analysis);
    if (settings->format->shows_charts && scopes_allow(settings->query.scopes, SCOPE_DEVICE))
        present_gpu_charts(document,
                           &(struct gpu_source){tally, times, settings->per_run, &document->arena},
                           true);
}

void present_gpu_page(struct document *document, const struct settings *settings,
                      const struct report *report, const struct gpu_source *source) {
    if (!settings->format->shows_charts)
        return;
    document->page.leads_with_charts = true;
    present_gpu_charts(document, source, false);
    present_runs(document, report, NULL);
}

void present_calls_page(struct document *document, const struct settings *settings,
                        const struct report *report) {
    if (!settings->format->shows_charts)
        return;
    document->page.has_tabs = true;
    present_runs(document, report, NULL);
}

void present_page(struct document *document, const struct settings *settings) {
    present_command_line(document, &settings->choices);
    present_selection(document, &settings->choices);
    present_warnings(document);
}
