#include "trace/source.h"

/* Packages and modules that the user calls, but does not write. Models live in transformers and
 * vLLM, so those are not among them. */
static const char libraries[] =
    "torch torchvision torchaudio triton functorch numpy scipy pandas PIL einops tqdm sympy jax "
    "jaxlib tensorflow "
    /* the standard library */
    "_collections_abc _weakrefset abc argparse ast asyncio base64 bisect bz2 codecs collections "
    "concurrent contextlib "
    "contextvars copy copyreg csv ctypes dataclasses datetime decimal dis encodings enum fnmatch "
    "fractions functools genericpath "
    "glob gzip hashlib heapq hmac http importlib inspect io json linecache logging lzma "
    "multiprocessing numbers operator os pathlib "
    "pickle posixpath pprint queue random re reprlib runpy selectors shutil signal socket "
    "sre_compile sre_parse ssl statistics "
    "string struct subprocess tarfile tempfile textwrap threading tokenize traceback types typing "
    "unittest urllib uuid warnings "
    "weakref zipfile "
    /* JAX records only the last part of a path */
    "api api_util array array_methods core dispatch dtypes linear_util pjit profiler pxla "
    "traceback_util tree_util xla_bridge "
    "fromnumeric";

enum { HASH_LENGTH = 40 }; /* Inductor's files have longer names than this */

struct frame {
    struct str file, line, function;
};

/* "FILE(LINE): FUNCTION" from PyTorch, or "$FILE:LINE FUNCTION" from JAX. */
static struct frame parse_frame(struct str name) {
    struct frame frame = {0};
    const char *middle = str_find(name, "): ");
    if (str_strip_prefix(&name, "$")) {
        frame.file = str_split(&name, ' ');
        frame.function = name;
        frame.line = str_split_last(&frame.file, ':');
    } else if (middle) {
        frame.file = str_range(name.at, middle);
        frame.function = str_range(middle + strlen("): "), str_end(name));
        frame.line = str_split_last(&frame.file, '(');
    }
    return frame;
}

struct str frame_function(struct str name) {
    struct str function = parse_frame(name).function;
    return function.len > 0 ? function : name;
}

static bool is_users(struct str file) {
    if (!str_ends(file, ".py") || str_starts(file, "<") || str_find(file, "torchinductor_"))
        return false;
    const char *packages = str_find(file, "-packages/");
    if (packages)
        file = str_range(packages + strlen("-packages/"), str_end(file));
    else if (str_find(file, "/lib/python3"))
        return false;
    str_strip_suffix(&file, ".py");
    struct str folder = file, module = str_split_last(&folder, '/'),
               package = str_split(&file, '/');
    if (module.len > HASH_LENGTH && !str_find(module, "_"))
        return false;
    for (struct str rest = str_of(libraries), word; (word = str_take_word(&rest)).len > 0;)
        if (str_equal(word, package))
            return false;
    return true;
}

void trace_label_sources(struct trace *trace) {
    vec_each (site, &trace->sites) {
        if (site->scope != SCOPE_PYTHON)
            continue;
        struct frame frame = parse_frame(trace_text(trace, site->name));
        if (is_users(frame.file) && !str_starts(frame.function, "__torch_"))
            site_set_key(trace, site, KEY_SOURCE,
                         trace_printf(trace, "%.*s:%.*s", (int)frame.file.len, frame.file.at,
                                      (int)frame.line.len, frame.line.at));
    }
}
