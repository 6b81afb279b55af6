/* Passes over an object or array. */
#include "parser/json/blocks.h"
#include "parser/json/scan.h"

/* Blocks are taken in groups. Whatever needs a call is done between two of them, so that the
 * vectors stay in their registers. */
enum { GROUP_BLOCKS = 8, GROUP_BYTES = 64 * GROUP_BLOCKS };

/* Square brackets are many more than braces, so within an object they are only counted, unless the
 * nesting could become too deep. That saves 10% on a trace in which no two events are alike. */
enum following { BRACES_ONLY, ALL_BRACKETS };

enum outcome { GOES_ON, ENDED, AT_ESCAPE, MALFORMED, TOO_DEEP };

struct position {
    const char *at; /* the next block, the end of the value, or a backslash: see the outcome */
    uint64_t in_string, just_closed; /* carried from the block before */
    ptrdiff_t objects, arrays;       /* that are open */
    ptrdiff_t *arrays_outside;       /* of each open object */
    const char *start;               /* of the value */
    uint32_t *next_colon;
};

/* Where no value can start, this is the event after a torn one. */
static inline bool may_open_object(const struct position *p, const char *brace) {
    char before = json_blanks_before(brace)[-1];
    if (p->objects == 0 || p->arrays > p->arrays_outside[p->objects])
        return before == '[' || before == ',';
    return before == ':' && p->arrays == p->arrays_outside[p->objects];
}

static ALWAYS_INLINE enum outcome pass_brace(struct position *p, const char *brace) {
    if (*brace == '{') {
        if (!may_open_object(p, brace))
            return MALFORMED;
        p->arrays_outside[++p->objects] = p->arrays;
        return GOES_ON;
    }
    if (p->objects == 0 || p->arrays != p->arrays_outside[p->objects])
        return MALFORMED;
    return --p->objects == 0 && p->arrays == 0 ? ENDED : GOES_ON;
}

static ALWAYS_INLINE enum outcome pass_any_bracket(struct position *p, const char *bracket) {
    bool opens = *bracket == '[' || *bracket == '{';
    if (opens && p->objects + p->arrays + 1 >= JSON_MAX_DEPTH)
        return TOO_DEEP;
    if (*bracket & CURLY_BIT)
        return pass_brace(p, bracket);
    p->arrays += opens ? 1 : -1;
    if (p->arrays < 0)
        return MALFORMED;
    return p->objects == 0 && p->arrays == 0 ? ENDED : GOES_ON;
}

/* Follows the brackets among the `live` bytes of the block at `p->at`. `*members` gains the colons
 * of the outermost object. */
static ALWAYS_INLINE enum outcome pass_brackets(struct position *p, const struct json_block *b,
                                                uint64_t live, enum following following,
                                                uint64_t *members) {
    uint64_t followed = (b->opens | b->closes) & live;
    if (following == BRACES_ONLY)
        followed &= b->curly;
    for (;; followed &= followed - 1) {
        uint64_t before = (followed - 1) & ~followed, passed = live & before;
        if (following == BRACES_ONLY)
            p->arrays +=
                __builtin_popcountll(b->opens & passed) - __builtin_popcountll(b->closes & passed);
        else if (p->objects == 0 && (b->colons & passed))
            return MALFORMED;
        *members |= p->objects == 1 ? b->colons & passed : 0;
        if (followed == 0)
            return GOES_ON;
        const char *bracket = p->at + __builtin_ctzll(followed);
        enum outcome outcome =
            following == BRACES_ONLY ? pass_brace(p, bracket) : pass_any_bracket(p, bracket);
        if (outcome != GOES_ON) {
            p->at = bracket + 1;
            return outcome;
        }
        live &= ~before << 1;
    }
}

static ALWAYS_INLINE enum outcome pass_block(struct position *p, enum following following,
                                             json_classifier *classify) {
    struct json_block b = classify(p->at);
    uint64_t strings = b.odd_quotes ^ p->in_string, closing = b.quotes & ~strings, members = 0;
    /* The masks hold up to a backslash, or a byte that cannot follow a string. */
    uint64_t stops = b.backslashes | ((closing << 1 | p->just_closed) & ~b.enders);
    uint64_t trusted = (stops - 1) & ~stops;
    const char *block = p->at;
    enum outcome outcome = pass_brackets(p, &b, trusted & ~strings, following, &members);
    for (; members != 0; members &= members - 1)
        *p->next_colon++ = (uint32_t)(block - p->start + __builtin_ctzll(members));
    if (outcome != GOES_ON)
        return outcome;
    if (stops != 0) {
        p->at += __builtin_ctzll(stops);
        return b.backslashes & strings & (trusted + 1) ? AT_ESCAPE : MALFORMED;
    }
    p->in_string = 0 - (strings >> 63);
    p->just_closed = closing >> 63;
    p->at += 64;
    return GOES_ON;
}

static ALWAYS_INLINE enum outcome pass_group(struct position *p, const char *end,
                                             enum following following, json_classifier *classify) {
    end = p->at + MIN(end - p->at, GROUP_BYTES);
    enum outcome outcome;
    do
        outcome = pass_block(p, following, classify);
    while (outcome == GOES_ON && p->at < end);
    return outcome;
}

/* The end of the string that holds this, its first backslash. NULL if the text ends first. */
static const char *pass_escaped_string(struct json_cursor *c, const char *backslash) {
    struct json_cursor string = *c;
    for (string.at = backslash; *string.at != '"';)
        string.at--;
    enum json_status status = json_skip_odd_string(&string);
    c->repaired = string.repaired;
    c->saw_escape = true;
    return status == JSON_OK ? string.at : NULL;
}

static ALWAYS_INLINE enum json_status skip_nested(struct json_cursor *c, json_colons *colons,
                                                  json_classifier *classify) {
    ptrdiff_t arrays_outside[JSON_MAX_DEPTH + 1];
    arrays_outside[1] = 0;
    uint32_t unwanted[GROUP_BYTES];
    bool is_array = *c->at == '[';
    struct position p = {c->at + 1, .objects = !is_array, .arrays = is_array, arrays_outside,
                         c->at};
    while (p.at && p.at < c->end) {
        if (colons)
            vec_reserve(colons, GROUP_BYTES);
        p.next_colon = colons ? colons->at + colons->len : unwanted;
        bool is_deep = p.objects + MAX(p.arrays, 0) + GROUP_BYTES >= JSON_MAX_DEPTH;
        enum outcome outcome = is_array || is_deep ? pass_group(&p, c->end, ALL_BRACKETS, classify)
                                                   : pass_group(&p, c->end, BRACES_ONLY, classify);
        if (colons)
            colons->len = (size_t)(p.next_colon - colons->at);
        switch (outcome) {
        case GOES_ON: break;
        case ENDED: c->at = p.at; return JSON_OK;
        case MALFORMED: return JSON_BAD;
        case TOO_DEEP: return JSON_DEEP;
        case AT_ESCAPE:
            p.at = pass_escaped_string(c, p.at);
            p.in_string = 0;
            p.just_closed = 1;
        }
    }
    return JSON_MORE;
}

enum json_status json_skip_nested_portably(struct json_cursor *c, json_colons *colons) {
    return skip_nested(c, colons, json_classify_portable);
}

JSON_VECTOR static enum json_status skip_with_vectors(struct json_cursor *c, json_colons *colons) {
    return skip_nested(c, colons, json_classify_vector);
}

json_skipper *json_best_skipper(void) {
    return json_has_vectors() ? skip_with_vectors : json_skip_nested_portably;
}
