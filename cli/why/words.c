#include "cli/why/words.h"

#include <unistd.h>

#include "base/utf8.h"
#include "cli/present/page/command_line.h"
#include "formats/labels.h"
#include "formats/numbers.h"
#include "trace/base_name.h"
#include "trace/source.h"

enum { SUBJECT_WIDTH = 80, LONGEST_PATTERN = 70 };

static const struct wording *wording_of(const struct diagnosis *d, const struct finding *finding) {
    const struct rule *rule = finding->rule;
    return d->usual.ledger->is_on_device && rule->on_device.sentence ? &rule->on_device
                                                                     : &rule->on_host;
}

void add_subject(struct buf *text, struct str subject) {
    struct buf name = {0}, base = {0};
    add_demangled(&name, subject);
    if (name.len > SUBJECT_WIDTH)
        add_base_name(&base, buf_str(&name));
    utf8_add_fitted(text, buf_str(base.len > 0 ? &base : &name), SUBJECT_WIDTH);
    vec_free(&name);
    vec_free(&base);
}

static const char *keep(struct diagnosis *d, struct buf *text) {
    const char *kept = arena_copy(&d->arena, buf_str(text)).at;
    vec_free(text);
    return kept;
}

/* Without this, a function would seem to take longer than its evidence shows. */
static void add_neighbours(struct buf *text, const struct diagnosis *d,
                           const struct finding *finding) {
    if (finding->rule->kind != COST_OUTSIDE_OPS || finding->key.subject_kind != A_FUNCTION)
        return;
    uint32_t chief = 0;
    double time = usual_neighbours(&d->usual, &finding->key, &chief);
    if (time < finding->cost / 10)
        return;
    buf_puts(text, " Of this, ");
    add_duration(text, time);
    buf_puts(text, " is just before or after it, in ");
    add_subject(text, frame_function(tally_text(d->tally, chief)));
    buf_putc(text, '.');
}

const char *finding_sentence(struct diagnosis *d, const struct finding *finding) {
    struct buf text = {0};
    for (const char *c = wording_of(d, finding)->sentence; *c; c++) {
        if (*c == '#')
            buf_puts(&text, finding->amount);
        else if (*c == '$')
            buf_puts(&text, diagnosis_device_noun(d));
        else if (*c == '@')
            add_subject(&text, str_of(finding->subject));
        else
            buf_putc(&text, *c);
    }
    struct str source = tally_text(d->tally, finding->key.source);
    if (source.at) {
        struct str place = str_split_last(&source, '/');
        text.len--; /* it goes before the full stop */
        buf_printf(&text, " (%.*s).", (int)place.len, place.at);
    }
    add_neighbours(&text, d, finding);
    return keep(d, &text);
}

static bool is_any_or(const char *wanted, struct str actual) {
    return !wanted || str_is(actual, wanted);
}

const char *finding_advice(const struct diagnosis *d, const struct finding *finding) {
    const struct advice *advice = wording_of(d, finding)->advice;
    while (!is_any_or(advice->format, str_of(d->usual.origin->format)) ||
           !is_any_or(advice->family, tally_text(d->tally, finding->key.family)))
        advice++;
    return advice->text;
}

/* That matches the name, or the start of a long one. */
static void add_pattern(struct buf *pattern, struct str name) {
    struct str start = utf8_start(name, LONGEST_PATTERN);
    buf_putc(pattern, '^');
    for (size_t i = 0; i < start.len; i++) {
        unsigned char c = (unsigned char)start.at[i];
        if (c < ' ')
            buf_printf(pattern, "\\x%02x", c);
        else
            buf_printf(pattern, "%s%c", strchr("\\^$.|?*+()[]{}", c) ? "\\" : "", c);
    }
    buf_repeat(pattern, '$', start.len == name.len);
}

static void add_filter(struct buf *line, const char *option, const char *key, struct str name,
                       struct str other) {
    struct buf pattern = {0};
    buf_puts(&pattern, key);
    if (name.at)
        add_pattern(&pattern, name);
    buf_repeat(&pattern, '|', name.at && other.at);
    if (other.at)
        add_pattern(&pattern, other);
    if (name.at || other.at) {
        buf_printf(line, " %s ", option);
        add_shell_word(line, buf_cstr(&pattern));
    }
    vec_free(&pattern);
}

