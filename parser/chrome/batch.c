#include "parser/chrome/batch.h"

#include "base/word.h"

/* Each thread keeps its own copy of the texts that it meets, so this many and no more. */
enum { MAX_REMEMBERED = 1 << 13 };

static inline struct str unquoted(struct str value) {
    return value.len >= 2 && value.at[0] == '"' ? (struct str){value.at + 1, value.len - 2} : value;
}

enum { TEXT_HEADER = 1 + sizeof(uint32_t), COPY_BLOCK = 32 };

/* A packed string is the phase, then for each text: its index, its length, and its bytes.
 * This copies whole blocks, so it may read and write a block too many. With a plain memcpy(), the
 * traces of CMake and ONNX Runtime take 6% longer. */
static ALWAYS_INLINE char *pack_at(char *to, size_t index, struct str text) {
    uint32_t len = (uint32_t)text.len;
    *to = (char)index;
    memcpy(to + 1, &len, sizeof len);
    size_t done = 0;
    do {
        memcpy(to + TEXT_HEADER + done, text.at + done, COPY_BLOCK);
        done += COPY_BLOCK;
    } while (done < len);
    return to + TEXT_HEADER + len;
}

/* `text` is part of the event. */
static void pack(struct buf *out, size_t index, struct str text) {
    vec_reserve(out, TEXT_HEADER + text.len + COPY_BLOCK);
    out->len = (size_t)(pack_at(out->at + out->len, index, text) - out->at);
}

static void pack_own_text(struct buf *out, size_t index, struct buf *text) {
    vec_reserve(text, COPY_BLOCK);
    pack(out, index, buf_str(text));
}

struct str packed_text(struct str packed, enum text text) {
    struct str found = STR_NULL; /* of an arg that is written twice, the last counts */
    for (const char *at = packed.at + 1; at < str_end(packed);) {
        uint32_t len;
        memcpy(&len, at + 1, sizeof len);
        if (*at == (char)text)
            found = (struct str){at + TEXT_HEADER, len};
        at += TEXT_HEADER + len;
    }
    return found;
}

static ALWAYS_INLINE void pack_fields(struct batch *batch, char phase, unsigned found) {
    const struct str *value = batch->event.value;
    size_t room = 1 + COPY_BLOCK + 4 * TEXT_HEADER + value[FIELD_PID].len + value[FIELD_TID].len +
                  value[FIELD_CAT].len + value[FIELD_NAME].len;
    batch->scratch.len = 0;
    vec_reserve(&batch->scratch, room);
    char *to = batch->scratch.at;
    *to++ = phase;
    to = found & 1U << FIELD_PID ? pack_at(to, TEXT_PID, value[FIELD_PID]) : to;
    to = found & 1U << FIELD_TID ? pack_at(to, TEXT_TID, value[FIELD_TID]) : to;
    to = found & 1U << FIELD_CAT ? pack_at(to, TEXT_CAT, value[FIELD_CAT]) : to;
    to = found & 1U << FIELD_NAME ? pack_at(to, TEXT_NAME, value[FIELD_NAME]) : to;
    batch->scratch.len = (size_t)(to - batch->scratch.at);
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
    struct buf names = {0};
    buf_putc(&names, '"');
    for (size_t i = 0; i < batch->event.args.count; i++) {
        buf_add(&names, json_member_key(&batch->event.args, i));
        buf_putc(&names, '\n');
    }
    buf_putc(&names, '"');
    pack_own_text(&batch->scratch, TEXT_ARG_NAMES, &names);
    vec_free(&names);
}

static void take_number(struct batch *batch, const struct number_arg *arg, struct str value) {
    int64_t number;
    if (decimal_parse_padded(arg->find_digits ? arg->find_digits(value) : value, SCALE_NS,
                             &number) == DECIMAL_OK)
        vec_push(&batch->numbers, (struct record_number){arg->number, number});
}

static inline void take_args(struct batch *batch, const struct scan_plan *plan, char phase) {
    const struct raw_event *event = &batch->event;
    const bit_set *uses = plan->args_by_use;
    bool is_span = phase != 'M';
    for (size_t i = 0; i < event->wanted_count; i++) {
        unsigned arg = event->wanted[i].index;
        struct str value = event_wanted_value(event, i);
        if (is_span && set_has(uses[ARG_NUMBER], arg))
            take_number(batch, plan->numbers[arg], unquoted(value));
        if (set_has(uses[is_span ? ARG_TEXT : ARG_TITLE], arg))
            pack(&batch->scratch, TEXT_FIRST_ARG + arg, value);
        else if (is_span && set_has(uses[ARG_MARK], arg))
            pack(&batch->scratch, TEXT_FIRST_ARG + arg, (struct str){value.at, 0});
    }
    if (plan->arg_names && event->args.count > 0)
        pack_arg_names(batch);
}

static inline const char *read_start(const struct raw_event *event, enum scale scale,
                                     int64_t *out) {
    if (!event_has(event, FIELD_TS))
        return "it has no \"ts\"";
    switch (decimal_parse_padded(unquoted(event->value[FIELD_TS]), scale, out)) {
    case DECIMAL_OK: return NULL;
    case DECIMAL_TOO_LARGE: return "its \"ts\" is too large for microseconds; the unit looks wrong";
    default: return "its \"ts\" is not a number";
    }
}

