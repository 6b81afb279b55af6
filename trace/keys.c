#include "trace/keys.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/utf8.h"
#include "trace/base_name.h"
#include "trace/family.h"
#include "trace/kind.h"
#include "trace/signature.h"
#include "trace/stage.h"

/* Writes the value that follows from `source`. Returns false for null. */
typedef bool speller(struct key_source *keys, uint32_t source, struct buf *out);

/* Spells once for each distinct source, which is 0 for null. */
static uint32_t spell_into(id_list *memo, struct key_source *keys, speller *spell,
                           uint32_t source) {
    if (source == 0)
        return 0;
    uint32_t *known = vec_slot(memo, source);
    if (*known == 0) {
        keys->scratch.len = 0;
        bool exists = spell(keys, source, &keys->scratch);
        *known = 1 + (exists ? utf8_intern(keys->strings, buf_str(&keys->scratch)) : 0);
    }
    return *known - 1;
}

static uint32_t spell_once(struct key_source *keys, enum key key, speller *spell, uint32_t source) {
    return spell_into(&keys->spelled[key], keys, spell, source);
}

static bool spell_base(struct key_source *keys, uint32_t op, struct buf *out) {
    add_base_name(out, interned(keys->strings, op));
    return true;
}

static bool spell_shape(struct key_source *keys, uint32_t signature, struct buf *out) {
    signature_shapes(out, interned(keys->strings, signature));
    return true;
}

static bool spell_dtype(struct key_source *keys, uint32_t signature, struct buf *out) {
    return signature_types(out, interned(keys->strings, signature));
}

static bool spell_phase(MAYBE_UNUSED struct key_source *keys, uint32_t phase, struct buf *out) {
    static const char *const names[PHASE_COUNT] = {[PHASE_FORWARD] = "forward",
                                                   [PHASE_DATA] = "data",
                                                   [PHASE_OPTIMIZER] = "optimizer",
                                                   [PHASE_BACKWARD] = "backward"};
    buf_puts(out, names[phase]);
    return true;
}

static bool spell_stage(MAYBE_UNUSED struct key_source *keys, uint32_t stage, struct buf *out) {
    buf_add(out, str_of(stage_name(stage)));
    return out->len > 0;
}

static bool add_family(struct buf *out, enum family family) {
    buf_puts(out, family != NO_FAMILY ? family_names[family] : "");
    return family != NO_FAMILY;
}

static bool spell_op_family(struct key_source *keys, uint32_t op, struct buf *out) {
    return add_family(out, family_of(interned(keys->strings, op), false));
}

static bool spell_kernel_family(struct key_source *keys, uint32_t op, struct buf *out) {
    return add_family(out, family_of(interned(keys->strings, op), true));
}

/* An ONNX node such as "/layer.3/ffn/MatMul" is named after the modules that it was exported from.
 */
static bool spell_node_module(struct key_source *keys, uint32_t node, struct buf *out) {
    struct str rest = interned(keys->strings, node);
    if (!str_strip_prefix(&rest, "/"))
        return false;
    for (struct str part = str_split(&rest, '/'); rest.at; part = str_split(&rest, '/')) {
        if (part.len > 0 && isupper((unsigned char)part.at[0]))
            break;
        struct str stem = part;
        bool is_numbered =
            str_take_last_digits(&stem).len > 0 && (stem.len == 0 || str_ends(stem, "."));
        buf_putc(out, '/');
        buf_add(out, is_numbered ? stem : part);
        buf_repeat(out, '*', is_numbered);
    }
    return out->len > 0;
}

static bool spell_number(MAYBE_UNUSED struct key_source *keys, uint32_t number, struct buf *out) {
    buf_printf(out, "%" PRIu32, number);
    return true;
}

static bool spell_step(struct key_source *keys, uint32_t step, struct buf *out) {
    buf_printf(out, "step %.*s", STR_BRIEF(interned(keys->strings, step)));
    return true;
}

static bool spell_path(struct key_source *keys, uint32_t path, struct buf *out) {
    paths_spell(out, keys->paths, keys->strings, path);
    return true;
}

/* NULL outside the fold of a timeline. */
static const struct recording_keys *recording_of(const struct key_source *keys,
                                                 const struct site *site) {
    if (!keys->recording_of_site)
        return keys->recordings.at;
    return &keys->recordings.at[keys->recording_of_site[site - keys->trace->sites.at]];
}

static uint32_t of_launcher(const struct key_source *keys, const struct context *context,
                            enum key key) {
    uint32_t launcher = context->of[CONTEXT_LAUNCHER];
    return launcher != 0 ? site_key(keys->trace, &keys->trace->sites.at[launcher - 1], key) : 0;
}

/* Declares a key_deriver; few of them use all three parameters. */
#define DERIVER(name)                                          \
    static uint32_t name(MAYBE_UNUSED struct key_source *keys, \
                         MAYBE_UNUSED const struct site *site, \
                         MAYBE_UNUSED const struct context *context)

DERIVER(derive_base) {
    return spell_once(keys, KEY_BASE, spell_base, site->op);
}

