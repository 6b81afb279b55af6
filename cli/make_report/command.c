/* opstat make-report: the command line of onnx-mlir's make-report.py, with its habits. */
#include "cli/make_report/command.h"

#include <getopt.h>
#include <math.h>
#include <unistd.h>

#include "base/utf8.h"
#include "cli/make_report/text.h"
#include "cli/options/settings.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "formats/terminal.h"
#include "inputs/threads.h"

enum { SUPPORTED = 256, REPORTING, SORT };

const struct mr_flag mr_flags[] = {
    {'r', "runtime", "FILE", "the log that gives the times"},
    {'c', "compile", "FILE", "the log whose lines are counted (that of -r)"},
    {'s', "stats", "perf|sig|simd|par", "the lines to count (simd with -c, else perf)"},
    {'l', "level", "0|1|2|3", "how much detail to give under each op (0)"},
    {'f', "focus", "REGEX", "keep the ops that match; lifts level 0 to 1"},
    {SUPPORTED, "supported", NULL, "leave out what the compiler calls unsupported"},
    {'m', "min", "PERCENT", "hide the ops under this share"},
    {'w', "warmup", "N", "leave out the first N runs"},
    {REPORTING, "reporting", "quartile|all|sum", "how runs are combined (quartile)"},
    {'u', "unit", "s|ms|us", "the unit of times (s)"},
    {SORT, "sort", "name|num|time", "the order of rows (time with -r, else name)"},
    {'p', "plot", "NAME", "also draw a bar chart, as NAME.jpg"},
    {'v', "verbose", NULL, "name the lines that have no time"},
    {'h', "help", NULL, "show this"},
    {0},
};

struct invocation {
    struct mr_settings settings;
    bool kind_given, sort_given, wants_help;
    const char *plot;
    struct buf out;
    struct error err;
};

static void add_usage(struct buf *out) {
    buf_puts(out, "Usage: opstat make-report [FLAG]...\n"
                  "Reports on onnx-mlir's logs as its make-report.py does.\n\n");
    for (const struct mr_flag *flag = mr_flags; flag->name; flag++) {
        size_t start = out->len;
        buf_printf(out, mr_flag_has_letter(flag) ? "  -%c, " : "      ", flag->code);
        buf_printf(out, "--%s %s", flag->name, flag->value ? flag->value : "");
        buf_printf(out, "%*s%s\n", (int)(start + 35 - out->len), "", flag->help);
    }
    buf_puts(out, "\nExample:\n  opstat make-report -r run.log -s sig -f Const -l 2\n");
}

/* A value only has to start with its keyword. Returns the index of that in `keywords`. */
static int keyword(struct invocation *in, const char *const *keywords, const char *what) {
    for (int i = 0; keywords[i]; i++)
        if (str_starts(str_trim(str_of(optarg)), keywords[i]))
            return i;
    error_set(&in->err, "'%s' is not a known %s", optarg, what);
    return 0;
}

static size_t whole_number(struct invocation *in, int64_t most, const char *what) {
    int64_t number = 0;
    if (!decimal_count(str_trim(str_of(optarg)), &number) || number > most)
        error_set(&in->err, "'%s' is not %s", optarg, what);
    return failed(&in->err) ? 0 : (size_t)number;
}

static void take_flag(struct invocation *in, int code) {
    static const char *const kinds[] = {"perf", "simd", "si", "par", NULL};
    static const enum onnx_kind kind_of[] = {ONNX_PERF, ONNX_SIMD, ONNX_SIG, ONNX_PAR};
    static const char *const units[] = {"s", "ms", "us", NULL};
    static const enum scale unit_of[] = {SCALE_S, SCALE_MS, SCALE_US};
    static const char *const modes[] = {"quartile", "all", "sum", NULL};
    static const char *const orders[] = {"name", "num", "time", NULL};
    struct mr_settings *s = &in->settings;
    switch (code) {
    case 'r': s->runtime_path = optarg; break;
    case 'c': s->compile_path = optarg; break;
    case 's':
        s->kind = kind_of[keyword(in, kinds, "kind of statistics")];
        in->kind_given = true;
        break;
    case 'l': s->level = (int)whole_number(in, 3, "a level from 0 to 3"); break;
    case 'f':
        regex_free(s->focus);
        s->focus = regex_compile(optarg, &in->err);
        s->level = MAX(s->level, 1);
        break;
    case SUPPORTED: s->supported_only = true; break;
    case 'm': parse_real(optarg, -INFINITY, INFINITY, &s->min_percent, &in->err); break;
    case 'w': s->warmup = whole_number(in, UINT32_MAX, "a number of runs"); break;
    case REPORTING: s->reporting = (enum mr_reporting)keyword(in, modes, "way of reporting"); break;
    case 'u': s->unit = unit_of[keyword(in, units, "unit")]; break;
    case SORT:
        s->sort = (enum mr_sort)keyword(in, orders, "order");
        in->sort_given = true;
        break;
    case 'p': in->plot = optarg; break;
    case 'v': s->verbose = true; break;
    default: in->wants_help = true;
    }
}