static const char *read_duration(const struct raw_event *event, enum scale scale, int64_t *out) {
    if (!event_has(event, FIELD_DUR))
        return "it has no \"dur\"";
    switch (decimal_parse_padded(unquoted(event->value[FIELD_DUR]), scale, out)) {
    case DECIMAL_OK: return *out >= 0 ? NULL : "its \"dur\" is negative";
    case DECIMAL_TOO_LARGE: return "its \"dur\" is too large; the unit looks wrong";
    default: return "its \"dur\" is not a number";
    }
}

/* b and e pair within a category, S and F within a name; "id2": {"local": ...} within a process. */
static const char *read_async_id(struct batch *batch, bool by_name) {
    const struct raw_event *event = &batch->event;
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
        hash = hash_bytes(json_text(&batch->decoded, parts[i]), hash + 1);
    vec_push(&batch->numbers, (struct record_number){NUMBER_ASYNC_ID, (int64_t)hash});
    return NULL;
}

static const char *read_times(struct batch *batch, char phase, enum scale scale,
                              struct record *record) {
    if (phase == 'M')
        return NULL;
    const char *fault = read_start(&batch->event, scale, &record->start);
    if (fault)
        return fault;
    switch (phase) {
    case 'X': return read_duration(&batch->event, scale, &record->duration);
    case 'B':
    case 'E': return NULL;
    default: return read_async_id(batch, phase == 'S' || phase == 'F');
    }
}

static inline bool gives_record(char phase) {
    return phase == 'X' || phase == 'B' || phase == 'E' || phase == 'b' || phase == 'e' ||
           phase == 'S' || phase == 'F' || phase == 'M';
}

static const char *add_if_about_memory(struct batch *batch, const struct scan_plan *plan,
                                       char phase, uint64_t place) {
    const struct raw_event *event = &batch->event;
    struct memory_event read = {{.place = place}};
    if (!event_is_about_memory(event, phase, &read.allocation.kind))
        return NULL;
    if (!plan->allocations && read.allocation.kind != REQUEST_REFUSED)
        return NULL;
    batch->decoded.len = 0;
    const char *fault = read_start(event, plan->scale, &read.allocation.time);
    if (fault || (fault = memory_event_read(&read, &batch->decoded, event)))
        return fault;
    pack_fields(batch, MEMORY_PHASE, event->found & (1U << FIELD_PID | 1U << FIELD_TID));
    pack_own_text(&batch->scratch, TEXT_NAME, &batch->decoded);
    read.allocation.site = intern(&batch->packed, buf_str(&batch->scratch));
    vec_push(&batch->memory_events, read);
    return NULL;
}

/* The last event of the same stencil usually had the same texts. That guess saves the traces of
 * PyTorch and CMake 4 to 8%. */
static inline uint32_t intern_packed(struct batch *batch) {
    uint32_t *last = batch->event.note;
    struct str packed = buf_str(&batch->scratch);
    if (!last)
        return intern(&batch->packed, packed);
    if (*last > intern_count(&batch->packed) || !str_equal(interned(&batch->packed, *last), packed))
        *last = intern(&batch->packed, packed);
    return *last;
}

const char *batch_add(struct batch *batch, const struct scan_plan *plan, uint64_t place) {
    const struct raw_event *event = &batch->event;
    if (!event_has(event, FIELD_PH))
        return event->found == 0 ? NULL : "it has no \"ph\""; /* {} closes JAX's array */
    struct str ph = unquoted(event->value[FIELD_PH]);
    if (ph.len > 1)
        ph = json_text(&batch->decoded, event->value[FIELD_PH]);
    char phase = ph.len == 1 && ph.at[0] > ' ' && ph.at[0] <= '~' ? ph.at[0] : '?';
    if (!gives_record(phase)) {
        const char *fault = add_if_about_memory(batch, plan, phase, place);
        batch->other_phases[(size_t)phase] += !fault;
        return fault;
    }
    vec_reserve(&batch->records, 1);
    struct record *record = &batch->records.at[batch->records.len];
    *record = (struct record){.place = place};
    size_t numbers_before = batch->numbers.len;
    const char *fault = read_times(batch, phase, plan->scale, record);
    if (fault)
        return fault;

    bool trims = plan->trim_name && phase == 'X' && event_has(event, FIELD_NAME);
    pack_fields(batch, phase, event->found & ~(trims ? 1U << FIELD_NAME : 0));
    if (trims)
        pack_trimmed_name(batch, plan);
    take_args(batch, plan, phase);
    record->number_count = (uint32_t)(batch->numbers.len - numbers_before);
    record->packed = intern_packed(batch);
    batch->records.len++;
    return NULL;
}

void batch_clear(struct batch *batch) {
    batch->records.len = batch->numbers.len = batch->memory_events.len = 0;
    memset(batch->other_phases, 0, sizeof batch->other_phases);
    if (intern_count(&batch->packed) > MAX_REMEMBERED) {

        intern_free(&batch->packed);
        batch->resolved.len = 0;
    }
}

void batch_free(struct batch *batch) {
    vec_free(&batch->records);
    vec_free(&batch->numbers);
    vec_free(&batch->memory_events);
    intern_free(&batch->packed);
    vec_free(&batch->resolved);
    event_free(&batch->event);
    stencils_free(&batch->stencils);
    vec_free(&batch->scratch);
    vec_free(&batch->decoded);
}
