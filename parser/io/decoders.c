#include "parser/io/decoders.h"

#include <errno.h>
#include <iconv.h>
#include <isa-l/igzip_lib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define GZIP_MAGIC "\x1f\x8b"

/* Ends the stream after the `produced` bytes that came before the damage. */
static size_t give_up(struct stream *s, size_t produced, const char *damage) {
    if (!s->trouble->damage)
        s->trouble->damage = damage;
    s->ended = true;
    return produced;
}

/* Passes over the zeros that block devices and tar pad with, and says whether anything is left. */
static bool skip_padding(struct stream *in) {
    for (struct str next; (next = stream_peek(in, 1)).len > 0; stream_skip(in, 1))
        if (next.at[0] != '\0')
            return true;
    return false;
}

static size_t gzip_produce(struct stream *s, char *to, size_t size) {
    enum { WHOLE_HEADER = 4096 }; /* ISA-L wants a member's header in one piece */
    struct inflate_state *z = s->state;
    for (;;) {
        if (z->block_state == ISAL_BLOCK_FINISH) {
            if (!skip_padding(s->inner))
                return 0;
            if (!str_starts(stream_peek(s->inner, 2), GZIP_MAGIC))
                return give_up(s, 0, "what follows the gzip stream is not gzip");
            isal_inflate_reset(z);
            z->crc_flag = ISAL_GZIP;
        }
        struct str in = stream_peek(s->inner, WHOLE_HEADER);
        z->next_in = (uint8_t *)in.at;
        z->avail_in = (uint32_t)in.len;
        z->next_out = (uint8_t *)to;
        z->avail_out = (uint32_t)size;
        int status = isal_inflate(z);
        size_t consumed = in.len - z->avail_in, produced = size - z->avail_out;
        stream_skip(s->inner, consumed);
        if (status == ISAL_INCORRECT_CHECKSUM)
            return give_up(s, produced, "the gzip checksum is wrong, so any of it may be corrupt");
        if (status < 0)
            return give_up(s, produced, "the gzip stream is corrupt");
        if (produced > 0)
            return produced;
        if (consumed == 0 && z->block_state != ISAL_BLOCK_FINISH)
            return give_up(s, 0, "the gzip stream is cut short");
    }
}

static void gzip_close(struct stream *s) {
    free(s->state);
}

static void gzip_open(struct stream *s) {
    struct inflate_state *z = s->state = mem_alloc(1, sizeof *z);
    isal_inflate_init(z);
    z->crc_flag = ISAL_GZIP;
    s->produce = gzip_produce;
    s->close = gzip_close;
}

struct zstd {
    ZSTD_DCtx *context;
    bool between_frames;
    size_t wanted; /* bytes up to the end of the block in hand */
};

static size_t zstd_produce(struct stream *s, char *to, size_t size) {
    struct zstd *z = s->state;
    for (;;) {
        if (z->between_frames && !skip_padding(s->inner))
            return 0;
        struct str next = stream_peek(s->inner, 1);
        ZSTD_inBuffer in = {next.at, next.len, 0};
        /* One block a call: a call that fails does not count the good blocks before. */
        ZSTD_outBuffer out = {to, size, 0};
        in.size = MIN(in.size, MAX(z->wanted, 1));
        size_t status = ZSTD_decompressStream(z->context, &out, &in);
        stream_skip(s->inner, in.pos);
        switch (ZSTD_getErrorCode(status)) {
        case ZSTD_error_no_error: break;
        case ZSTD_error_memory_allocation: mem_exhausted();
        case ZSTD_error_frameParameter_windowTooLarge: /* six bytes could claim gigabytes */
            error_set(&s->trouble->failure, "its zstd window is over the limit of 128 MiB; "
                                            "pipe it in: zstd -dc --long=31 FILE | opstat -");
            return 0;
        case ZSTD_error_checksum_wrong:
            return give_up(s, out.pos, "the zstd checksum is wrong, so any of it may be corrupt");
        default: return give_up(s, out.pos, "the zstd stream is corrupt");
        }
        z->between_frames = status == 0;
        z->wanted = status;
        if (out.pos > 0)
            return out.pos;
        if (next.len == 0 && !z->between_frames)
            return give_up(s, 0, "the zstd stream is cut short");
    }
}

static void zstd_close(struct stream *s) {
    ZSTD_freeDCtx(((struct zstd *)s->state)->context);
    free(s->state);
}

static void zstd_open(struct stream *s) {
    struct zstd *z = s->state = mem_alloc(1, sizeof *z);
    z->context = mem_check(ZSTD_createDCtx());
    z->between_frames = true;
    s->produce = zstd_produce;
    s->close = zstd_close;
}

static size_t utf16_produce(struct stream *s, char *to, size_t size) {
    struct str next = stream_peek(s->inner, 6); /* the byte order mark and any one character */
    char *in = (char *)next.at, *out = to;
    size_t in_left = next.len, out_left = size;
    iconv(s->state, &in, &in_left, &out, &out_left);
    stream_skip(s->inner, next.len - in_left);
    if (out_left < size || in_left == 0)
        return size - out_left;
    return give_up(s, 0, errno == EINVAL ? "the UTF-16 text is cut short" : "invalid UTF-16");
}

static void utf16_close(struct stream *s) {
    iconv_close(s->state);
}

static void utf16_open(struct stream *s) {
    s->state = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)s->state == -1) {
        error_set(&s->trouble->failure, "cannot convert UTF-16: %s", strerror(errno));
        s->ended = true;
        return;
    }
    s->produce = utf16_produce;
    s->close = utf16_close;
}

static const struct {
    const char *magic, *name;
    void (*open)(struct stream *s);
} decoders[] = {
    {GZIP_MAGIC, "gzip", gzip_open},         {"\x28\xb5\x2f\xfd", "zstd", zstd_open},
    {"\x50\x2a\x4d\x18", "zstd", zstd_open}, /* pzstd starts with a skippable frame */
    {"\xff\xfe", "UTF-16", utf16_open},      {"\xfe\xff", "UTF-16", utf16_open},
};

const char *decoder_push(struct stream **s) {
    struct str head = stream_peek(*s, 4);
    for (size_t i = 0; i < ARRAY_LEN(decoders); i++) {
        if (!str_starts(head, decoders[i].magic))
            continue;
        struct stream *decoder = mem_alloc(1, sizeof *decoder);
        decoder->inner = *s;
        decoder->trouble = (*s)->trouble;
        decoders[i].open(decoder);
        *s = decoder;
        return decoders[i].name;
    }
    return NULL;
}
