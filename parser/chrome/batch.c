#include "parser/chrome/batch.h"

#include "base/word.h"

/* Each thread keeps its own copy of the texts that it meets, so this many and no more. */
enum { MAX_REMEMBERED = 1 << 13 };

enum { ENDING_LENGTH = sizeof(uint32_t) };

/* A hash of the bytes before the closing quote of a key. Fewer would not tell apart the many keys
 * that end in " id". */
static inline size_t ending_before(const char *quote) {
    uint32_t bytes;
    memcpy(&bytes, quote - ENDING_LENGTH, sizeof bytes);
    return bytes * GOLDEN_32 >> (32 - ENDING_BITS);
}

size_t plan_arg(struct scan_plan *plan, const char *name, enum arg_use use) {
    size_t index = 0, len = strlen(name);
    while (index < plan->arg_count && !str_is(plan->args[index], name))
        index++;
    assert(index < MAX_WANTED_ARGS);
    plan->arg_count = MAX(plan->arg_count, index + 1);
    plan->args[index] = str_of(name);
    plan->args_by_use[use] |= BIT(index);
    if (len >= ENDING_LENGTH)
        plan->args_by_ending[ending_before(name + len)] |= BIT(index);
    else /* what comes before the key could be anything */
        for (size_t i = 0; i < ARRAY_LEN(plan->args_by_ending); i++)
            plan->args_by_ending[i] |= BIT(index);
    return index;
}

void plan_number(struct scan_plan *plan, const struct number_arg *arg) {
    plan->numbers[plan_arg(plan, arg->name, ARG_NUMBER)] = arg;
}

static inline struct str unquoted(struct str value) {
    return value.len >= 2 && value.at[0] == '"' ? (struct str){value.at + 1, value.len - 2} : value;
}

enum { TEXT_HEADER = 1 + sizeof(uint32_t) };

/* A packed string is the phase, then for each text: its index, its length, and its bytes. */
static ALWAYS_INLINE char *pack_at(char *to, size_t index, struct str text) {
    uint32_t len = (uint32_t)text.len;
    *to = (char)index;
    memcpy(to + 1, &len, sizeof len);
    memcpy(to + TEXT_HEADER, text.at, len);
    return to + TEXT_HEADER + len;
}

static void pack(struct buf *out, size_t index, struct str text) {
    vec_reserve(out, TEXT_HEADER + text.len);
    out->len = (size_t)(pack_at(out->at + out->len, index, text) - out->at);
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
    size_t room = 1 + 4 * TEXT_HEADER + value[FIELD_PID].len + value[FIELD_TID].len +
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
    const struct raw_event *event = &batch->event;
    struct buf names = {0};
    buf_putc(&names, '"');
    struct json_members members = json_members_of(event->value[FIELD_ARGS], &event->arg_colons);
    for (const char *colon; (colon = json_next_member(&members));) {
        buf_add(&names, json_member_key(members.object, colon));
        buf_putc(&names, '\n');
    }
    buf_putc(&names, '"');
    size_t len = names.len;
    pack(&batch->scratch, TEXT_ARG_NAMES, (struct str){names.at, len});
    vec_free(&names);
}

/* Whether the key that ends at `quote` is `name`. */
static bool key_is(struct str name, struct str args, const char *quote) {
    if ((size_t)(quote - args.at) < name.len + 2)
        return false;
    const char *key = quote - name.len;
    return key[-1] == '"' && memcmp(key, name.at, name.len) == 0;
}

static void take_number(struct batch *batch, const struct number_arg *arg, struct str value) {
    int64_t number;
    if (decimal_parse_padded(arg->find_digits ? arg->find_digits(value) : value, SCALE_NS,
                             &number) == DECIMAL_OK)
        vec_push(&batch->numbers, (struct record_number){arg->number, number});
}

static void take_arg(struct batch *batch, const struct scan_plan *plan, unsigned index,
                     struct str value) {
    const bit_set *uses = plan->args_by_use;
    if (set_has(uses[ARG_NUMBER], index))
        take_number(batch, plan->numbers[index], unquoted(value));
    if (set_has(uses[ARG_TEXT] | uses[ARG_TITLE], index))
        pack(&batch->scratch, TEXT_FIRST_ARG + index, value);
    else if (set_has(uses[ARG_MARK], index))
        pack(&batch->scratch, TEXT_FIRST_ARG + index, (struct str){value.at, 0});
}

/* The slow way, for args whose keys may be spelled with escapes. */
static void take_escaped_args(struct batch *batch, const struct scan_plan *plan, bit_set in_use,
                              struct json_members members) {
    for (const char *colon; (colon = json_next_member(&members));) {
        struct str key = json_member_key(members.object, colon);
        if (!key.at)
            continue;
        key = json_text(&batch->decoded, (struct str){key.at - 1, key.len + 2});
        for (bit_set candidates = in_use; candidates != 0;) {
            unsigned index = set_take(&candidates);
            if (str_equal(key, plan->args[index]))
                take_arg(batch, plan, index, json_member_value(members, colon));
        }
    }
}

static inline void take_plain_args(struct batch *batch, const struct scan_plan *plan,
                                   bit_set in_use, struct json_members members) {
    for (const char *colon; (colon = json_next_member(&members));) {
        const char *quote = colon - 1;
        while ((unsigned char)*quote <= ' ') /* the brace stops it, and "args" is before that */
            quote--;
        bit_set candidates = plan->args_by_ending[ending_before(quote)] & in_use;
        while (candidates != 0) {
            unsigned index = set_take(&candidates);
            if (key_is(plan->args[index], members.object, quote))
                take_arg(batch, plan, index, json_member_value(members, colon));
        }
    }
}

static inline void take_args(struct batch *batch, const struct scan_plan *plan) {
    const json_colons *colons = &batch->event.arg_colons;
    const bit_set *uses = plan->args_by_use;
    bit_set in_use = batch->scratch.at[0] == 'M'
                         ? uses[ARG_TITLE]
                         : uses[ARG_TEXT] | uses[ARG_MARK] | uses[ARG_NUMBER];
    struct json_members members = json_members_of(batch->event.value[FIELD_ARGS], colons);
    if (batch->event.args_have_escapes)
        take_escaped_args(batch, plan, in_use, members);
    else
        take_plain_args(batch, plan, in_use, members);
    if (plan->arg_names)
        pack_arg_names(batch);
}

static const char *read_start(const struct raw_event *event, enum scale scale, int64_t *out) {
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
    pack(&batch->scratch, TEXT_NAME, buf_str(&batch->decoded));
    read.allocation.site = intern(&batch->packed, buf_str(&batch->scratch));
    vec_push(&batch->memory_events, read);
    return NULL;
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
    if (event->arg_colons.len > 0)
        take_args(batch, plan);
    record->number_count = (uint32_t)(batch->numbers.len - numbers_before);
    record->packed = intern(&batch->packed, buf_str(&batch->scratch));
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
    vec_free(&batch->event.arg_colons);
    vec_free(&batch->scratch);
    vec_free(&batch->decoded);
}
