/* TensorRT's `trtexec --exportProfile`: a JSON list of {"count": N}, and then of the layers with
 * their time over those N iterations. */
#include <stdio.h>

#include "parser/io/stray.h"
#include "parser/json/pull.h"
#include "parser/tables/numerals.h"
#include "parser/tables/table.h"

struct layer_list {
    struct trace *trace;
    struct json_pull json;
    struct measures each; /* what holds for every layer */
    struct buf name;

    bool is_closed; /* the latest list */
    struct {
        uint64_t line; /* 0 if there is none */
        bool has_zeros;
    } damage; /* since the latest good item */
};

static struct str field(const struct layer_list *r, struct str item, const char *name) {
    struct json_members members = json_members_of(item, &r->json.colons);
    for (size_t i = 0; i < members.count; i++)
        if (str_is(json_member_key(&members, i), name))
            return json_member_value(&members, i);
    return STR_NULL;
}

static bool read_time(struct str item, struct str number, int64_t *out) {
    if (!number.at)
        return false;
    struct str rest = str_range(str_end(number), str_end(item));
    if (str_strip_prefix(&rest, ",") && rest.len > 0 && is_digit(rest.at[0])) /* a decimal comma */
        number = str_range(number.at, rest.at + strcspn(rest.at, ",} \t\r\n"));
    return table_read_number(number, SCALE_MS, out);
}

static bool read_item(struct layer_list *r, struct str item) {
    struct str name = field(r, item, "name");
    int64_t number;
    if (!str_starts(name, "\"")) {
        bool counts = numeral_read_count(field(r, item, "count"), MARK_POINT, &number);
        if (counts)
            measures_set(&r->each, MEASURE_CALLS, number);
        return counts;
    }
    if (!read_time(item, field(r, item, "timeMs"), &number))
        return false;
    struct measures measures = r->each;
    measures_set(&measures, MEASURE_TOTAL, number);
    struct site site = {.scope = SCOPE_DEVICE};
    r->name.len = 0;
    json_decode(&r->name, name);
    site_name(r->trace, &site, buf_str(&r->name));
    trace_add_summary(r->trace, &site, measures);
    return true;
}

static void note_damage(struct layer_list *r) {
    if (r->damage.line == 0)
        r->damage.line = json_pull_line(&r->json);
}

static void report_damage(struct layer_list *r) {
    if (r->damage.has_zeros)
        trace_warn(r->trace, WARN_LOST_EVENTS, r->damage.line,
                   "a block of zeros stands in place of some layers");
    else if (r->damage.line != 0)
        trace_warn(r->trace, WARN_BAD_EVENT, r->damage.line,
                   "skipped text that is no layer with a name and a time");
    r->damage.line = 0;
    r->damage.has_zeros = false;
}

static void take_item(struct layer_list *r) {
    struct str item;
    r->is_closed = false;
    if (json_pull_value(&r->json, &item) != JSON_OK) {
        note_damage(r);
        json_pull_take(&r->json, '{');
    } else if (find_lost_block(item)) {
        note_damage(r);
        r->damage.has_zeros = true;
    } else if (read_item(r, item)) {
        report_damage(r);
    } else {
        note_damage(r);
    }
}

static void take_stray_bytes(struct layer_list *r, char byte) {
    note_damage(r);
    size_t count = 0;
    while (json_pull_take(&r->json, byte))
        count++;
    r->damage.has_zeros |= byte == '\0' && count >= LOST_BLOCK;
}

/* Every brace may start a layer, so that damage costs only the layers that it touches. */
static void read_lists(struct layer_list *r) {
    for (int next; (next = json_pull_peek(&r->json)) != EOF;) {
        if (next == '{')
            take_item(r);
        else if (json_pull_take(&r->json, ']'))
            r->is_closed = true;
        else if (!json_pull_take(&r->json, '[') && !json_pull_take(&r->json, ','))
            take_stray_bytes(r, (char)next);
    }
}

static void read_profile(struct source *src, MAYBE_UNUSED const struct read_options *options,
                         struct trace *trace) {
    struct layer_list r = {trace, {src}};
    trace->is_table = true;
    trace->place_unit = PLACE_LINE;
    read_lists(&r);
    source_check(src, trace->err);
    if (r.is_closed || r.damage.has_zeros)
        report_damage(&r);
    else
        trace_warn(trace, WARN_TRUNCATED, json_pull_line(&r.json),
                   "the file ends before its layers do");
    if (trace->summaries.len == 0)
        error_set_kind(trace->err, ERROR_NO_DATA,
                       "it holds no layers; give trtexec --separateProfileRun as well");
    json_pull_free(&r.json);
    vec_free(&r.name);
}

static enum likeness probe(struct str head) {
    head = str_trim_start(head);
    if (!str_strip_prefix(&head, "[") || !str_starts(str_trim_start(head), "{"))
        return UNLIKE;
    if (str_find(head, "\"ph\""))
        return UNLIKE;
    struct str rest = head, first_item = str_split(&rest, '}');
    bool starts_with_count = str_find(first_item, "\"count\"") && !str_find(first_item, ",");
    return starts_with_count || str_find(head, "\"timeMs\"") ? CERTAIN : UNLIKE;
}

const struct reader trtexec_reader = {"trtexec", "TensorRT's trtexec --exportProfile",
                                      .probe = probe, .read = read_profile};