/* A launcher that the input states may be another than the timeline suggests. */
DERIVER(derive_signature) {
    return site_key(keys->trace, site, KEY_LAUNCHER) == 0
               ? of_launcher(keys, context, KEY_SIGNATURE)
               : 0;
}

DERIVER(derive_shape) {
    return spell_once(keys, KEY_SHAPE, spell_shape, key_value(keys, KEY_SIGNATURE, site, context));
}

DERIVER(derive_dtype) {
    return spell_once(keys, KEY_DTYPE, spell_dtype, key_value(keys, KEY_SIGNATURE, site, context));
}

DERIVER(derive_file) {
    const struct recording_keys *recording = recording_of(keys, site);
    return recording ? recording->file : utf8_intern(keys->strings, str_of(keys->trace->path));
}

DERIVER(derive_run) {
    return spell_once(keys, KEY_RUN, spell_number, context->of[CONTEXT_RUN]);
}

DERIVER(derive_step) {
    const struct recording_keys *recording = recording_of(keys, site);
    uint32_t run = context->of[CONTEXT_RUN];
    return run > 0 && run <= recording->steps.len ? recording->steps.at[run - 1] : 0;
}

DERIVER(derive_launcher) {
    uint32_t op = of_launcher(keys, context, KEY_OP);
    return op != 0 ? op : site_key(keys->trace, site, KEY_SPARE_LAUNCHER);
}

DERIVER(derive_module) {
    uint32_t module = context->of[CONTEXT_MODULE];
    return module != 0 ? module : spell_once(keys, KEY_MODULE, spell_node_module, site->node);
}

DERIVER(derive_stage) {
    return spell_once(keys, KEY_STAGE, spell_stage, context->of[CONTEXT_STAGE]);
}

DERIVER(derive_source) {
    return context->of[CONTEXT_SOURCE];
}

DERIVER(derive_family) {
    struct str kind = interned(keys->strings, site->kind);
    if (str_is(kind, kind_names[KIND_COMMUNICATION]))
        return intern(keys->strings, str_of(family_names[FAMILY_COMMUNICATION]));
    if (str_is(kind, kind_names[KIND_MEMORY]))
        return intern(keys->strings, str_of(family_names[FAMILY_COPY]));
    uint32_t op = site_key(keys->trace, site, KEY_PRODUCERS_OP);
    op = op != 0 ? op : site->op;
    if (site->scope == SCOPE_DEVICE)
        return spell_into(&keys->kernel_families, keys, spell_kernel_family, op);
    return site->annotates && !str_find(interned(keys->strings, op), ":")
               ? 0
               : spell_once(keys, KEY_FAMILY, spell_op_family, op);
}

DERIVER(derive_phase) {
    return spell_once(keys, KEY_PHASE, spell_phase, context->of[CONTEXT_PHASE]);
}

DERIVER(derive_parent) {
    return context->of[CONTEXT_PARENT];
}

DERIVER(derive_path) {
    return context->of[CONTEXT_PATH];
}

DERIVER(derive_stack) {
    return context->of[CONTEXT_STACK];
}

DERIVER(name_of_run) {
    return spell_once(keys, KEY_STEP, spell_step, derive_step(keys, site, context));
}

DERIVER(name_of_thread) {
    return site->thread_name;
}

DERIVER(name_of_process) {
    return site->process_name;
}

