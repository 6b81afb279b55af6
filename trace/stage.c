#include "trace/stage.h"

const char *stage_name(enum stage stage) {
    static const char *const names[STAGE_COUNT] = {[STAGE_IDLE] = "idle",
                                                   [STAGE_PREFILL] = "prefill",
                                                   [STAGE_DECODE] = "decode",
                                                   [STAGE_MIXED] = "mixed"};
    return names[stage];
}

static enum stage stage_of_requests(struct str prefilling, struct str decoding) {
    if (prefilling.len == 0 || decoding.len == 0)
        return STAGE_UNSTATED;
    if (str_is(prefilling, "0"))
        return str_is(decoding, "0") ? STAGE_IDLE : STAGE_DECODE;
    return str_is(decoding, "0") ? STAGE_PREFILL : STAGE_MIXED;
}

static struct str digits_after(struct str text, const char *word) {
    const char *at = str_find(text, word);
    text = at ? str_range(at + strlen(word), str_end(text)) : STR_NULL;
    return str_take_digits(&text);
}

static struct str digits_before(struct str text, const char *word) {
    const char *at = str_find(text, word);
    text = at ? str_range(text.at, at) : STR_NULL;
    return str_take_last_digits(&text);
}

static enum stage stage_of_mode(struct str mode) {
    static const struct {
        const char *mode;
        enum stage stage;
    } modes[] = {
        {"IDLE", STAGE_IDLE},      {"idle", STAGE_IDLE},       {"DECODE", STAGE_DECODE},
        {"decode", STAGE_DECODE},  {"VERIFY", STAGE_DECODE},   {"TARGET_VERIFY", STAGE_DECODE},
        {"EXTEND", STAGE_PREFILL}, {"prefill", STAGE_PREFILL}, {"SPLIT_PREFILL", STAGE_PREFILL},
        {"MIXED", STAGE_MIXED},    {"mixed", STAGE_MIXED}};
    for (size_t i = 0; i < ARRAY_LEN(modes); i++)
        if (str_is(mode, modes[i].mode))
            return modes[i].stage;
    return STAGE_UNSTATED;
}

static enum stage stage_of(struct str name) {
    if (str_strip_prefix(&name, "step[")) { /* SGLang */
        struct str inside = str_split(&name, ']');
        return stage_of_mode(str_take_word(&inside));
    }
    if (str_starts(name, "[Executor] _forward_step")) /* TensorRT-LLM */
        return stage_of_requests(digits_before(name, " ctx reqs"),
                                 digits_before(name, " gen reqs"));
    if (!str_starts(name, "execute_")) /* vLLM */
        return NO_SERVING_STEP;
    if (digits_after(name, "_context_").len > 0)
        return stage_of_requests(digits_after(name, "_context_"),
                                 digits_after(name, "_generation_"));
    return digits_after(name, "execute_new_").len > 0 ? STAGE_UNSTATED : NO_SERVING_STEP;
}

void trace_label_stages(struct trace *trace) {
    vec_each (site, &trace->sites)
        if (site->scope == SCOPE_HOST)
            site->stage = stage_of(trace_text(trace, site->name));
}
