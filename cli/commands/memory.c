/* opstat memory */
#include <inttypes.h>

#include "cli/present/advice.h"
#include "cli/present/inputs.h"
#include "cli/present/page/level_chart.h"
#include "cli/present/shortfalls.h"
#include "cli/work.h"
#include "formats/numbers.h"

#define MEMORY_SCHEMA "opstat-memory/1"

enum { LEVELS_IN_DETAIL = 4, USUAL_HOLDERS = 10 }; /* that people see */

enum { FILE_KEY, DEVICE_KEY, FIRST_OWNER_KEY };
enum {
    RANK,
    START,
    PEAK,
    END,
    PEAK_TIME,
    PEAK_OP,
    OLDER,
    RESERVED,
    GROWTH,
    REFUSED,
    LEVEL_COLUMNS
};
enum { BYTES, SHARE, BLOCKS, HOLDER_COLUMNS };

struct memory_page {
    struct document document;
    const struct settings *settings;
    const struct tally *tally;
    const struct levels *levels;
    struct buf text;
};

static struct cell known(int64_t value) {
    return value != NO_NUMBER ? integer_cell(value) : NULL_CELL;
}

static void label_level(const struct memory_page *p, const struct level *level,
                        struct label *labels) {
    labels[FILE_KEY] = (struct label){str_of(p->tally->origins.at[level->origin].path)};
    labels[DEVICE_KEY] = (struct label){tally_text(p->tally, level->device)};
}

static void present_levels(struct memory_page *p) {
    static const struct heading columns[LEVEL_COLUMNS] = {
        [RANK] = {"rank", "Rank", "of its process", AS_COUNT},
        [START] = {"start_bytes", "Start", "the level before the first event", AS_BYTES,
                   .gives_way = 2},
        [PEAK] = {"peak_bytes", "Peak", "the highest level", AS_BYTES},
        [END] = {"end_bytes", "End", "the last level", AS_BYTES, .gives_way = 3},
        [PEAK_TIME] = {"peak", "Peak after", "when the peak was first reached", AS_TIME,
                       .is_hidden = true},
        [PEAK_OP] = {"peak_op", "Peak in", "the op that reached it", AS_TEXT, .is_hidden = true},
        [OLDER] = {"older_bytes", "Older", "what the peak had from before the recording", AS_BYTES,
                   .is_hidden = true},
        [RESERVED] = {"reserved_bytes", "Reserved", "the most that the allocator held", AS_BYTES,
                      .gives_way = 1},
        [GROWTH] = {"growth_bytes", "Growth", "the usual rise from one run to the next", AS_BYTES},
        [REFUSED] = {"refused_bytes", "Refused", "the first request that failed", AS_BYTES},
    };
    struct key_heading keys[] = {{"file", .is_hidden = p->tally->origins.len == 1}, {"device"}};
    struct table *table =
        document_table(&p->document, "levels", keys, ARRAY_LEN(keys), columns, LEVEL_COLUMNS);
    vec_each (level, &p->levels->all) {
        struct label labels[FIRST_OWNER_KEY];
        label_level(p, level, labels);
        int64_t rank = NO_NUMBER;
        decimal_read(tally_text(p->tally, level->rank), 0, &rank);
        const char *op = tally_text(p->tally, level->peak_op).at;
        document_add_row(&p->document, table, labels,
                         (struct cell[]){known(rank), known(level->start), known(level->peak),
                                         known(level->end), known(level->peak_time),
                                         op ? text_cell(op) : NULL_CELL, known(level->older),
                                         known(level->reserved), known(level->growth),
                                         known(level->refused)});
    }
    table_hide_empty_columns(table);
    p->document.blank = table;
    if (table->rows.len > 0)
        vec_push(&p->document.sections,
                 (struct section){table, "The memory that was in use on each device"});
}

static struct table *holder_table(struct memory_page *p) {
    static const struct heading columns[HOLDER_COLUMNS] = {
        [BYTES] = {"bytes", "Bytes", "of its blocks that are live then", AS_BYTES},
        [SHARE] = {"percent", "Share", "of the level", AS_SHARE},
        [BLOCKS] = {"blocks", "Blocks", "how many those are", AS_COUNT},
    };
    struct key_heading keys[FIRST_OWNER_KEY + KEY_COUNT] = {{"file", .is_hidden = true},
                                                            {"device", .is_hidden = true}};
    const key_list *by = &p->levels->by;
    for (size_t i = 0; i < by->len; i++)
        keys[FIRST_OWNER_KEY + i] = (struct key_heading){
            request_key_name(&p->settings->query.request, by->at[i]), key_info(by->at[i])->numeric};
    return document_table(&p->document, "holders", keys, FIRST_OWNER_KEY + by->len, columns,
                          HOLDER_COLUMNS);
}

