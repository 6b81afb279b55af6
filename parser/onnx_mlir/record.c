#include "parser/onnx_mlir/record.h"

#include "base/decimal.h"
#include "trace/signature.h"

enum { DECIMALS = 6 }; /* of every time that the runtime prints */

#define MARKER(text) \
    { text, sizeof(text) - 1 }

static const struct marker {
    struct str text;
    enum onnx_kind kind;
    bool message_last;
} markers[] = {
    {MARKER("==PERF-REPORT=="), ONNX_PERF},
    {MARKER("==SIG-REPORT=="), ONNX_SIG},
    {MARKER("==MEM-REPORT=="), ONNX_MEM},
    {MARKER("==START-REPORT=="), ONNX_START},
    {MARKER("==COMPILE-INFO-REPORT=="), ONNX_INFO},
    {MARKER("==SIMD-REPORT=="), ONNX_SIMD},
    {MARKER("==PAR-REPORT=="), ONNX_PAR},
    {MARKER("==NNPA-UNSUPPORTEDOPS-REPORT=="), ONNX_NNPA},
    {MARKER("==ONNX-SIMD-REPORT=="), ONNX_SIMD, true},
};

static inline const struct marker *marker_at(struct str text) {
    for (const struct marker *m = markers; m < markers + ARRAY_LEN(markers); m++)
        if (text.len >= m->text.len && text.at[2] == m->text.at[2] &&
            memcmp(text.at, m->text.at, m->text.len) == 0)
            return m;
    return NULL;
}

/* Advances `*text` to the first marker, if there is one. */
static inline const struct marker *find_marker(struct str *text) {
    const char *end = str_end(*text);
    for (const char *at = text->at; at < end; at++) {
        if (*at != '=' && !(at = memchr(at, '=', (size_t)(end - at))))
            break;
        const struct marker *marker = marker_at(str_range(at, end));
        if (marker) {
            *text = str_range(at, end);
            return marker;
        }
    }
    return NULL;
}

struct str onnx_op_of(struct str node) {
    return str_split(&node, ',');
}

struct str onnx_name_of(struct str node) {
    str_split(&node, ',');
    return node.at ? str_drop(node, 1) : node;
}

static struct str join(struct arena *arena, struct str first, struct str second) {
    char *text = arena_alloc(arena, first.len + 2 + second.len);
    memcpy(text, first.at, first.len);
    text[first.len] = ',';
    text[first.len + 1] = ' ';
    memcpy(text + first.len + 2, second.at, second.len);
    return (struct str){text, first.len + 2 + second.len};
}

/* `fields` is ", OP, NODE". A node's name may hold commas, so what follows is already removed. */
static inline bool read_node(struct str fields, const char *suffix, struct onnx_record *record,
                             struct str *node, struct arena *arena) {
    if (!str_strip_prefix(&fields, ","))
        return false;
    struct str name = str_trim_start(fields), op = str_trim_end(str_split(&name, ','));
    if (!name.at || op.len == 0)
        return false;
    name = str_trim_start(name);
    record->applied = suffix && str_strip_suffix(&op, suffix);
    bool as_usual = str_end(op) + 2 == name.at && name.at[-1] == ' ';
    *node = as_usual ? str_range(op.at, str_end(name)) : join(arena, op, name);
    return true;
}

static inline bool take_phase(struct str *fields, struct onnx_record *record) {
    record->after = str_strip_suffix(fields, "after");
    if (!record->after && !str_strip_suffix(fields, "before"))
        return false;
    record->details.at = str_end(*fields);
    *fields = str_trim_end(*fields);
    return str_strip_suffix(fields, ",");
}

/* In ", 0,123456", as a locale may have it. `fields` has lost the decimals already. */
static bool take_whole_seconds(struct str *fields, struct str decimals, int64_t *out) {
    struct str whole = str_trim_start(str_split_last(fields, ','));
    bool is_negative = str_strip_prefix(&whole, "-");
    int64_t seconds, fraction;
    if (!decimal_read(whole, SCALE_S, &seconds) || !decimal_read(decimals, SCALE_US, &fraction))
        return false;
    *out = is_negative ? -(seconds + fraction) : seconds + fraction;
    return seconds >= 0 && seconds + fraction < DECIMAL_LIMIT;
}

