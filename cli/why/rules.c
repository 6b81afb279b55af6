#include "cli/why/rules.h"

#include <inttypes.h>
#include <math.h>

#include "formats/numbers.h"
#include "stats/analyses/levels.h"
#include "trace/source.h"

enum { LEAST_GROWTH = 1 << 20 };

const char *subject_of(struct diagnosis *d, const struct cost_key *key) {
    struct str subject = tally_text(d->tally, key->subject),
               next = tally_text(d->tally, key->next_op);
    if (key->subject_kind == A_FUNCTION)
        subject = frame_function(subject);
    if (key->subject_kind != A_GAP_BETWEEN_OPS)
        return subject.at ? arena_copy(&d->arena, subject).at : "the time between ops";
    if (subject.at && next.at)
        return diagnosis_printf(d, "the code between %.*s and %.*s", STR_BRIEF(subject),
                                STR_BRIEF(next));
    if (subject.at || next.at)
        return diagnosis_printf(d, "the code %s %.*s", subject.at ? "after" : "before",
                                STR_BRIEF(subject.at ? subject : next));
    return "code that is not traced";
}

static bool is_worth_a_finding(const struct diagnosis *d, const struct rule *rule, double cost) {
    return percent_of(cost, d->usual.length) >= rule->least_percent;
}

static void add_expenses(struct diagnosis *d, const struct rule *rule, bit_set kinds,
                         enum grouping grouping) {
    expense_list expenses = usual_expenses(&d->usual, kinds, grouping);
    vec_each (expense, &expenses)
        if (is_worth_a_finding(d, rule, MIN(expense->mean, expense->steady_mean)))
            vec_push(&d->findings, (struct finding){rule, expense->key, expense->mean,
                                                    subject_of(d, &expense->key)});
    vec_free(&expenses);
}

static void as_a_whole(struct diagnosis *d, const struct rule *rule) {
    add_expenses(d, rule, BIT(rule->kind), BY_KIND);
}

static void for_each_subject(struct diagnosis *d, const struct rule *rule) {
    add_expenses(d, rule, BIT(rule->kind), BY_SUBJECT);
}

/* How many runs had a collective that someone could be blamed for. */
static double blamed_runs(const struct lateness *lateness) {
    struct tuples steps = {0};
    vec_each (arrival, &lateness->arrivals)
        tuples_number(&steps, &arrival->member->collective->step, 1);
    double count = steps.count;
    tuples_free(&steps);
    return count;
}

/* A straggler's lateness comes out of the communication, which was found before. */
static void late_ranks(struct diagnosis *d, const struct rule *rule) {
    size_t talk = 0;
    while (talk < d->findings.len && d->findings.at[talk].key.kind != COST_COMMUNICATION)
        talk++;
    if (!d->has_job || talk == d->findings.len)
        return;
    const struct lateness *lateness = &d->job.lateness;
    const rank_list *ranks = d->job.matching.ranks;
    double runs = d->usual.origin->runs > 0 ? blamed_runs(lateness) : 1, all = 0,
           room = d->findings.at[talk].cost;
    for (size_t rank = 0; rank < ranks->len; rank++)
        all += lateness->of_ranks[rank].is_straggler ? (double)lateness->of_ranks[rank].late / runs
                                                     : 0;
    for (uint32_t rank = 0; rank < ranks->len; rank++) {
        double cost = (double)lateness->of_ranks[rank].late / runs * (all > room ? room / all : 1);
        if (!lateness->of_ranks[rank].is_straggler || !is_worth_a_finding(d, rule, cost))
            continue;
        struct str cause = job_first_cause(&d->job, rank);
        const char *subject =
            diagnosis_printf(d, "rank %" PRId64 "%s%.*s", ranks->at[rank].rank,
                             cause.at ? ": " : "", STR_BRIEF(cause.at ? cause : str_of("")));
        vec_push(&d->findings, (struct finding){rule, .cost = cost, subject, .command = " ranks",
                                                "", .is_about_all_inputs = true});
        d->findings.at[talk].cost -= cost;
    }
    if (!is_worth_a_finding(d, rule, d->findings.at[talk].cost))
        d->findings.at[talk] = d->findings.at[--d->findings.len];
}

