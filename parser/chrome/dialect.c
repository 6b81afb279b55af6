#include "parser/chrome/dialect.h"

bool label_step(struct trace *trace, struct site *site, const char *prefix) {
    struct str op = trace_text(trace, site->op);
    struct str number = str_take_last_digits(&op);
    if (number.len == 0 || !str_strip_suffix(&op, "#") || !str_is(op, prefix))
        return false;
    site_set(trace, site, KEY_MARKED_STEP, number);
    struct buf any_step = {0};
    buf_printf(&any_step, "%s*", prefix);
    site_set(trace, site, KEY_OP, buf_str(&any_step));
    vec_free(&any_step);
    return true;
}

void label_signature(struct trace *trace, struct site *site, struct buf *signature) {
    if (signature->len > 0)
        site_set(trace, site, KEY_SIGNATURE, buf_str(signature));
    vec_free(signature);
}

void note_gpus(const struct catalog *catalog) {
    json_t *devices = catalog_header(catalog, "deviceProperties");
    struct interner models = {0};
    for (size_t i = 0; i < json_array_size(devices); i++)
        intern(&models, tree_string(json_object_get(json_array_get(devices, i), "name")));
    origin_note_list(catalog->trace->origins.at, FACT_SETUP, GPU_FACT, &models);
    intern_free(&models);
    json_decref(devices);
}