static void add_holders(struct memory_page *p, struct table *table, const struct level *level) {
    const struct settings *s = p->settings;
    uint32_t top = chosen_count(&s->choices, OPT_TOP, s->format->top > 0 ? USUAL_HOLDERS : 0);
    struct label labels[FIRST_OWNER_KEY + KEY_COUNT] = {0};
    label_level(p, level, labels);
    double held = (double)level->held, hidden_share = 0;
    if (s->format->for_people && level->held_by_older > 0) {
        labels[FIRST_OWNER_KEY].value = str_of("(from before the recording)");
        document_add_row(&p->document, table, labels,
                         (struct cell[]){integer_cell(level->held_by_older),
                                         real_cell(percent_of((double)level->held_by_older, held)),
                                         NULL_CELL});
    }
    vec_each (holder, &level->holders) {
        double share = percent_of((double)holder->bytes, held);
        if (top > 0 && holder - level->holders.at >= top) {
            table->rows.hidden++;
            table->rows.hidden_share = real_cell(hidden_share += share);
            continue;
        }
        for (size_t i = 0; i < p->levels->by.len; i++)
            labels[FIRST_OWNER_KEY + i] =
                tally_label(p->tally, p->levels->by.at[i],
                            p->levels->holder_keys.at[holder->first_key + i], &p->document.arena);
        document_add_row(&p->document, table, labels,
                         (struct cell[]){integer_cell(holder->bytes), real_cell(share),
                                         integer_cell(holder->blocks)});
    }
}

static void add_device(struct memory_page *p, const struct level *level) {
    buf_add(&p->text, tally_text(p->tally, level->device));
    if (p->tally->origins.len > 1)
        buf_printf(&p->text, " of %s", p->tally->origins.at[level->origin].path);
}

static void add_peak(struct memory_page *p, const struct level *level) {
    add_device(p, level);
    buf_puts(&p->text, " peaked at ");
    add_bytes(&p->text, (double)level->peak);
    if (level->peak_time == NO_NUMBER) {
        buf_puts(&p->text, ", which it began with");
    } else {
        buf_puts(&p->text, " after ");
        add_duration(&p->text, (double)MAX(level->peak_time, 0));
    }
    if (level->peak_op != 0)
        buf_printf(&p->text, ", in %.*s", STR_BRIEF(tally_text(p->tally, level->peak_op)));
    buf_putc(&p->text, '.');
}

/* What matters most goes at the top: a refusal, a leak, and else the peak. */
static void present_headline(struct memory_page *p, const struct level *level, bool is_first) {
    if (is_first || level->refused != NO_NUMBER || level->steady_rise > 0)
        add_peak(p, level);
    if (level->refused != NO_NUMBER) {
        buf_puts(&p->text, " It ran out of memory, and refused ");
        add_bytes(&p->text, (double)level->refused);
        buf_putc(&p->text, '.');
    }
    if (level->steady_rise > 0) {
        buf_puts(&p->text, " It grew in every run, usually by ");
        add_bytes(&p->text, (double)level->growth);
        bool has_hint = level->has_blocks && !p->levels->settings.looks_at_end;
        buf_puts(&p->text, has_hint ? "; --at end shows who kept that." : ".");
    }
    if (p->text.len > 0)
        vec_push(&p->document.headings, document_keep(&p->document, &p->text));
}

static void present_detail(struct memory_page *p, const struct level *level) {
    if (p->settings->format->shows_charts) {
        add_device(p, level);
        present_level_chart(&p->document, level, document_keep(&p->document, &p->text));
    }
    struct table *table = holder_table(p);
    add_holders(p, table, level);
    if (table->rows.len == 0)
        return;
    buf_puts(&p->text, "Who held the ");
    add_bytes(&p->text, (double)level->held);
    buf_puts(&p->text, " on ");
    add_device(p, level);
    buf_puts(&p->text, p->levels->settings.looks_at_end ? " at the end" : " at the peak");
    vec_push(&p->document.sections, (struct section){table, document_keep(&p->document, &p->text)});
}

