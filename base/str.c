#include "base/str.h"

#include "base/memory.h"

int str_compare(struct str a, struct str b) {
    size_t shared = MIN(a.len, b.len);
    int order = shared > 0 ? memcmp(a.at, b.at, shared) : 0;
    return order != 0 ? order : ORDER(a.len, b.len);
}

const char *str_find(struct str s, const char *needle) {
    return s.at ? memmem(s.at, s.len, needle, strlen(needle)) : NULL;
}

bool str_among(struct str s, const char *const *list) {
    for (; *list; list++)
        if (str_is(s, *list))
            return true;
    return false;
}

static struct str take(struct str *s, size_t count) {
    struct str piece = {s->at, count};
    if (count > 0)
        *s = str_drop(*s, count);
    return piece;
}

static struct str take_last(struct str *s, size_t count) {
    s->len -= count;
    return s->at ? (struct str){str_end(*s), count} : STR_NULL;
}

struct str str_split(struct str *s, char separator) {
    const char *found = s->at ? memchr(s->at, separator, s->len) : NULL;
    struct str field = found ? str_range(s->at, found) : *s;
    *s = found ? str_drop(*s, field.len + 1) : STR_NULL;
    return field;
}

struct str str_split_last(struct str *s, char separator) {
    size_t start = s->len;
    while (start > 0 && s->at[start - 1] != separator)
        start--;
    struct str field = take_last(s, s->len - start);
    *s = start > 0 ? (struct str){s->at, start - 1} : STR_NULL;
    return field;
}

struct str str_take_word(struct str *s) {
    *s = str_trim_start(*s);
    size_t len = 0;
    while (len < s->len && !is_blank(s->at[len]))
        len++;
    return take(s, len);
}

struct str str_take_last_word(struct str *s) {
    *s = str_trim_end(*s);
    size_t len = 0;
    while (len < s->len && !is_blank(s->at[s->len - 1 - len]))
        len++;
    return take_last(s, len);
}

struct str str_take_digits(struct str *s) {
    size_t len = 0;
    while (len < s->len && is_digit(s->at[len]))
        len++;
    return take(s, len);
}

struct str str_take_last_digits(struct str *s) {
    size_t len = 0;
    while (len < s->len && is_digit(s->at[s->len - 1 - len]))
        len++;
    return take_last(s, len);
}

char *str_copy(struct str s) {
    char *copy = mem_alloc(s.len + 1, 1);
    if (s.len > 0)
        memcpy(copy, s.at, s.len);
    return copy;
}
