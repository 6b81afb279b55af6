#include "formats/format.h"

const struct format formats[] = {
    {"text", {".txt"}, write_text, .for_people = true, .nested = true, .top = 30},
    {"csv", {".csv"}, write_csv},
    {"json", {".json"}, write_json},
    {"markdown", {".md", ".markdown"}, write_markdown, .for_people = true},
    {"folded",
     {".folded", ".collapsed"},
     write_folded,
     .keep = KEEP_CALL_TREE,
     .has_no_diff = true},
    {"html",
     {".html", ".htm"},
     write_html,
     .for_people = true,
     .nested = true,
     .keep = KEEP_CALL_TREE | KEEP_SAMPLES},
    {0},
};

const struct format *format_named(const char *name, struct error *err) {
    struct buf valid = {0};
    const struct format *format = formats;
    for (; format->name && strcmp(format->name, name) != 0; format++)
        buf_list(&valid, str_of(format->name));
    if (!format->name)
        error_set(err, "unknown format '%s'; the formats are %s", name, buf_cstr(&valid));
    vec_free(&valid);
    return format->name ? format : NULL;
}

const struct format *format_for_path(const char *path) {
    for (const struct format *format = formats; format->name; format++)
        for (const char *const *extension = format->extensions; *extension; extension++)
            if (str_ends(str_of(path), *extension))
                return format;
    return NULL;
}