/* clang-format off */
const struct key_info key_infos[KEY_FIRST_ARG + 1] = {
    [KEY_OP] = {"op", "the operation", .is_an_op = true},
    [KEY_NAME] = {"name", "the name as the producer wrote it"},
    [KEY_BASE] = {"base", "the op without template arguments, parameters or a trailing .N",
        derive_base},
    [KEY_NODE] = {"node", "the node of the model"},
    [KEY_SIGNATURE] = {"signature", "the types and shapes of the tensors",
        derive_signature, BIT(CONTEXT_LAUNCHER)},
    [KEY_SHAPE] = {"shape", "the shapes alone",
        derive_shape, BIT(CONTEXT_LAUNCHER)},
    [KEY_DTYPE] = {"dtype", "the types alone",
        derive_dtype, BIT(CONTEXT_LAUNCHER)},
    [KEY_CATEGORY] = {"category", "the event's category, or the table's section"},
    [KEY_THREAD] = {"thread", "PID/TID, or the one id that the producer gives",
        .remark = name_of_thread},
    [KEY_PROCESS] = {"process", "the process id", .remark = name_of_process},
    [KEY_THREAD_NAME] = {"thread_name", "the name of the thread"},
    [KEY_PROCESS_NAME] = {"process_name", "the name of the process"},
    [KEY_DEVICE] = {"device", "the device or execution provider"},
    [KEY_FILE] = {"file", "the input", derive_file},
    [KEY_RANK] = {"rank", "the rank in a distributed job", .numeric = true},
    [KEY_RUN] = {"run", "the inference or step, from 1 in each recording",
        derive_run, BIT(CONTEXT_RUN), .numeric = true, .remark = name_of_run},
    [KEY_STEP] = {"step", "the producer's own number for the run",
        derive_step, BIT(CONTEXT_RUN), .numeric = true},
    [KEY_LAUNCHER] = {"launcher", "the host op that launched a device span",
        derive_launcher, BIT(CONTEXT_LAUNCHER), .is_an_op = true},
    [KEY_MODULE] = {"module", "the innermost nn.Module, or the module of an ONNX node",
        derive_module, BIT(CONTEXT_MODULE)},
    [KEY_PHASE] = {"phase", "data, forward, backward or optimizer",
        derive_phase, BIT(CONTEXT_PHASE)},
    [KEY_STAGE] = {"stage", "prefill, decode, mixed or idle, in a server's step",
        derive_stage, BIT(CONTEXT_STAGE)},
    [KEY_SOURCE] = {"source", "the user's own line of Python that it ran under",
        derive_source, BIT(CONTEXT_SOURCE)},
    [KEY_FAMILY] = {"family", "matmul, attention, convolution and the like", derive_family},
    [KEY_KIND] = {"kind", "compute, memory or communication, for a device span"},
    [KEY_PARENT] = {"parent", "the op of the enclosing span",
        derive_parent, BIT(CONTEXT_PARENT), .is_an_op = true},
    [KEY_PATH] = {"path", "the ops from the outermost span down, joined by ;",
        derive_path, BIT(CONTEXT_PATH)},
    [KEY_STACK] = {"stack", "the same, with autograd's ops under their caller",
        derive_stack, BIT(CONTEXT_STACK)},
    [KEY_SIMD] = {"simd", "whether onnx-mlir vectorised the node, and why"},
    [KEY_PAR] = {"par", "whether onnx-mlir parallelised the node, and why"},
    [KEY_NNPA] = {"nnpa", "why onnx-mlir kept the node off the NNPA"},
    [KEY_FIRST_ARG] = {ARG_PREFIX "NAME",
        "a member of the event's args, or a named group of a log pattern"},
};
/* clang-format on */

uint32_t key_value(struct key_source *keys, enum key key, const struct site *site,
                   const struct context *context) {
    uint32_t stated = site_key(keys->trace, site, key);
    if (stated != 0)
        return stated;
    key_deriver *derive = key_info(key)->derive;
    return derive ? derive(keys, site, context) : 0;
}

bool key_matches(struct key_source *keys, enum key key, struct regex_memo *memo, uint32_t value) {
    if (set_has(PATH_KEYS, key))
        value = spell_once(keys, KEY_PATH, spell_path, value);
    return regex_memo_find(memo, keys->strings, value, keys->trace->err);
}

void key_source_free(struct key_source *keys) {
    for (size_t i = 0; i < ARRAY_LEN(keys->spelled); i++)
        vec_free(&keys->spelled[i]);
    vec_free(&keys->kernel_families);
    vec_free(&keys->scratch);
    vec_each (recording, &keys->recordings)
        vec_free(&recording->steps);
    vec_free(&keys->recordings);
}

bit_set keys_in(const key_list *keys) {
    bit_set set = 0;
    vec_each (key, keys)
        set |= BIT(*key);
    return set;
}

bit_set keys_implied(bit_set keys) {
    if (set_has(keys, KEY_OP))
        keys |= BIT(KEY_BASE) | BIT(KEY_FAMILY);
    return set_has(keys, KEY_SIGNATURE) ? keys | SHAPE_KEYS : keys;
}

bit_set keys_context(bit_set keys) {
    bit_set context = 0;
    while (keys != 0)
        context |= key_info(set_take(&keys))->context;
    return context;
}

bool key_check_name(struct str name, struct error *err) {
    if (!utf8_is_valid(name))
        return error_set(err, "a key is not valid UTF-8");
    if (str_starts(name, ARG_PREFIX) && !str_is(name, ARG_PREFIX))
        return true;
    size_t index;
    struct names keys = NAMES_OF_ROWS(key_infos, ARRAY_LEN(key_infos));
    keys.listed_by = "opstat help keys";
    return names_choose(keys, "key", name, &index, err);
}

const char *request_key_name(const struct request *request, enum key key) {
    return key_is_arg(key) ? request->arg_keys[key - KEY_FIRST_ARG] : key_infos[key].name;
}

bool request_find_key(const struct request *request, struct str name, enum key *out) {
    for (enum key key = 0; key < KEY_COUNT && request_key_name(request, key); key++)
        if (str_is(name, request_key_name(request, key))) {
            *out = key;
            return true;
        }
    return false;
}

static bool add_arg(struct request *request, struct str name, enum key *out, struct error *err) {
    for (size_t i = 0; i < MAX_ARG_KEYS; i++)
        if (!request->arg_keys[i]) {
            request->arg_keys[i] = str_copy(name);
            *out = (enum key)(KEY_FIRST_ARG + i);
            return true;
        }
    return error_set(err, "at most %d arg.NAME keys can be used at once", MAX_ARG_KEYS);
}

bool request_add_key(struct request *request, struct str name, enum key *out, struct error *err) {
    if (!key_check_name(name, err))
        return false;
    if (!request_find_key(request, name, out) && !add_arg(request, name, out, err))
        return false;
    request->keys |= BIT(*out);
    return true;
}