static ALWAYS_INLINE bool take_seconds(struct str *fields, int64_t *out) {
    /* Nearly always it is ", 0.123456": eight bytes, which make one word without their point. */
    if (fields->len >= 10 && memcmp(str_end(*fields) - 10, ", ", 2) == 0) {
        uint64_t word = word_load(str_end(*fields) - 8);
        uint64_t digits = (word & ~UINT64_C(0xFFFF)) | (word & 0xFF) << 8 | '0';
        if ((char)(word >> 8) == '.' && !word_non_digits(digits)) {
            *out = (int64_t)word_number(digits, 8) * 1000;
            fields->len -= 10;
            return true;
        }
    }
    struct str number = str_split_last(fields, ','), rest = number;
    if (number.len == DECIMALS && str_take_digits(&rest).len == DECIMALS)
        return fields->at && take_whole_seconds(fields, number, out);
    number = str_trim_start(number);
    return number.len > 0 && decimal_parse_padded(number, SCALE_S, out) == DECIMAL_OK;
}

static bool ends_in_whole_time(struct str text) {
    return str_take_last_digits(&text).len >= DECIMALS &&
           (str_ends(text, ".") || str_ends(text, ","));
}

static ALWAYS_INLINE bool read_perf(struct str *fields, bool unfinished,
                                    struct onnx_record *record) {
    return (!unfinished || ends_in_whole_time(*fields)) && take_seconds(fields, &record->elapsed) &&
           take_seconds(fields, &record->delta) && take_phase(fields, record);
}

static bool read_mem(struct str *fields, bool unfinished, struct onnx_record *record) {
    record->has_memory = decimal_count(str_take_last_digits(fields), &record->kilobytes);
    if (!record->has_memory && !str_strip_suffix(fields, "error-failed-to-execute-ps") &&
        !str_strip_suffix(fields, "error-unexpected-output-from-pipe"))
        return false;
    *fields = str_trim_end(*fields);
    str_strip_suffix(fields, ","); /* Windows leaves it out */
    return !unfinished && take_phase(fields, record);
}

static bool ends_in_known_type(struct str text) {
    struct str type = str_trim(str_split_last(&text, ','));
    while (str_take_digits(&type).len > 0)
        str_strip_prefix(&type, "x");
    return signature_knows_type(type);
}

static bool read_sig(struct str *fields, bool unfinished, struct onnx_record *record) {
    if (unfinished && !ends_in_known_type(*fields))
        return false;
    while (fields->at) {
        record->details = str_trim_start(str_split_last(fields, ','));
        if (str_is(record->details, "sig"))
            return true;
    }
    return false;
}

/* SIMD and PAR end in a message and two numbers. */
static bool read_note(struct str *fields, bool message_last, struct onnx_record *record) {
    int64_t number;
    for (int i = 0; i < 3; i++) {
        record->details = str_trim_start(str_split_last(fields, ','));
        if (i != (message_last ? 0 : 2) && !decimal_read(record->details, 0, &number))
            return false;
    }
    return true;
}

/* Here it is the reason that may hold commas. */
static bool read_reason(struct str *fields, struct onnx_record *record) {
    struct str reason = *fields;
    for (int i = 0; i < 3; i++)
        str_split(&reason, ',');
    if (!reason.at)
        return false;
    *fields = str_range(fields->at, reason.at - 1);
    record->details = str_trim_start(reason);
    return true;
}

static inline bool read_fields(const struct marker *marker, struct str fields, bool unfinished,
                               struct onnx_record *record, struct str *node, struct arena *arena) {
    const char *end = str_end(fields), *suffix = NULL;
    bool whole;
    switch (marker->kind) {
    case ONNX_PERF: whole = read_perf(&fields, unfinished, record); break;
    case ONNX_MEM: whole = read_mem(&fields, unfinished, record); break;
    case ONNX_SIG: whole = read_sig(&fields, unfinished, record); break;
    case ONNX_NNPA: whole = read_reason(&fields, record); break;
    default:
        whole = read_note(&fields, marker->message_last, record);
        suffix = marker->kind == ONNX_SIMD ? "-simd" : "-par";
    }
    if (!whole)
        return false;
    record->details = str_range(record->details.at, end);
    if (marker->message_last) {
        struct str numbers = record->details, message = str_trim(str_split_last(&numbers, ','));
        record->details = join(arena, message, numbers);
    }
    return read_node(fields, suffix, record, node, arena);
}

