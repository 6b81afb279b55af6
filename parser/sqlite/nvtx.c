#include "parser/sqlite/nvtx.h"

#include "base/json.h"
#include "trace/signature.h"

#define SIZES ", sizes = "

/* Removes all that precedes the first detail from `*text`, and returns it. */
static struct str take_up_to_detail(struct str *text) {
    static const char *const details[] = {", seq = ", ", op_id = ", SIZES, ", input_op_ids = "};
    struct str taken = *text;
    for (const char *comma; (comma = memchr(text->at, ',', text->len));) {
        *text = str_range(comma, str_end(taken));
        for (size_t i = 0; i < ARRAY_LEN(details); i++)
            if (str_starts(*text, details[i]))
                return str_range(taken.at, comma);
        *text = str_drop(*text, 1);
    }
    *text = str_drop(*text, text->len);
    return taken;
}

struct nvtx_text nvtx_split(struct str text) {
    struct nvtx_text parts = {take_up_to_detail(&text)};
    const char *sizes = str_find(text, SIZES);
    if (sizes) {
        text = str_range(sizes + strlen(SIZES), str_end(text));
        parts.sizes = take_up_to_detail(&text);
    }
    return parts;
}

void nvtx_set_signature(struct trace *trace, struct site *site, struct str sizes) {
    json_t *arguments = tree_parse(sizes, NULL);
    struct buf signature = {0};
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        const json_t *dims = json_array_get(arguments, i);
        if (json_array_size(dims) > 0) /* else it may be no tensor at all */
            signature_add_json(&signature, STR_NULL, dims);
    }
    if (signature.len > 0)
        site_set(trace, site, KEY_SIGNATURE, buf_str(&signature));
    vec_free(&signature);
    json_decref(arguments);
}
