#include "parser/chrome/batch.h"

#include <assert.h>

/* Each thread keeps its own copy of the texts that it meets, so this many and no more. */
enum { MAX_REMEMBERED = 1 << 13 };

/* A hash of the two bytes before the closing quote of a key. */
static inline uint8_t ending(char last_but_one, char last) {
    return (uint8_t)((uint8_t)last_but_one * 11 + (uint8_t)last);
}

struct wanted_arg *plan_arg(struct scan_plan *plan, const char *name) {
    for (size_t i = 0; i < plan->arg_count; i++)
        if (str_is(plan->args[i].name, name))
            return &plan->args[i];
    assert(plan->arg_count < MAX_WANTED_ARGS);
    size_t len = strlen(name);
    plan->args_by_ending[ending(len > 1 ? name[len - 2] : '"', name[len - 1])] |=
        UINT32_C(1) << plan->arg_count;
    plan->args[plan->arg_count].name = str_of(name);
    return &plan->args[plan->arg_count++];
}

static inline struct str unquoted(struct str value) {
    return value.len >= 2 && value.at[0] == '"' ? (struct str){value.at + 1, value.len - 2} : value;
}

/* A packed string is the phase, then for each text: its index, its length, and its bytes. */
static inline void pack(struct buf *out, size_t index, struct str text) {
    enum { STRIDE = 32 }; /* copying a fixed size is quicker, and the input is padded */
    vec_reserve(out, 1 + sizeof(uint32_t) + text.len + STRIDE);
    char *to = out->at + out->len;
    uint32_t len = (uint32_t)text.len;
    *to++ = (char)index;
    memcpy(to, &len, sizeof len);
    to += sizeof len;
    for (size_t done = 0; done < len; done += STRIDE)
        memcpy(to + done, text.at + done, STRIDE);
    out->len = (size_t)(to + len - out->at);
}

char batch_unpack(struct str packed, struct str texts[static MAX_TEXTS]) {
    memset(texts, 0, MAX_TEXTS * sizeof *texts);
    for (const char *at = packed.at + 1; at < str_end(packed);) {
        uint32_t len;
        memcpy(&len, at + 1, sizeof len);
        texts[(size_t)*at] = (struct str){at + 1 + sizeof len, len};
        at += 1 + sizeof len + len;
    }
    return packed.at[0];
}

static inline void pack_field(struct batch *batch, enum text text, enum field field) {
    if (event_has(&batch->event, field))
        pack(&batch->scratch, text, batch->event.value[field]);
}

static void pack_trimmed_name(struct batch *batch, const struct scan_plan *plan) {
    struct str name = batch->event.value[FIELD_NAME];
    if (name.at[0] == '"')
        name.len = plan->trim_name(unquoted(name)).len + 2;
    pack(&batch->scratch, TEXT_NAME, name);
    vec_last(&batch->scratch) = str_end(batch->event.value[FIELD_NAME])[-1];
}

/* One to a line. */
static void pack_arg_names(struct batch *batch) {
    const struct raw_event *event = &batch->event;
    struct buf names = {0};
    buf_putc(&names, '"');
    for (size_t i = 0; i < event->arg_colons.len; i++) {
        buf_add(&names, json_member_key(event->value[FIELD_ARGS], &event->arg_colons, i));
        buf_putc(&names, '\n');
    }
    buf_putc(&names, '"');
    size_t len = names.len;
    buf_repeat(&names, '\0', 32);
    pack(&batch->scratch, TEXT_ARG_NAMES, (struct str){names.at, len});
    vec_free(&names);
}

static void take_arg(struct batch *batch, const struct scan_plan *plan, size_t member,
                     uint32_t candidates, struct record *record) {
    const struct raw_event *event = &batch->event;
    struct str args = event->value[FIELD_ARGS];
    struct str key = json_member_key(args, &event->arg_colons, member);
    for (; candidates != 0; candidates &= candidates - 1) {
        size_t index = (size_t)__builtin_ctz(candidates);
        const struct wanted_arg *arg = &plan->args[index];
        if (!str_equal(key, arg->name))
            continue;
        struct str value = json_member_value(args, &event->arg_colons, member);
        if (arg->is_text || (arg->is_title && batch->scratch.at[0] == 'M'))
            pack(&batch->scratch, TEXT_FIRST_ARG + index, value);
        if (arg->is_link)
            record->has_link = decimal_read(unquoted(value), 0, &record->link);
    }
}

static inline void take_args(struct batch *batch, const struct scan_plan *plan,
                             struct record *record) {
    const json_colons *colons = &batch->event.arg_colons;
    for (size_t i = 0; i < colons->len; i++) {
        const char *quote = colons->at[i] - 1;
        while (*quote != '"' && is_blank(*quote))
            quote--;
        uint32_t candidates = plan->args_by_ending[ending(quote[-2], quote[-1])];
        if (candidates != 0)
            take_arg(batch, plan, i, candidates, record);
    }
    if (plan->arg_names && colons->len > 0)
        pack_arg_names(batch);
}

