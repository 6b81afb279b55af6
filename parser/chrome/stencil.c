#include "parser/chrome/stencil.h"

enum {
    ROOM_FOR_KEY = 32,
    /* Values that call for more stencils than this are not steady after all. */
    MAX_ADDED_WITH_VALUES = 64,
};

struct stencil *stencils_search(struct stencils *stencils, enum field field, const char *at) {
    size_t count = MIN(stencils->usage.added_after[field], STENCILS_PER_FIELD);
    for (size_t i = 0; i < count; i++)
        if (stencil_fits(&stencils->after[field][i], at))
            return &stencils->after[field][i];
    return NULL;
}

static bool is_steady(enum field field, struct str value) {
    switch (field) {
    case FIELD_PH: return value.len == strlen("\"X\"");
    case FIELD_PID:
    case FIELD_TID:
    case FIELD_TS:
    case FIELD_ID: return is_digit(value.at[0]);
    default: return false;
    }
}

bool stencils_take_in(const struct stencils *stencils, const struct stretch *stretch,
                      enum field field, struct str value) {
    bool has_room = stretch->steady_count < MAX_STEADY_VALUES &&
                    stretch->len + value.len + ROOM_FOR_KEY <= STENCIL_SIZE;
    return has_room && stencils->usage.added_with_values < MAX_ADDED_WITH_VALUES &&
           is_steady(field, value);
}

/* Lets any digit stand for a digit, and any letter for a letter of the same case. The byte before
 * the A passes for one too, which does no harm within a string. */
static void loosen(struct stencil *stencil, size_t index) {
    static const struct {
        char first, last;
    } kinds[] = {{'0', '9'}, {'A' - 1, 'Z'}, {'a' - 1, 'z'}};
    char byte = stencil->text[index];
    for (size_t i = 0; i < ARRAY_LEN(kinds); i++)
        if (byte >= kinds[i].first && byte <= kinds[i].last) {
            stencil->text[index] = kinds[i].first;
            stencil->slack[index] = (char)(kinds[i].first ^ kinds[i].last);
        }
}

void stencils_add(struct stencils *stencils, enum field field, const char *at,
                  const struct stretch *stretch) {
    if (stretch->len > STENCIL_SIZE)
        return;
    struct stencil *oldest =
        &stencils->after[field][stencils->usage.added_after[field]++ % STENCILS_PER_FIELD];
    if (stencils->usage.last_of_event == oldest)
        stencils->usage.last_of_event = NULL;
    *oldest = (struct stencil){.stretch = *stretch};
    memcpy(oldest->text, at, stretch->len);
    memset(oldest->slack + stretch->len, JSON_ANY_BYTE, STENCIL_SIZE - stretch->len);
    for (unsigned i = 0; i < stretch->steady_count; i++)
        for (size_t byte = 0; byte < stretch->steady[i].len; byte++)
            loosen(oldest, stretch->steady[i].offset + byte);
    stencils->usage.added_with_values += stretch->steady_count > 0;
}
