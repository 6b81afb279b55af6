#include "trace/family.h"

#include <ctype.h>

#include "trace/base_name.h"

const char *const family_names[FAMILY_COUNT] = {
    "matmul",    "attention", "convolution", "normalization", "elementwise",
    "reduction", "indexing",  "layout",      "communication", "copy"};

enum { LONGEST_LOOKED_AT = 1024 };

/* A name's letters and digits in lower case, and where its parts begin. */
struct parts {
    char text[LONGEST_LOOKED_AT];
    bool begins[LONGEST_LOOKED_AT + 1]; /* its end counts as a beginning */
    size_t len;
    size_t own; /* where the name after the namespace begins */
};

static bool begins_part(struct str name, size_t i) {
    int before = i > 0 ? (unsigned char)name.at[i - 1] : '_', c = (unsigned char)name.at[i];
    if (!isalnum(before) || !isdigit(before) != !isdigit(c))
        return true;
    bool has_lower_next = i + 1 < name.len && islower((unsigned char)name.at[i + 1]);
    return isupper(c) && (islower(before) || has_lower_next);
}

static void add_character(struct parts *parts, struct str name, size_t i) {
    if (name.at[i] == ':' || name.at[i] == '.')
        parts->own = parts->len;
    if (!isalnum((unsigned char)name.at[i]))
        return;
    parts->begins[parts->len] = begins_part(name, i);
    parts->text[parts->len++] = (char)tolower((unsigned char)name.at[i]);
}

static void split(struct parts *parts, struct str name) {
    parts->len = parts->own = 0;
    for (size_t i = 0; i < name.len && parts->len < LONGEST_LOOKED_AT; i++) {
        if (name.at[i] == misleading_word[0] && str_starts(str_drop(name, i), misleading_word))
            i += strlen(misleading_word) - 1;
        else
            add_character(parts, name, i);
    }
    parts->begins[parts->len] = true;
}
static bool has_word(const struct parts *parts, struct str word) {
    struct str text = {parts->text, parts->len};
    if (str_strip_prefix(&word, "="))
        return str_equal(str_drop(text, parts->own), word);
    bool begins_anywhere = str_strip_prefix(&word, "*"),
         ends_anywhere = str_strip_suffix(&word, "*");
    for (size_t at = 0; at + word.len <= parts->len; at++) {
        if (text.at[at] != word.at[0] || memcmp(text.at + at, word.at, word.len) != 0)
            continue;
        if ((begins_anywhere || parts->begins[at]) &&
            (ends_anywhere || parts->begins[at + word.len]))
            return true;
    }
    return false;
}

static bool has_any(const struct parts *parts, const char *words) {
    for (struct str rest = str_of(words), word; (word = str_take_word(&rest)).len > 0;)
        if (has_word(parts, word))
            return true;
    return false;
}

static enum family by_rules(const struct parts *parts, const struct family_rule *rule) {
    while (rule->words && !has_any(parts, rule->words))
        rule++;
    return rule->words ? rule->family : NO_FAMILY;
}

static enum family of_template(const struct parts *parts) {
    enum family family = by_rules(parts, family_rules);
    return family == FAMILY_ATTENTION || family == FAMILY_CONVOLUTION ? family : FAMILY_MATMUL;
}

/* Inductor names a kernel after all that it fused, so only its prefix tells what it does. */
static bool is_from_inductor(struct str name, const struct parts *parts, enum family *family) {
    if (str_starts(name, "triton_poi"))
        *family = FAMILY_ELEMENTWISE;
    else if (str_starts(name, "triton_red") || str_starts(name, "triton_per"))
        *family =
            has_any(parts, triton_normalization_words) ? FAMILY_NORMALIZATION : FAMILY_REDUCTION;
    else if (str_starts(name, "triton_tem"))
        *family = of_template(parts);
    else
        return false;
    return true;
}

/* Ascend puts the op and the core before a kernel's own name, and XLA its operands after it. */
static struct str own_name(struct str name) {
    if (str_starts(name, "aclnn"))
        return str_split_last(&name, '_');
    return str_starts(name, "%") ? str_split(&name, ' ') : name;
}

enum family family_of(struct str name, bool is_kernel) {
    struct parts parts = {0};
    struct buf base = {0};
    add_base_name(&base, own_name(name));
    split(&parts, buf_str(&base));
    vec_free(&base);
    enum family family;
    if (is_from_inductor(name, &parts, &family))
        return family;
    if (!is_kernel || !has_any(&parts, generic_kernel_words))
        return by_rules(&parts, family_rules);
    bool is_elementwise = has_any(&parts, elementwise_kernel_words);
    split(&parts, name);
    family = by_rules(&parts, family_rules_for_arguments);
    return family == NO_FAMILY && is_elementwise ? FAMILY_ELEMENTWISE : family;
}
