#include "trace/device.h"

#include <ctype.h>
#include <strings.h>

enum { ACRONYM_LEN = 3, MAX_NAMES_SHOWN = 3 };

static const char *const acronyms[] = {"GPU", "TPU", "NPU"};

static void set_device(struct trace *trace, struct site *site, const char *prefix,
                       struct str number) {
    struct buf device = {0};
    buf_puts(&device, prefix);
    buf_add(&device, number);
    site_set(trace, site, KEY_DEVICE, buf_str(&device));
    vec_free(&device);
}

/* The digits after the acronym that `text` starts with, in any case. */
static struct str number_after(struct str text, const char *acronym) {
    if (text.len <= ACRONYM_LEN || strncasecmp(text.at, acronym, ACRONYM_LEN) != 0)
        return STR_NULL;
    text = str_drop(text, ACRONYM_LEN);
    while (text.len > 0 && !isalnum((unsigned char)text.at[0]))
        text = str_drop(text, 1);
    return str_take_digits(&text);
}

bool site_take_named_device(struct trace *trace, struct site *site) {
    /* From the end, since a host's name may stand in front. */
    struct str name = trace_text(trace, site->process_name);
    for (size_t at = name.len; at-- > 0;)
        for (size_t i = 0; i < ARRAY_LEN(acronyms); i++) {
            struct str number = number_after(str_drop(name, at), acronyms[i]);
            if (number.len == 0)
                continue;
            set_device(trace, site, strcmp(acronyms[i], "TPU") == 0 ? "tpu/" : "gpu/", number);
            return true;
        }
    return false;
}

void site_number_device(struct trace *trace, struct site *site, struct str number) {
    if (!number.at) {
        number = trace_text(trace, site->process);
        str_strip_prefix(&number, site->job != 0 ? trace_text(trace, site->job).at : "");
    }
    if (str_is(number, "-1")) /* ONNX Runtime does not say which */
        site_set(trace, site, KEY_DEVICE, str_of("gpu"));
    else if (number.at)
        set_device(trace, site, "gpu/", number);
}

/* Whether the acronym stands there as such, and not in a word like OUTPUT. */
static bool holds_acronym(struct str name, const char *acronym) {
    for (const char *at; (at = str_find(name, acronym));) {
        name = str_range(at + ACRONYM_LEN, str_end(name));
        if (!str_starts(name, "T"))
            return true;
    }
    return false;
}

static bool suggests_device(struct str name) {
    if (str_is(name, "GPU Process")) /* Chromium's, whose spans are the CPU's work */
        return false;
    for (size_t i = 0; i < ARRAY_LEN(acronyms); i++)
        if (holds_acronym(name, acronyms[i]))
            return true;
    return false;
}

static void note_processes(struct trace *trace, const struct interner *names) {
    struct buf list = {0}, notice = {0};
    for (uint32_t id = 1; id <= MIN(intern_count(names), MAX_NAMES_SHOWN); id++)
        buf_list(&list, interned(names, id));
    if (intern_count(names) > MAX_NAMES_SHOWN)
        buf_puts(&list, ", ...");
    buf_printf(&notice,
               "Counted as host: %s. To make a process a device, add `labels` to a --config file.",
               buf_cstr(&list));
    origin_note(trace->origins.at, FACT_NOTICE, "unknown devices", buf_str(&notice));
    vec_free(&list);
    vec_free(&notice);
}

void trace_note_unknown_devices(struct trace *trace) {
    struct interner names = {0};
    bool has_device = false;
    vec_each (site, &trace->sites) {
        if (!site_has_spans(site))
            continue;
        has_device |= site->scope == SCOPE_DEVICE;
        struct str name = trace_text(trace, site->process_name);
        if (site->scope == SCOPE_HOST && !site->is_placed && suggests_device(name))
            intern(&names, name);
    }
    if (!has_device && intern_count(&names) > 0)
        note_processes(trace, &names);
    intern_free(&names);
}
