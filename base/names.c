#include "base/names.h"
#include <ctype.h>

const char *names_at(struct names names, size_t index) {
    if (index >= names.count)
        return NULL;
    const void *field = (const char *)names.first + index * names.stride;
    return *(const char *const *)field;
}

bool names_find(struct names names, struct str word, size_t *index) {
    for (size_t i = 0; names_at(names, i); i++)
        if (str_is(word, names_at(names, i))) {
            *index = i;
            return true;
        }
    return false;
}

/* What other tools call things. A pair applies wherever its second word is among the names. */
/* clang-format off */
static const char *const synonyms[][2] = {
    {"group-by", "by"}, {"groupby", "by"}, {"group", "by"}, {"key", "by"},
    {"limit", "top"}, {"head", "top"}, {"rows", "top"}, {"row-limit", "top"},
    {"order-by", "sort"}, {"order", "sort"}, {"filter", "focus"}, {"include", "focus"},
    {"grep", "focus"}, {"match", "focus"}, {"ignore", "exclude"}, {"skip", "warmup"},
    {"fields", "columns"}, {"out", "output"}, {"threads", "jobs"}, {"max-depth", "depth"},
    {"output-format", "format"}, {"since", "from"}, {"start", "from"}, {"until", "to"}, {"end", "to"},
    {"median", "p50"}, {"mean", "avg"}, {"average", "avg"}, {"sum", "total"},
    {"duration", "total"}, {"time", "total"}, {"inclusive", "total"}, {"exclusive", "self"},
    {"cpu_time_total", "total"}, {"cpu_time", "avg"}, {"cpu_memory_usage", "memory"},
    {"cuda_time_total", "gpu"}, {"self_cuda_time_total", "gpu"}, {"cuda_memory_usage", "device_memory"},
    {"device_time_total", "gpu"}, {"self_device_time_total", "gpu"}, {"self_cpu_memory_usage", "memory"},
    {"input_shape", "shape"}, {"input_shapes", "shape"},
    {"std", "stddev"}, {"kernel", "op"}, {"function", "op"}, {"tid", "thread"},
    {"pid", "process"}, {"cat", "category"}, {"layer", "module"}, {"iteration", "run"},
    {"gpu", "device"}, {"cuda", "device"}, {"cpu", "host"}, {"md", "markdown"},
    {"begin", "push"}, {"start", "push"}, {"enter", "push"}, {"end", "pop"}, {"exit", "pop"},
    {"compare", "diff"}, {"summary", "report"}, {"top", "report"},
};
/* clang-format on */

enum { LONGEST_WORD = 32 };

static bool is_same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b) || (a == '_' && b == '-') ||
           (a == '-' && b == '_');
}

/* How many letters must be added, dropped, changed or swapped to make one word of the other. */
static size_t edit_distance(struct str a, struct str b) {
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1]; /* by the lengths of their starts */
    if (a.len > LONGEST_WORD || b.len > LONGEST_WORD)
        return SIZE_MAX;
    for (size_t i = 0; i <= a.len; i++)
        for (size_t j = 0; j <= b.len; j++) {
            cost[i][j] = i + j;
            if (i == 0 || j == 0)
                continue;
            size_t changed = cost[i - 1][j - 1] + !is_same_letter(a.at[i - 1], b.at[j - 1]);
            cost[i][j] = MIN(changed, 1 + MIN(cost[i - 1][j], cost[i][j - 1]));
            if (i > 1 && j > 1 && a.at[i - 1] == b.at[j - 2] && a.at[i - 2] == b.at[j - 1])
                cost[i][j] = MIN(cost[i][j], 1 + cost[i - 2][j - 2]);
        }
    return cost[a.len][b.len];
}

/* A word may be cut short, which is likeliest, or have a slip in every third letter, or go on as
 * "self_time" does. SIZE_MAX if it is none of those. */
static size_t remoteness(struct str word, struct str name) {
    size_t distance = edit_distance(word, name), shorter = MIN(word.len, name.len);
    bool starts_alike =
        edit_distance((struct str){word.at, shorter}, (struct str){name.at, shorter}) == 0;
    if (starts_alike && word.len >= 3 && word.len < name.len)
        return 1;
    bool goes_on = starts_alike && word.len > name.len && !isalnum((unsigned char)word.at[shorter]);
    bool is_near = distance <= MAX(word.len, name.len) / 3 || (goes_on && distance != SIZE_MAX);
    return is_near ? 2 * distance : SIZE_MAX;
}

const char *names_nearest(struct names names, struct str word) {
    size_t index, least = SIZE_MAX;
    for (size_t i = 0; i < ARRAY_LEN(synonyms); i++)
        if (edit_distance(word, str_of(synonyms[i][0])) == 0 &&
            names_find(names, str_of(synonyms[i][1]), &index))
            return synonyms[i][1];
    const char *nearest = NULL;
    for (size_t i = 0; names_at(names, i); i++) {
        size_t distance = remoteness(word, str_of(names_at(names, i)));
        if (distance < least) {
            least = distance;
            nearest = names_at(names, i);
        }
    }
    return nearest;
}

bool names_choose(struct names names, const char *noun, struct str word, size_t *index,
                  struct error *err) {
    if (names_find(names, word, index))
        return true;
    const char *nearest = names_nearest(names, word);
    if (nearest)
        return error_set(err, "unknown %s '%.*s'; did you mean '%s'?", noun ? noun : "word",
                         STR_BRIEF(word), nearest);
    if (names.listed_by)
        return error_set(err, "unknown %s '%.*s'; `%s` lists them", noun, STR_BRIEF(word),
                         names.listed_by);
    struct buf valid = {0};
    for (size_t i = 0; names_at(names, i); i++)
        buf_list(&valid, str_of(names_at(names, i)));
    if (noun)
        error_set(err, "unknown %s '%.*s'; the %ss are %s", noun, STR_BRIEF(word), noun,
                  buf_cstr(&valid));
    else
        error_set(err, "'%.*s' is not one of %s", STR_BRIEF(word), buf_cstr(&valid));
    vec_free(&valid);
    return false;
}

bool names_choose_several(struct names names, struct str list, bit_set *chosen, struct error *err) {
    while (list.at) {
        size_t index = 0;
        if (!names_choose(names, NULL, str_trim(str_split(&list, ',')), &index, err))
            return false;
        *chosen |= BIT(index);
    }
    return true;
}
