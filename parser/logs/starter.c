#include "parser/logs/starter.h"

#include "base/utf8.h"
#include "parser/io/lines.h"
#include "parser/logs/patterns.h"
#include "parser/logs/starter_forms.h"
#include "parser/near_miss.h"
#include "parser/reader.h"
#include "trace/keys.h"

enum {
    MOST_LINES = 20000,
    MOST_SAMPLED_LINES = 300,
    LONGEST_LINE = 1000,
    LEAST_RISES_OF_A_CLOCK = 8, /* durations hardly ever rise so often without falling */
};

/* Those of the first lines that have a marker or a duration. */
struct sample {
    struct regex *filter;
    struct arena arena;
    VEC(struct str) lines;
};

/* Bad patterns and searches that PCRE2 gives up only make a guess lose. */
#define IGNORED_ERROR (&(struct error){0})

static bool take_line(void *context, const struct line *line, MAYBE_UNUSED struct error *err) {
    struct sample *sample = context;
    if (line->text.len <= LONGEST_LINE &&
        regex_find(sample->filter, line->text, NULL, IGNORED_ERROR))
        vec_push(&sample->lines, arena_copy(&sample->arena, line->text));
    return line->number < MOST_LINES && sample->lines.len < MOST_SAMPLED_LINES;
}

/* The text that a pattern finds most often, and the last line that has it. The first such line is
 * often only the program's own start. */
struct marker {
    struct str word, line;
    size_t count;
};

static struct marker commonest(const struct sample *sample, const char *pattern) {
    struct regex *re = regex_compile(pattern, IGNORED_ERROR);
    struct regex_match match = {0};
    struct interner words = {0};
    VEC(struct marker) markers = {0};
    struct marker best = {0};
    vec_each (line, &sample->lines) {
        if (!regex_find(re, *line, &match, IGNORED_ERROR))
            continue;
        struct marker *marker = vec_slot(&markers, intern(&words, regex_group(&match, 0)));
        *marker = (struct marker){regex_group(&match, 0), *line, marker->count + 1};
        if (marker->count > best.count)
            best = *marker;
    }
    vec_free(&markers);
    intern_free(&words);
    regex_match_free(&match);
    regex_free(re);
    return best;
}

static bool finds(const char *pattern, struct str line) {
    struct regex *re = regex_compile(pattern, IGNORED_ERROR);
    bool is_found = re && regex_find(re, line, NULL, IGNORED_ERROR);
    regex_free(re);
    return is_found;
}

/* One choice from each list of forms. */
struct guess {
    const struct time_form *time;
    const char *thread, *layout;
    const struct op_form *op;
};

/* The caller frees it. */
static char *spell(const struct guess *guess, struct str marker, bool has_op) {
    struct buf text = {0};
    const char *edge = marker.at[0] >= 'A' ? "\\b" : ""; /* around a word, but not an arrow */
    for (const char *part = guess->layout; *part; part++) {
        if (*part == 'T')
            buf_puts(&text, guess->time->pattern);
        else if (*part == 'H')
            buf_puts(&text, guess->thread);
        else if (*part == 'M')
            buf_printf(&text, "%s%s%.*s%s%s", has_op ? guess->op->before : "", edge,
                       STR_BRIEF(marker), edge, has_op ? guess->op->after : "");
        else
            buf_putc(&text, *part);
    }
    return buf_detach(&text);
}

/* How many pops close the latest push of their thread. A word such as INFO, taken for the op,
 * would pair well too, so several ops count double, and each of them a little. */
static double score_pairs(const struct sample *sample, char *const texts[static 2], size_t *pairs) {
    struct interner threads = {0}, ops = {0}, args = {0};
    VEC(id_list) stacks = {0};
    struct regex *compiled[2];
    struct pattern patterns[2];
    struct request request = {0};
    request_add_key(&request, str_of("thread"), &(enum key){0}, IGNORED_ERROR);
    for (enum pattern_kind kind = PATTERN_PUSH; kind <= PATTERN_POP; kind++) {
        compiled[kind] = regex_compile(texts[kind], IGNORED_ERROR);
        pattern_init(&patterns[kind], compiled[kind], kind, &request, &args);
    }
    *pairs = 0;
    vec_each (line, &sample->lines) {
        bool is_push = pattern_find(&patterns[PATTERN_PUSH], *line, IGNORED_ERROR);
        if (!is_push && !pattern_find(&patterns[PATTERN_POP], *line, IGNORED_ERROR))
            continue;
        const struct pattern *p = &patterns[is_push ? PATTERN_PUSH : PATTERN_POP];
        id_list *stack = vec_slot(&stacks, intern(&threads, pattern_text(p, p->key[KEY_THREAD])));
        struct str op = pattern_text(p, p->key[KEY_OP]);
        if (is_push)
            vec_push(stack, intern(&ops, op));
        else if (stack->len > 0)
            *pairs += stack->at[--stack->len] == intern_find(&ops, op) || !op.at;
    }
    double score = (double)*pairs * (intern_count(&ops) > 1 ? 2 : 1) +
                   intern_count(&ops) / (double)MOST_SAMPLED_LINES;
    for (enum pattern_kind kind = PATTERN_PUSH; kind <= PATTERN_POP; kind++) {
        pattern_free(&patterns[kind]);
        regex_free(compiled[kind]);
    }
    vec_each (stack, &stacks)
        vec_free(stack);
    vec_free(&stacks);
    intern_free(&threads);
    intern_free(&ops);
    request_free(&request);
    return score;
}

