#include "parser/logs/starter.h"

#include "base/utf8.h"
#include "parser/io/lines.h"
#include "parser/logs/patterns.h"
#include "parser/logs/starter_forms.h"
#include "trace/keys.h"

enum { MOST_LINES = 20000, MOST_SAMPLED_LINES = 300, LONGEST_LINE = 1000 };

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

struct pattern_search {
    const struct sample *sample;
    struct marker push, pop;
    double best_score;
    struct buf best;
};

static void try_guess(struct pattern_search *c, const struct guess *guess, bool pop_has_op) {
    char *texts[] = {[PATTERN_PUSH] = spell(guess, c->push.word, true),
                     [PATTERN_POP] = spell(guess, c->pop.word, pop_has_op)};
    size_t pairs = 0;
    double score =
        finds(texts[PATTERN_PUSH], c->push.line) ? score_pairs(c->sample, texts, &pairs) : 0;
    if (!pop_has_op) /* such a pop pairs with any push, which proves little */
        score /= 3;
    if (2 * pairs >= c->push.count && score > c->best_score) {
        c->best_score = score;
        c->best.len = 0;
        buf_printf(&c->best, "  push: '%s'\n  pop: '%s'\n%s", texts[PATTERN_PUSH],
                   texts[PATTERN_POP], guess->time->unit_field);
    }
    free(texts[PATTERN_PUSH]);
    free(texts[PATTERN_POP]);
}

static bool add_markers(struct buf *fields, const struct sample *sample) {
    struct pattern_search c = {sample, commonest(sample, OPENING_MARKER),
                               commonest(sample, CLOSING_MARKER)};
    struct guess guess = {time_forms};
    while (guess.time->pattern && !finds(guess.time->pattern, c.push.line))
        guess.time++;
    if (c.push.count == 0 || c.pop.count == 0 || !guess.time->pattern)
        return false;
    for (const char *const *thread = thread_forms; *thread; thread++)
        for (const char *const *layout = **thread ? layouts : layouts_without_thread; *layout;
             layout++)
            for (const struct op_form *op = op_forms; op->before; op++) {
                guess = (struct guess){guess.time, *thread, *layout, op};
                try_guess(&c, &guess, true);
                try_guess(&c, &guess, false);
            }
    buf_add(fields, buf_str(&c.best));
    vec_free(&c.best);
    return c.best_score > 0;
}

static bool add_durations(struct buf *fields, const struct sample *sample) {
    const char *best = NULL;
    size_t most = 1; /* one line may be chance */
    for (const char *const *form = duration_forms; *form; form++) {
        struct regex *re = regex_compile(*form, IGNORED_ERROR);
        size_t count = 0;
        vec_each (line, &sample->lines)
            count += regex_find(re, *line, NULL, IGNORED_ERROR);
        regex_free(re);
        if (count > most) {
            most = count;
            best = *form;
        }
    }
    if (best)
        buf_printf(fields, "  span: '%s'\n", best);
    return best != NULL;
}

bool starter_suggest(struct buf *yaml, const char *path) {
    struct source src;
    if (!source_open(&src, path, (struct read_tuning){.threads = 1}, IGNORED_ERROR))
        return false;
    struct sample sample = {regex_compile(SAMPLED_LINE, IGNORED_ERROR)};
    lines_read(&src, take_line, &sample, IGNORED_ERROR);
    source_close(&src);
    buf_puts(yaml, "log:\n");
    bool is_found = add_markers(yaml, &sample) || add_durations(yaml, &sample);
    vec_free(&sample.lines);
    arena_free(&sample.arena);
    regex_free(sample.filter);
    return is_found;
}