static void note_limits(struct memory_page *p) {
    bool has_cpu_blocks = false, has_counter = false, lacks_kernels = false;
    int64_t unknown_frees = 0;
    vec_each (level, &p->levels->all) {
        bool is_cpu = str_starts(tally_text(p->tally, level->device), "cpu");
        has_cpu_blocks |= is_cpu && level->has_blocks;
        unknown_frees += is_cpu ? level->unknown_frees : 0;
        has_counter |= !level->has_blocks && level->peak > 0;
        lacks_kernels |= level->lacks_kernels;
    }
    text_list *notes = &p->document.notes;
    if (has_cpu_blocks)
        vec_push(notes, "A CPU's level has only what was allocated while recording, and so usually "
                        "lacks the weights.");
    if (unknown_frees > 0)
        vec_push(notes,
                 document_printf(
                     &p->document,
                     "Frees of CPU blocks that the recording never saw are left out: %" PRId64 ".",
                     unknown_frees));
    if (has_counter)
        vec_push(notes, "Where the producer records no blocks, the level has no holders.");
    if (lacks_kernels)
        vec_push(notes,
                 "The kernels are on a GPU of another number. On ROCm, that may be the same GPU.");
    if (p->levels->all.len > LEVELS_IN_DETAIL)
        vec_push(notes,
                 "Only four devices are shown in detail. CSV and JSON have the holders of all.");
}

/* Trouble comes first, and then the highest peak. */
static int most_urgent_first(const void *left, const void *right) {
    const struct level *a = *(const struct level *const *)left,
                       *b = *(const struct level *const *)right;
    if ((a->refused != NO_NUMBER) != (b->refused != NO_NUMBER))
        return a->refused != NO_NUMBER ? -1 : 1;
    if ((a->steady_rise > 0) != (b->steady_rise > 0))
        return a->steady_rise > 0 ? -1 : 1;
    return a->peak != b->peak ? ORDER(b->peak, a->peak) : ORDER(a, b);
}

static void present_to_people(struct memory_page *p) {
    VEC(const struct level *) order = {0};
    vec_each (level, &p->levels->all)
        vec_push(&order, level);
    vec_sort(&order, most_urgent_first);
    for (size_t i = 0; i < MIN(order.len, LEVELS_IN_DETAIL); i++) {
        present_headline(p, order.at[i], i == 0);
        present_detail(p, order.at[i]);
    }
    vec_free(&order);
    note_limits(p);
}

static void present_to_scripts(struct memory_page *p) {
    struct table *table = holder_table(p);
    vec_each (level, &p->levels->all)
        add_holders(p, table, level);
    if (p->levels->all.len > 0)
        vec_push(&p->document.sections, (struct section){table, ""});
}

static void write_memory(struct work *work, const struct tally *tally) {
    const struct settings *s = work->settings;
    struct memory_page p = {{.has_named_tables = true, .page.leads_with_charts = true},
                            s,
                            tally,
                            tally_state(tally, &levels_analysis)};
    present_head(&p.document, MEMORY_SCHEMA, s, &tally->origins);
    present_inputs(&p.document, "", tally->origins.at, tally->origins.len, false);
    present_levels(&p);
    (s->format->for_people ? present_to_people : present_to_scripts)(&p);
    struct report report = report_without_tables(&s->query, tally, BIT(SCOPE_HOST));
    collect_input_warnings(&work->warnings, &report, true);
    if (p.levels->all.len == 0)
        warn(&work->warnings, WARN_NO_SPANS, "there are no memory events; " HOW_TO_RECORD_MEMORY);
    work_write(work, &p.document);
    document_free(&p.document);
    vec_free(&p.text);
}

static bool run_memory(struct work *work) {
    struct settings *s = work->settings;
    key_list by = {0};
    vec_each (key, &s->query.by)
        if (*key != KEY_FILE && *key != KEY_DEVICE) /* every table has those */
            vec_push(&by, *key);
    if (by.len == 0)
        vec_push(&by, KEY_OP);
    s->query.needs_timeline_for = "`opstat memory`";
    levels_add(&s->query, &by,
               (struct level_settings){strcmp(chosen_text(&s->choices, OPT_AT, "peak"), "end") == 0,
                                       s->format->shows_charts});
    vec_free(&by);
    struct tally tally = {0};
    if (work_begin(work) && work_gather(work, 0, &tally))
        write_memory(work, &tally);
    tally_free(&tally);
    return !failed(work->err);
}

const struct command memory_command = {
    "memory",
    "[OPTION]... INPUT...",
    "who holds the peak of memory?",
    .examples = "  opstat memory trace.json.gz --by module,op\n"
                "  opstat memory trace.json.gz --at end --by op,shape\n",
    .run = run_memory,
    .option_groups = BIT(OPTIONS_GROUPING) | BIT(OPTIONS_TOP) | SELECTING_OPTIONS |
                     BIT(OPTIONS_MEMORY) | WRITING_OPTIONS,
    .without_defaults = BIT(OPTIONS_GROUPING) | BIT(OPTIONS_TOP),
    .own_help = (const struct own_help[]){{"by", "group the holders by these keys (op)"},
                                          {"top", "show N holders of each device (10 in text)"},
                                          {0}},
    .default_by = "op",
    .may_be_an_input = true,
};
