#include "cli/saving/compressor.h"

#include <isa-l/igzip_lib.h>
#include <zstd.h>

enum { ROOM = 1 << 16 };

struct compressor {
    struct buf ready;
    ZSTD_CCtx *zstd; /* NULL for gzip */
    struct isal_zstream gzip;
    uint8_t gzip_tables[ISAL_DEF_LVL1_DEFAULT];
};

struct compressor *compressor_new(enum compression compression) {
    if (compression == COMPRESSION_NONE)
        return NULL;
    struct compressor *c = mem_alloc(1, sizeof *c);
    if (compression == COMPRESSION_ZSTD) {
        c->zstd = mem_check(ZSTD_createCCtx());
        return c;
    }
    isal_deflate_init(&c->gzip);
    c->gzip.gzip_flag = IGZIP_GZIP;
    c->gzip.level = 1;
    c->gzip.level_buf = c->gzip_tables;
    c->gzip.level_buf_size = sizeof c->gzip_tables;
    return c;
}

static void add_gzip(struct compressor *c, struct str bytes, bool is_last) {
    c->gzip.next_in = (uint8_t *)bytes.at;
    c->gzip.avail_in = (uint32_t)bytes.len;
    c->gzip.end_of_stream = is_last;
    do {
        vec_reserve(&c->ready, ROOM);
        c->gzip.next_out = (uint8_t *)c->ready.at + c->ready.len;
        c->gzip.avail_out = ROOM;
        isal_deflate(&c->gzip);
        c->ready.len += ROOM - c->gzip.avail_out;
    } while (c->gzip.avail_in > 0 || c->gzip.avail_out == 0);
}

static void add_zstd(struct compressor *c, struct str bytes, bool is_last) {
    ZSTD_inBuffer in = {bytes.at, bytes.len, 0};
    size_t unwritten;
    do {
        vec_reserve(&c->ready, ROOM);
        ZSTD_outBuffer out = {c->ready.at, c->ready.cap, c->ready.len};
        unwritten =
            ZSTD_compressStream2(c->zstd, &out, &in, is_last ? ZSTD_e_end : ZSTD_e_continue);
        if (ZSTD_isError(unwritten))
            mem_exhausted(); /* nothing else can go wrong with the default parameters */
        c->ready.len = out.pos;
    } while (in.pos < in.size || (is_last && unwritten > 0));
}

struct str compressor_add(struct compressor *c, struct str bytes, bool is_last) {
    c->ready.len = 0;
    if (c->zstd)
        add_zstd(c, bytes, is_last);
    else
        add_gzip(c, bytes, is_last);
    return buf_str(&c->ready);
}

void compressor_free(struct compressor *c) {
    if (!c)
        return;
    ZSTD_freeCCtx(c->zstd);
    vec_free(&c->ready);
    free(c);
}
