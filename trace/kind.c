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
    static const char *const words[] = {"allreduce", "allgather",         "reducescatter",
                                        "alltoall",  "collectivepermute", "crossdevicereduce",
                                        "deepep::",  "dpsk::ep::"};
    for (size_t i = 0; i < ARRAY_LEN(libraries); i++)
        if (str_starts(folded, libraries[i]))
            return true;
    for (size_t i = 0; i < ARRAY_LEN(words); i++)
        if (str_find(folded, words[i]))
            return true;
    return false;
}

void trace_label_kinds(struct trace *trace) {
    struct buf name = {0};
    vec_each (site, &trace->sites) {
        if (site->scope != SCOPE_DEVICE || site->kind != 0)
            continue;
        /* The base alone, since a kernel that computes may have a collective among its types. */
        name.len = 0;
        add_base_name(&name, trace_text(trace, site->op));
        blank_out_small(&name);
        fold_spelling(&name);
        site_set_kind(trace, site,
                      names_communication(buf_str(&name)) ? KIND_COMMUNICATION : KIND_COMPUTE);
    }
    vec_free(&name);
}