static void slow_runs(struct diagnosis *d, const struct rule *rule) {
    const struct usual_run *usual = &d->usual;
    double excess = 0;
    uint32_t slowest = 0, count = usual->count[RUN_IS_SLOW];
    for (uint32_t run = 0; run < usual->ledger->windows.len; run++) {
        if (usual->roles[run] != RUN_IS_SLOW)
            continue;
        if (excess == 0 ||
            window_length(usual->ledger, run) > window_length(usual->ledger, slowest))
            slowest = run;
        excess += (double)window_length(usual->ledger, run) - usual->length;
    }
    struct finding finding = {rule, .cost = excess / (usual->count[RUN_IS_USUAL] + count),
                              .subject = "time that nothing explains"};
    if (count == 0 || !is_worth_a_finding(d, rule, finding.cost))
        return;
    expense_list expenses =
        usual_expenses(usual, ALL_OF(COST_KIND_COUNT) & ~BIT(COST_COMMUNICATION), BY_SUBJECT);
    double most = excess / 10; /* less than that explains nothing */
    vec_each (expense, &expenses)
        if (expense->slow_excess > most) {
            most = expense->slow_excess;
            finding.key = expense->key;
            finding.subject = subject_of(d, &expense->key);
        }
    vec_free(&expenses);
    finding.amount = diagnosis_printf(
        d, "Run %" PRIu32 " took %.1f times as long as usual%s", slowest + 1,
        (double)window_length(usual->ledger, slowest) / usual->length,
        count > 1 ? diagnosis_printf(d, ", and %" PRIu32 " more over twice", count - 1) : "");
    finding.command = "";
    finding.options = diagnosis_printf(d, " --where 'run=^%" PRIu32 "$'", slowest + 1);
    vec_push(&d->findings, finding);
}

static void add_memory_finding(struct diagnosis *d, const struct rule *rule,
                               const struct level *level, int64_t bytes) {
    const struct levels *levels = tally_state(d->tally, &levels_analysis);
    struct buf amount = {0};
    add_bytes(&amount, (double)bytes);
    buf_printf(&amount, " on %s", tally_text(d->tally, level->device).at);
    struct finding finding = {rule,
                              .cost = NAN,
                              tally_text(d->tally, level->device).at,
                              diagnosis_printf(d, "%s", buf_cstr(&amount)),
                              " memory",
                              rule->is_fatal ? "" : " --at end --by op,shape",
                              .is_about_all_inputs = true};
    const uint32_t *holder =
        level->holders.len > 0 ? &levels->holder_keys.at[level->holders.at->first_key] : NULL;
    if (!rule->is_fatal && holder && holder[0] != 0) {
        finding.subject = tally_text(d->tally, holder[0]).at;
        finding.key.source = holder[1];
    }
    vec_push(&d->findings, finding);
    vec_free(&amount);
}

static void memory_growth(struct diagnosis *d, const struct rule *rule) {
    const struct levels *levels = tally_state(d->tally, &levels_analysis);
    const struct level *worst = NULL;
    vec_each (level, &levels->all)
        if (level->steady_rise >= (worst ? worst->steady_rise + 1 : LEAST_GROWTH))
            worst = level;
    if (worst)
        add_memory_finding(d, rule, worst, worst->growth);
}

static void out_of_memory(struct diagnosis *d, const struct rule *rule) {
    const struct levels *levels = tally_state(d->tally, &levels_analysis);
    vec_each (level, &levels->all)
        if (level->refused != NO_NUMBER) {
            add_memory_finding(d, rule, level, level->refused);
            return;
        }
}

#define ORT "onnxruntime"