static const char *telling_keys(const struct diagnosis *d, const struct finding *finding) {
    bool has_nodes = strstr(d->usual.origin->format, "onnx") != NULL;
    if (origin_has_unlike_runs(d->usual.origin))
        return "op,run";
    if (origin_fact(d->usual.origin, SAMPLE_TIME_FACT))
        return "op,parent";
    if (d->usual.ledger->is_table)
        return "op";
    if (finding->key.kind == COST_SCALAR)
        return "op,simd,node";
    if (finding->key.kind == COST_SYNC)
        return finding->key.source != 0 ? "op,source" : "op,parent";
    if (has_nodes)
        return "op,node";
    return strcmp(d->usual.origin->format, "pytorch") == 0 ? "op,shape" : "op,parent";
}

/* Returns the command, and adds its options to `line`. */
static const char *add_evidence(struct buf *line, const struct diagnosis *d,
                                const struct finding *finding) {
    const struct cost_key *key = &finding->key;
    struct str subject = tally_text(d->tally, key->subject);
    if (key->kind == COST_OVERHEAD) {
        buf_puts(line, d->usual.ledger->is_on_device ? "" : " -s count");
        return d->usual.ledger->is_on_device ? " gpu" : "";
    }
    if (key->kind == COST_INPUT || key->subject_kind == A_FUNCTION) {
        buf_puts(line, key->subject_kind == A_FUNCTION ? " --scope python" : "");
        add_filter(line, "--under", "", subject, STR_NULL);
        return " tree";
    }
    if (key->subject_kind == A_LAUNCHER) {
        buf_puts(line, " --scope device --by shape,base");
        add_filter(line, "--where", "launcher=", subject, STR_NULL);
        return "";
    }
    uint32_t other_op = key->next_op != key->subject ? key->next_op : 0;
    add_filter(line, "-f", "", subject, tally_text(d->tally, other_op));
    if (key->kind == COST_OUTSIDE_OPS || key->kind == COST_HOST_OP) {
        buf_puts(line, key->subject_kind == A_GAP_BETWEEN_OPS ? " -s start" : " -s self");
        return " calls";
    }
    if (key->subject_kind == A_KERNEL && !d->usual.ledger->is_table)
        buf_puts(line, key->kind == COST_HOT_OP ? " -c +p50,p99" : " --by op,launcher -c +exposed");
    else
        buf_printf(line, " --by %s", telling_keys(d, finding));
    return "";
}

/* The recording that is explained, if it is one of several and has a file to itself. */
static void add_inputs(struct buf *line, const struct diagnosis *d, const struct finding *finding) {
    const struct choices *choices = &d->settings->choices;
    const char *own = d->usual.origin->path;
    if (d->recordings > 1 && !finding->is_about_all_inputs && access(own, R_OK) == 0)
        add_input_word(line, own);
    else
        vec_each (input, &choices->inputs)
            add_input_word(line, *input);
    vec_each (choice, &choices->given) {
        enum option_id option = choice->option;
        bool is_for_reading = option == OPT_CONFIG || option == OPT_RUN_MARKER ||
                              option == OPT_SAMPLE_TIME || option == OPT_COMPILE_LOG ||
                              option == OPT_INPUT_FORMAT;
        if (is_for_reading && !choice->is_default) {
            buf_printf(line, " --%s ", cli_options[option].name);
            add_shell_word(line, choice->text);
        }
    }
}

const char *finding_command(struct diagnosis *d, const struct finding *finding) {
    struct buf options = {0}, line = {0};
    const char *command = finding->command;
    if (command)
        buf_puts(&options, finding->options);
    else
        command = add_evidence(&options, d, finding);
    buf_printf(&line, "opstat%s", command);
    add_inputs(&line, d, finding);
    buf_add(&line, buf_str(&options));
    vec_free(&options);
    return keep(d, &line);
}