static bool parse_flags(struct invocation *in, int argc, char **argv) {
    struct option names[ARRAY_LEN(mr_flags)] = {{0}};
    struct buf letters = {0};
    buf_puts(&letters, "+:"); /* the first other word ends the flags */
    for (const struct mr_flag *flag = mr_flags; flag->name; flag++) {
        names[flag - mr_flags] = (struct option){flag->name, flag->value != NULL, NULL, flag->code};
        if (mr_flag_has_letter(flag))
            buf_printf(&letters, "%c%s", flag->code, flag->value ? ":" : "");
    }
    for (int code, word = optind;
         !failed(&in->err) &&
         (code = getopt_long(argc, argv, buf_cstr(&letters), names, NULL)) != -1;
         word = optind) {
        if (code == '?' || code == ':')
            error_set(&in->err,
                      code == '?' ? "unknown or ambiguous flag in '%s'" : "%s needs a value",
                      argv[word]);
        else
            take_flag(in, code);
    }
    vec_free(&letters);

    struct mr_settings *s = &in->settings;
    if (!in->kind_given)
        s->kind = s->compile_path ? ONNX_SIMD : ONNX_PERF;
    if (!in->sort_given)
        s->sort = s->runtime_path ? MR_BY_TIME : MR_BY_NAME;
    if (!s->compile_path && s->kind != ONNX_PERF)
        s->compile_path = s->runtime_path;
    return !failed(&in->err);
}

static bool save_plot(struct invocation *in, const struct mr_report *report) {
    struct buf jpeg = {0}, path = {0};
    buf_printf(&path, "%s.jpg", in->plot);
    if (!mr_plot(&jpeg, report, &in->settings))
        buf_puts(&in->out, "\n> No info to plot, skip\n");
    else if (output_check_distinct(buf_cstr(&path), in->settings.runtime_path, &in->err) &&
             output_check_distinct(path.at, in->settings.compile_path, &in->err) &&
             output_save(path.at, buf_str(&jpeg), &in->err))
        buf_printf(&in->out, "\n> output plot printed in \"%s\"\n", path.at);
    vec_free(&jpeg);
    vec_free(&path);
    return !failed(&in->err);
}

static bool make_report(struct invocation *in, struct buf *messages) {
    struct mr_settings *s = &in->settings;
    mr_write_opening(&in->out, s);
    if (!s->runtime_path && !s->compile_path)
        return error_set(&in->err, "no input; give a log with -r or -c");
    struct progress progress = {0};
    struct mr_report report = {0};
    s->tuning.threads = threads_within_limits(usual_threads());
    s->tuning.progress = &progress.done;
    progress_start(&progress);
    bool ok = mr_build(&report, s, &in->err);
    progress_stop(&progress);
    s->tuning.progress = NULL;
    if (ok) {
        mr_write(&in->out, &report, s);
        write_warnings(messages, &report.warnings);
    }
    ok = ok && (!in->plot || save_plot(in, &report));
    mr_free(&report);
    return ok;
}

/* Scripts get the log's own bytes, as far as they are UTF-8; a terminal gets no controls. */
static bool print_safely(struct str text, struct error *err) {
    struct buf safe = {0};
    void (*add)(struct buf *, struct str) =
        isatty(STDOUT_FILENO) ? utf8_add_printable : utf8_add_valid;
    while (text.len > 0) {
        add(&safe, str_split(&text, '\n'));
        buf_putc(&safe, '\n');
    }
    bool ok = output_print(buf_str(&safe), err);
    vec_free(&safe);
    return ok;
}

static int make_report_main(int argc, char **argv) {
    struct invocation in = {.settings.unit = SCALE_S};
    struct buf messages = {0};
    bool parsed = parse_flags(&in, argc, argv);
    bool ok = parsed && (in.wants_help || make_report(&in, &messages));
    /* The script has its errors on standard output. */
    if (!ok)
        buf_printf(&in.out, "Error: %s\n", in.err.text);
    if (!parsed || in.wants_help || (!in.settings.runtime_path && !in.settings.compile_path))
        add_usage(&in.out);
    struct error print_err = {0};
    if (!print_safely(buf_str(&in.out), &print_err))
        output_error(&print_err);
    else if (!ok && !isatty(STDOUT_FILENO))
        output_error(&in.err);
    output_message(buf_str(&messages));
    regex_free(in.settings.focus);
    vec_free(&in.out);
    vec_free(&messages);
    return ok && !failed(&print_err) ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command make_report_command = {"make-report", "FLAG...", "onnx-mlir's make-report.py",
                                            .main = make_report_main};