/* clang-format off */
const struct rule rules[] = {
    {"input", as_a_whole, COST_INPUT, 5,
     {"The program waits for its next batch in @.",
      {{"pytorch", "Give the DataLoader more workers, or do the Dataset's work once and store the result."},
       {NULL, "Prefetch the input, and map it in parallel."}}},
     {"The $ waits for the next batch in @.",
      {{"pytorch", "Give the DataLoader more workers and persistent_workers=True, or make the Dataset's work cheaper."},
       {NULL, "Prefetch the input, and map it in parallel."}}}},

    {"outside_ops", for_each_subject, COST_OUTSIDE_OPS, 5,
     {"No op runs during @.",
      {{"pytorch", "Write this with tensor ops, move it into DataLoader workers, or do it less often."},
       {"jax", "Move this into the jitted function, or prepare it on another thread."},
       {NULL, "Find what runs or waits there, by a span around it or a sampling profiler."}}},
     {"The $ waits while the host runs @.",
      {{"pytorch", "Move this work into DataLoader workers, or onto the GPU."},
       {NULL, "Do this work on another thread while the device runs, or take it out of the loop."}}}},

    {"host_op", for_each_subject, COST_HOST_OP, 5,
     {"The $ waits while the host is in @.",
      {{NULL, "If only its first calls are slow, record after a warm-up; else keep this call out of the loop."}}}},

    {"overhead", as_a_whole, COST_OVERHEAD, 20,
     {"Dispatching many small ops takes this much, most of all @.",
      {{ORT, "Export the model without unrolled loops, and let graph optimisation fuse its nodes."},
       {NULL, "Replace loops over elements by whole-tensor ops, use larger batches, or try torch.compile."}}},
     {"The $ waits for the host to launch many short kernels, most of all from @.",
      {{"pytorch", "Use larger batches, CUDA graphs, or torch.compile with mode=\"reduce-overhead\"."},
       {NULL, "Launch fewer and larger kernels, by larger batches, fusion or a graph."}}}},

    {"sync", as_a_whole, COST_SYNC, 5,
     {"The $ runs dry after @ has made the host wait for it.",
      {{"pytorch", "Avoid .item(), .cpu() and prints in the loop, and copy with non_blocking=True from pinned memory."},
       {NULL, "Wait for the device less often, and copy asynchronously from pinned memory."}}}},

    {"communication", as_a_whole, COST_COMMUNICATION, 5,
     {"Collectives that no compute hides take this much, most of all @.",
      {{NULL, "Overlap them with compute, send less or less often, and give all ranks' traces to see if one is late."}}}},

    {"late_rank", late_ranks, .least_percent = 5, .on_host =
     {"The other ranks wait for @.",
      {{NULL, "Even out this work between the ranks, or find why it is slower on that host."}}}},

    {"copy", as_a_whole, COST_COPY, 5,
     {"Copies and conversions take this much, most of all @.",
      {{ORT, "Export the model in one type and one layout, so that these nodes go away."},
       {"onnx-mlir", "Keep neighbouring ops on one device and in one layout, so that nothing is converted between them."},
       {NULL, "Keep tensors in one type and one layout, so that nothing is converted between ops."}}},
     {"Copies and conversions that no compute hides take this much, most of all @.",
      {{NULL, "Keep data on the device in one type and layout, and copy from pinned memory on a stream of its own."}}}},

    {"cpu_fallback", as_a_whole, COST_FALLBACK, 5,
     {"Nodes that fell back to the CPU take this much, most of all @.",
      {{"onnx-mlir", "Change these ops to forms that the NNPA takes; the compile log says why it did not."},
       {NULL, "Change these ops to forms and types that the execution provider supports."}}}},

    {"not_vectorised", as_a_whole, COST_SCALAR, 5,
     {"Nodes that were not vectorised take this much, most of all @.",
      {{NULL, "Compile with -O3 and --march for this CPU, and give these ops static shapes; the compile log says what stood in the way."}}}},

    {"hot_op", for_each_subject, COST_HOT_OP, 5,
     {"@ takes this much.",
      {{BUILD_LOG_FORMAT, "Split this job, let it start sooner by fewer dependencies, or see inside it with -ftime-trace."},
       {COMPILER_FORMAT, "See which headers and templates this is, and include or instantiate them less often."},
       {"folded", "See who calls it, and call it less often or make it cheaper."},
       {NULL, "See which of its calls are slow, and try larger batches, bfloat16 or int8 weights.", "matmul"},
       {"pytorch", "See which of its calls are slow, and try channels_last, bfloat16 or smaller inputs.", "convolution"},
       {"pytorch", "Fuse it with its neighbours, by torch.compile or a fused optimizer.", "elementwise"},
       {NULL, "See which of its calls are slow, and make those smaller, rarer or of a cheaper type."}}},
     {"@ takes this much of the device.",
      {{NULL, "See which of its calls are slow, and try a lower precision, with sizes that are multiples of 64.", "matmul"},
       {NULL, "See which of its calls are slow, and try a lower precision with the channels last.", "convolution"},
       {NULL, "Check that a flash kernel runs it in 16 bits, and pad the sequences less.", "attention"},
       {NULL, "It only moves through memory, so fuse it with its neighbours or use a smaller type.", "elementwise"},
       {NULL, "It only moves through memory, so use a fused kernel for it or a smaller type.", "normalization"},
       {NULL, "See which of its calls are slow, and try a lower precision or a fused kernel."}}}},

    {"slow_run", slow_runs, .least_percent = 5, .is_outside_sum = true, .on_host =
     {"#, mostly in @.",
      {{NULL, "If that is periodic work, do it less often or in the background; if it is a larger input, split it."}}}},

    {"memory_growth", memory_growth, .on_host =
     {"Each run keeps another #, and most is held by @.",
      {{"pytorch", "Look for a list that keeps tensors, and store .item() or .detach() of them instead."},
       {NULL, "Look for results that are kept from one run to the next."}}}},

    {"out_of_memory", out_of_memory, .is_fatal = true, .on_host =
     {"The program ran out of memory when it asked for #.",
      {{NULL, "Use smaller batches or chunks, and see who holds the peak."}}}},
    {0},
};
/* clang-format on */

/* Running out of memory comes before all else, and growth after all that has a cost. */
static double urgency(const struct finding *finding) {
    if (finding->rule->is_fatal)
        return INFINITY;
    return isnan(finding->cost) ? 0 : finding->cost;
}

static int most_urgent_first(const void *left, const void *right) {
    const struct finding *a = left, *b = right;
    return urgency(a) != urgency(b) ? ORDER(urgency(b), urgency(a))
                                    : strcmp(a->subject, b->subject);
}

bool diagnose(struct diagnosis *d, struct work *work, struct tally *tally) {
    if (!diagnosis_begin(d, work, tally))
        return false;
    for (const struct rule *rule = rules; rule->name; rule++)
        rule->find(d, rule);
    size_t kept = 0;
    vec_each (finding, &d->findings)
        if (conditions_allow(&d->settings->query.filters, KEY_OP, str_of(finding->subject),
                             work->err))
            d->findings.at[kept++] = *finding;
    d->findings.len = kept;
    vec_sort(&d->findings, most_urgent_first);
    return !failed(work->err);
}