/* Advances `*text` past "#N) before" or "#N) after", and returns that word. */
static struct str take_old_opening(struct str *text) {
    for (struct str rest = *text; str_split(&rest, '#'), rest.at;) {
        struct str after = str_trim_start(rest);
        if (str_take_digits(&after).len == 0 || !str_strip_prefix(&after, ")"))
            continue;
        struct str phase = str_take_word(&after);
        if (str_is(phase, "before") || str_is(phase, "after")) {
            *text = str_trim_start(after);
            return phase;
        }
    }
    return STR_NULL;
}

static struct str take_labelled(struct str *text, const char *label) {
    *text = str_trim_start(*text);
    return str_strip_prefix(text, label) ? str_take_word(text) : STR_NULL;
}

/* #N) after OP Time elapsed: DELTA accumulated: ELAPSED VMem: KB (NODE), each part optional. */
static enum onnx_kind read_old_layout(const struct line *line, struct onnx_record *record,
                                      struct str *node, struct arena *arena) {
    struct str text = line->text, phase = take_old_opening(&text);
    if (!phase.at)
        return ONNX_OTHER;
    str_strip_prefix(&text, "op=");
    struct str op = str_take_word(&text), delta = take_labelled(&text, "Time elapsed:");
    struct str elapsed = take_labelled(&text, "accumulated:");
    record->has_memory = decimal_count(take_labelled(&text, "VMem:"), &record->kilobytes);
    text = str_trim_start(text);
    bool named = str_strip_prefix(&text, "(") && str_strip_suffix(&text, ")");
    if (line->unfinished && !named && (text.len > 0 || !ends_in_whole_time(line->text)))
        return ONNX_CUT;
    record->after = str_is(phase, "after");
    if (memchr(op.at, ',', op.len) || (!delta.at && !record->has_memory))
        return ONNX_OTHER;
    if (delta.at && !(decimal_read(delta, SCALE_S, &record->delta) &&
                      decimal_read(elapsed, SCALE_S, &record->elapsed)))
        return ONNX_CUT;
    *node = named ? join(arena, op, text) : op;
    if (delta.at)
        record->details = join(arena, join(arena, phase, delta), elapsed);
    return delta.at ? ONNX_PERF : ONNX_MEM;
}

static bool is_start_of_marker(struct str text) {
    for (size_t i = 0; i < ARRAY_LEN(markers); i++)
        if (str_equal(text, (struct str){markers[i].text.at, MIN(text.len, markers[i].text.len)}))
            return true;
    return false;
}

void onnx_take_record(struct line *line, bit_set wanted, struct onnx_record *record,
                      struct str *node, struct arena *arena) {
    *record = (struct onnx_record){.kind = ONNX_OTHER, .line = line->number, .details = line->text};
    *node = STR_NULL;
    struct str fields = line->text;
    const struct marker *marker = find_marker(&fields);
    if (!marker) {
        bool cut = line->unfinished && is_start_of_marker(fields);
        record->kind = cut ? ONNX_CUT : read_old_layout(line, record, node, arena);
        line->text.len = 0;
        return;
    }
    fields = str_drop(fields, marker->text.len);
    line->text = fields;
    if (marker->kind != ONNX_INFO && find_marker(&line->text)) {
        record->kind = marker->kind == ONNX_START ? ONNX_START : ONNX_CUT;
        return;
    }
    line->text.len = 0;
    if (marker->kind == ONNX_START || marker->kind == ONNX_INFO)
        record->kind = marker->kind;
    else if (!(wanted & 1U << marker->kind || line->unfinished) || str_ends(fields, "(no tensors)"))
        record->kind = ONNX_UNWANTED;
    else
        record->kind = read_fields(marker, fields, line->unfinished, record, node, arena)
                           ? marker->kind
                           : ONNX_CUT;
}

bool onnx_glance_at_perf(const struct line *line, struct onnx_record *record, struct str *node) {
    static const char opening[] = "==PERF-REPORT==, ";
    if (!str_starts(line->text, opening))
        return false;
    *node = str_drop(line->text, strlen(opening));
    *record = (struct onnx_record){.kind = ONNX_PERF, .line = line->number};
    if (!read_perf(node, line->unfinished, record))
        return false;
    record->details = str_range(record->details.at, str_end(line->text));
    return true;
}

const char *onnx_find_record(struct str text) {
    struct str modern = text, old = text;
    if (find_marker(&modern))
        return modern.at;
    while (take_old_opening(&old).at) {
        struct str rest = old, line = str_split(&rest, '\n');
        if (str_find(line, "Time elapsed:") || str_find(line, "VMem:"))
            return old.at;
    }
    return NULL;
}