/* Fields of the section `log`. A zeroed one is none. */
struct proposal {
    struct buf fields;
    size_t lines; /* of the sample, that they read */
    double score; /* among proposals of its kind */
};

struct pattern_search {
    const struct sample *sample;
    struct marker push, pop;
    struct proposal best;
};

static void try_guess(struct pattern_search *c, const struct guess *guess, bool pop_has_op) {
    char *texts[] = {[PATTERN_PUSH] = spell(guess, c->push.word, true),
                     [PATTERN_POP] = spell(guess, c->pop.word, pop_has_op)};
    size_t pairs = 0;
    double score =
        finds(texts[PATTERN_PUSH], c->push.line) ? score_pairs(c->sample, texts, &pairs) : 0;
    if (!pop_has_op) /* such a pop pairs with any push, which proves little */
        score /= 3;
    if (2 * pairs >= c->push.count && score > c->best.score) {
        vec_free(&c->best.fields);
        c->best = (struct proposal){.lines = 2 * pairs, .score = score};
        buf_printf(&c->best.fields, "  push: '%s'\n  pop: '%s'\n%s", texts[PATTERN_PUSH],
                   texts[PATTERN_POP], guess->time->unit_field);
    }
    free(texts[PATTERN_PUSH]);
    free(texts[PATTERN_POP]);
}

static struct proposal propose_markers(const struct sample *sample) {
    struct pattern_search c = {sample, commonest(sample, OPENING_MARKER),
                               commonest(sample, CLOSING_MARKER)};
    struct guess guess = {time_forms};
    while (guess.time->pattern && !finds(guess.time->pattern, c.push.line))
        guess.time++;
    if (c.push.count == 0 || c.pop.count == 0 || !guess.time->pattern)
        return c.best;
    for (const char *const *thread = thread_forms; *thread; thread++)
        for (const char *const *layout = **thread ? layouts : layouts_without_thread; *layout;
             layout++)
            for (const struct op_form *op = op_forms; op->before; op++) {
                guess = (struct guess){guess.time, *thread, *layout, op};
                try_guess(&c, &guess, true);
                try_guess(&c, &guess, false);
            }
    return c.best;
}

/* What a form finds in the sample. */
struct durations {
    size_t lines, distinct_ops;
    size_t rises, falls; /* from one line's number to the next */
};

static struct durations find_durations(const struct sample *sample, const char *text) {
    struct regex *re = regex_compile(text, IGNORED_ERROR);
    struct interner ops = {0}, args = {0};
    struct pattern span;
    pattern_init(&span, re, PATTERN_SPAN, &(struct request){0}, &args);
    struct durations found = {0};
    int64_t number = 0;
    vec_each (line, &sample->lines) {
        if (!pattern_find(&span, *line, IGNORED_ERROR))
            continue;
        int64_t before = number;
        decimal_read(pattern_group(&span, GROUP_DURATION), SCALE_S, &number);
        found.lines++;
        found.rises += number > before;
        found.falls += number < before;
        intern(&ops, pattern_text(&span, span.key[KEY_OP]));
    }
    found.distinct_ops = intern_count(&ops);
    intern_free(&ops);
    pattern_free(&span);
    regex_free(re);
    return found;
}

/* The lines that it reads. They count double unless its op looks like a fixed word of the log. */
static size_t score_durations(const struct duration_form *form, struct durations found) {
    if (found.lines < 2) /* one may be chance */
        return 0;
    if (!form->is_loose)
        return 2 * found.lines;
    bool is_clock = found.falls == 0 && found.rises >= LEAST_RISES_OF_A_CLOCK;
    if (is_clock)
        return 0;
    return found.distinct_ops > 1 ? 2 * found.lines : found.lines;
}

static struct proposal propose_durations(const struct sample *sample) {
    struct proposal best = {0};
    for (const struct duration_form *form = duration_forms; form->pattern; form++) {
        struct durations found = find_durations(sample, form->pattern);
        double score = (double)score_durations(form, found);
        if (score > 1.5 * best.score) { /* later forms are looser, and take totals too */
            vec_free(&best.fields);
            best = (struct proposal){.lines = found.lines, .score = score};
            buf_printf(&best.fields, "  span: '%s'\n", form->pattern);
        }
    }
    return best;
}

bool starter_suggest(struct buf *yaml, const char *path) {
    struct source src;
    if (!source_open(&src, path, (struct read_tuning){.threads = 1}, IGNORED_ERROR))
        return false;
    struct sample sample = {regex_compile(SAMPLED_LINE, IGNORED_ERROR)};
    if (!near_miss_text(source_peek(&src, HEAD_SIZE))) /* else the refusal has better advice */
        lines_read(&src, take_line, &sample, IGNORED_ERROR);
    source_close(&src);
    struct proposal markers = propose_markers(&sample), durations = propose_durations(&sample);
    const struct proposal *best = markers.lines >= durations.lines ? &markers : &durations;
    buf_puts(yaml, "log:\n");
    buf_add(yaml, buf_str(&best->fields));
    vec_free(&markers.fields);
    vec_free(&durations.fields);
    vec_free(&sample.lines);
    arena_free(&sample.arena);
    regex_free(sample.filter);
    return best->lines > 0;
}
