#include "trace/kind.h"

#include <ctype.h>

#include "trace/base_name.h"

const char *const kind_names[KIND_COUNT] = {
    [KIND_COMPUTE] = "compute",
    [KIND_COMMUNICATION] = "communication",
    [KIND_MEMORY] = "memory",
};

/* Or small_reduce would hold all_reduce. */
static void blank_out_small(struct buf *name) {
    static const char *const spellings[] = {"small", "Small"};
    for (size_t i = 0; i < ARRAY_LEN(spellings); i++)
        for (const char *at; (at = str_find(buf_str(name), spellings[i]));)
            memset(name->at + (at - name->at), ' ', strlen(spellings[i]));
}

/* Makes AllReduce, all_reduce and all-reduce one word. */
static void fold_spelling(struct buf *name) {
    size_t kept = 0;
    for (size_t i = 0; i < name->len; i++)
        if (name->at[i] != '_' && name->at[i] != '-')
            name->at[kept++] = (char)tolower((unsigned char)name->at[i]);
    name->len = kept;
}

static bool names_communication(struct str folded) {
    static const char *const libraries[] = {"nccl", "rccl", "hccl", "msccl"};
    static const char *const words[] = {
        "allreduce",          "allgather",         "reducescatter", "alltoall",
        "collectivepermute",  "crossdevicereduce", "deepep::",      "dpsk::ep::",
        "hybridep::",         "userbuffers",       "nvshmemi",      "barrieronstream",
        "collectivebroadcast"};
    if (str_strip_prefix(&folded, "z")) { /* a mangled name, whose underscore is gone */
        str_strip_prefix(&folded, "n");
        str_take_digits(&folded);
    }
    for (size_t i = 0; i < ARRAY_LEN(libraries); i++)
        if (str_starts(folded, libraries[i]))
            return true;
    for (size_t i = 0; i < ARRAY_LEN(words); i++)
        if (str_find(folded, words[i]))
            return true;
    return false;
}

static bool is_communication(struct buf *name) {
    blank_out_small(name);
    fold_spelling(name);
    return names_communication(buf_str(name));
}

static enum kind kind_by_name(const struct trace *trace, const struct site *site,
                              struct buf *name) {
    struct str op = trace_text(trace, site->op);
    if (str_starts(op, "triton_")) /* Inductor names a kernel after all the ops that it fused */
        return KIND_COMPUTE;
    if (str_starts(op, "__amd_rocclr_copy") || str_starts(op, "__amd_rocclr_fill"))
        return KIND_MEMORY;
    name->len = 0;
    buf_add(name, trace_text(trace, site_key(trace, site, KEY_WORK)));
    if (is_communication(name))
        return KIND_COMMUNICATION;
    /* The base alone, since a kernel that computes may have a collective among its types. */
    name->len = 0;
    add_base_name(name, op);
    return is_communication(name) ? KIND_COMMUNICATION : KIND_COMPUTE;
}

void trace_label_kinds(struct trace *trace) {
    struct buf name = {0};
    vec_each (site, &trace->sites)
        if (site->scope == SCOPE_DEVICE && site->kind == 0)
            site_set_kind(trace, site, kind_by_name(trace, site, &name));
    vec_free(&name);
}