static const char *read_start(const struct raw_event *event, enum scale scale, int64_t *out) {
    if (!event_has(event, FIELD_TS))
        return "it has no \"ts\"";
    switch (decimal_parse(unquoted(event->value[FIELD_TS]), (int)scale, out)) {
    case DECIMAL_OK: return NULL;
    case DECIMAL_TOO_LARGE: return "its \"ts\" is too large for microseconds; the unit looks wrong";
    default: return "its \"ts\" is not a number";
    }
}

static const char *read_duration(const struct raw_event *event, enum scale scale, int64_t *out) {
    if (!event_has(event, FIELD_DUR))
        return "it has no \"dur\"";
    switch (decimal_parse(unquoted(event->value[FIELD_DUR]), (int)scale, out)) {
    case DECIMAL_OK: return *out >= 0 ? NULL : "its \"dur\" is negative";
    case DECIMAL_TOO_LARGE: return "its \"dur\" is too large; the unit looks wrong";
    default: return "its \"dur\" is not a number";
    }
}

/* b and e pair within a category, S and F within a name; "id2": {"local": ...} within a process. */
static const char *read_async_id(const struct raw_event *event, bool by_name, int64_t *out) {
    struct str id = event_field(event, FIELD_ID), process = STR_NULL;
    if (!id.at && event_has(event, FIELD_ID2)) {
        struct str member = event->value[FIELD_ID2];
        if (str_find(str_split(&member, ':'), "\"local\""))
            process = event_has(event, FIELD_PID) ? event->value[FIELD_PID] : str_of("0");
        if (str_strip_suffix(&member, "}"))
            id = str_trim(member);
    }
    if (!id.at)
        return "it is async but has no \"id\"";
    struct str parts[] = {id, process, event_field(event, FIELD_SCOPE),
                          event_field(event, by_name ? FIELD_NAME : FIELD_CAT)};
    uint64_t hash = by_name;
    for (size_t i = 0; i < ARRAY_LEN(parts); i++)
        hash = hash_bytes(unquoted(parts[i]), hash + 1);
    *out = (int64_t)hash;
    return NULL;
}

static const char *read_times(const struct raw_event *event, char phase, enum scale scale,
                              struct record *record) {
    const char *fault = phase == 'M' ? NULL : read_start(event, scale, &record->start);
    if (fault || phase == 'M' || phase == 'B' || phase == 'E')
        return fault;
    if (phase == 'X')
        return read_duration(event, scale, &record->duration);
    return read_async_id(event, phase == 'S' || phase == 'F', &record->duration);
}

static inline bool gives_record(char phase) {
    return phase == 'X' || phase == 'B' || phase == 'E' || phase == 'b' || phase == 'e' ||
           phase == 'S' || phase == 'F' || phase == 'M';
}

const char *batch_add(struct batch *batch, const struct scan_plan *plan, uint64_t place) {
    const struct raw_event *event = &batch->event;
    if (!event_has(event, FIELD_PH))
        return event->found == 0 ? NULL : "it has no \"ph\""; /* {} closes JAX's array */
    struct str ph = unquoted(event->value[FIELD_PH]);
    char phase = ph.len == 1 && ph.at[0] > ' ' && ph.at[0] <= '~' ? ph.at[0] : '?';
    if (!gives_record(phase)) {
        batch->other_phases[(size_t)phase]++;
        return NULL;
    }
    struct record record = {.place = place};
    const char *fault = read_times(event, phase, plan->scale, &record);
    if (fault)
        return fault;

    batch->scratch.len = 0;
    vec_push(&batch->scratch, phase);
    pack_field(batch, TEXT_PID, FIELD_PID);
    pack_field(batch, TEXT_TID, FIELD_TID);
    pack_field(batch, TEXT_CAT, FIELD_CAT);
    if (plan->trim_name && phase == 'X' && event_has(event, FIELD_NAME))
        pack_trimmed_name(batch, plan);
    else
        pack_field(batch, TEXT_NAME, FIELD_NAME);
    take_args(batch, plan, &record);
    record.packed = intern(&batch->packed, buf_str(&batch->scratch));
    vec_push(&batch->records, record);
    return NULL;
}

void batch_clear(struct batch *batch) {
    batch->records.len = 0;
    memset(batch->other_phases, 0, sizeof batch->other_phases);
    if (intern_count(&batch->packed) > MAX_REMEMBERED) {
        intern_free(&batch->packed);
        batch->resolved.len = 0;
    }
}

void batch_free(struct batch *batch) {
    vec_free(&batch->records);
    intern_free(&batch->packed);
    vec_free(&batch->resolved);
    vec_free(&batch->event.arg_colons);
    vec_free(&batch->scratch);
}
