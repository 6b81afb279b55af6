/* Perfetto's protobuf: a stream of packets, each from one of several writers' sequences. */
#include <inttypes.h>

#include "parser/io/decoders.h"
#include "parser/protobuf/perfetto/events.h"
#include "parser/protobuf/perfetto/ftrace.h"
#include "parser/protobuf/records.h"
#include "parser/reader.h"

enum {
    TRACE_PACKET = WIRE_BYTES(1),

    PACKET_FTRACE = WIRE_BYTES(1),
    PACKET_PROCESS_TREE = WIRE_BYTES(2),
    PACKET_CLOCK_SNAPSHOT = WIRE_BYTES(6),
    PACKET_TIMESTAMP = WIRE_VARINT(8),
    PACKET_SEQUENCE = WIRE_VARINT(10),
    PACKET_EVENT = WIRE_BYTES(11),
    PACKET_INTERNED = WIRE_BYTES(12),
    PACKET_FLAGS = WIRE_VARINT(13),
    PACKET_STATS = WIRE_BYTES(35),
    PACKET_CLEARS_STATE = WIRE_VARINT(41),
    PACKET_FOLLOWS_LOSS = WIRE_VARINT(42),
    PACKET_ZLIB = WIRE_BYTES(50),
    PACKET_GPU_EVENT = WIRE_BYTES(53),
    PACKET_CLOCK = WIRE_VARINT(58),
    PACKET_DEFAULTS = WIRE_BYTES(59),
    PACKET_TRACK = WIRE_BYTES(60),
    PACKET_IS_FIRST = WIRE_VARINT(87),
    PACKET_ZSTD = WIRE_BYTES(133),

    STATS_BUFFER = WIRE_BYTES(1),
    BUFFER_CHUNKS_OVERWRITTEN = WIRE_VARINT(3),
    BUFFER_CHUNKS_DISCARDED = WIRE_VARINT(18),
    BUFFER_WRITER_LOSSES = WIRE_VARINT(19),
};

enum { CLEARS_STATE = 1, NEEDS_STATE = 2 }; /* a packet's flags */
enum { MAX_PACKET_MIB = 64, MAX_PACKET = MAX_PACKET_MIB << 20 };

struct packet {
    uint64_t timestamp, flags;
    uint32_t sequence, clock;
    bool has_timestamp, adds_state, follows_loss, is_first;
    struct field content;
    uint64_t unread_tag; /* of content that is passed over; 0 for none */
};

enum { COUNTED_FIELDS = 256 }; /* the last stands for all higher ones */

struct perfetto {
    struct trace *trace;
    struct track_events events;
    struct atrace atrace;
    VEC(struct sequence) sequences;
    struct id_map sequence_index; /* gives 1 + an index into `sequences` */
    /* A thread's packets come in a row. Keeping its sequence and its lane at hand saves 9%. */
    struct sequence *latest;
    bool told_of_full_buffer;
    uint64_t unread[COUNTED_FIELDS]; /* packets, by the number of their content's field */
    struct buf inflated;
    uint64_t inflated_before; /* places count these bytes too, so that they stay in order */
};

static bool is_compressed(const struct field *content) {
    return content->tag == PACKET_ZLIB || content->tag == PACKET_ZSTD;
}

/* False if it is malformed. */
static bool parse(struct str message, struct packet *packet) {
    *packet = (struct packet){0};
    for (struct field f; wire_take(&message, &f);)
        switch (f.tag) {
        case PACKET_TIMESTAMP:
            packet->timestamp = f.number;
            packet->has_timestamp = true;
            break;
        case PACKET_SEQUENCE: packet->sequence = (uint32_t)f.number; break;
        case PACKET_CLOCK: packet->clock = (uint32_t)f.number; break;
        case PACKET_FLAGS: packet->flags |= f.number; break;
        case PACKET_CLEARS_STATE: packet->flags |= f.number ? CLEARS_STATE : 0; break;
        case PACKET_FOLLOWS_LOSS: packet->follows_loss = f.number; break;
        case PACKET_IS_FIRST: packet->is_first = f.number; break;
        case PACKET_DEFAULTS:
        case PACKET_INTERNED:
        case PACKET_TRACK: packet->adds_state = true; break;
        case PACKET_EVENT:
        case PACKET_FTRACE:
        case PACKET_PROCESS_TREE:
        case PACKET_CLOCK_SNAPSHOT:
        case PACKET_STATS:
        case PACKET_ZLIB:
        case PACKET_ZSTD: packet->content = f; break;
        default: packet->unread_tag = field_type(&f) == TYPE_BYTES ? f.tag : packet->unread_tag;
        }
    return message.len == 0;
}

static struct sequence *find_sequence(struct perfetto *p, uint32_t id) {
    uint32_t number = id_map_get(&p->sequence_index, id);
    if (number != 0)
        return &p->sequences.at[number - 1];
    vec_push(&p->sequences, (struct sequence){.id = id, .default_clock = CLOCK_BY_DEFAULT});
    id_map_set(&p->sequence_index, id, (uint32_t)p->sequences.len);
    return &vec_last(&p->sequences);
}

static void warn_of_loss(struct perfetto *p, struct sequence *sequence, uint64_t place) {
    if (!sequence->told_of_loss)
        trace_warn(p->trace, WARN_LOST_EVENTS, place,
                   "Perfetto lost packets here; record with a larger buffer");
    sequence->told_of_loss = true;
}

/* Every sequence starts with this mark, so it means a loss only where events came before. */
static void note_loss(struct perfetto *p, struct sequence *sequence, const struct packet *packet,
                      uint64_t place) {
    sequence->lacks_state = true;
    if (!sequence->has_events || packet->is_first)
        return;
    warn_of_loss(p, sequence, place);
    uint32_t index = lane_index(&p->events.lanes, sequence->default_track);
    pairing_add_loss(&p->events.lanes.all.at[index].pairing,
                     (struct span){.start = sequence->latest_time, .place = place});
}

static void note_stats(struct perfetto *p, struct str stats, uint64_t place) {
    for (struct field f; !p->told_of_full_buffer && wire_take(&stats, &f);) {
        if (f.tag != STATS_BUFFER)
            continue;
        p->told_of_full_buffer = wire_find(f.bytes, BUFFER_CHUNKS_OVERWRITTEN).number > 0 ||
                                 wire_find(f.bytes, BUFFER_CHUNKS_DISCARDED).number > 0 ||
                                 wire_find(f.bytes, BUFFER_WRITER_LOSSES).number > 0;
        if (p->told_of_full_buffer)
            trace_warn(p->trace, WARN_LOST_EVENTS, place,
                       "Perfetto says that a buffer was full; record with a larger one");
    }
}

static void add_state(struct perfetto *p, struct sequence *sequence, struct str message) {
    for (struct field f; wire_take(&message, &f);)
        switch (f.tag) {
        case PACKET_DEFAULTS: sequence_set_defaults(sequence, f.bytes); break;
        case PACKET_INTERNED: sequence_intern(sequence, p->trace, f.bytes); break;
        case PACKET_TRACK: lanes_add_descriptor(&p->events.lanes, f.bytes); break;
        default: break;
        }
}

/* Even a packet that is of no interest may advance a clock. */
static inline int64_t time_of(struct perfetto *p, const struct sequence *sequence,
                              const struct packet *packet) {
    uint32_t clock = packet->clock != 0 ? packet->clock : sequence->default_clock;
    int64_t time;
    bool is_usable = packet->has_timestamp &&
                     clocks_read(&p->events.clocks, sequence->id, clock, packet->timestamp, &time);
    return is_usable ? time : NO_NUMBER;
}

static void add_track_event(struct perfetto *p, struct sequence *sequence, struct str event,
                            int64_t time, uint64_t place) {
    sequence->has_events = true;
    sequence->latest_time = MAX(sequence->latest_time, time);
    track_events_add(&p->events, &(struct envelope){sequence, time, place}, event);
}

static void add_content(struct perfetto *p, struct sequence *sequence, const struct packet *packet,
                        uint64_t place) {
    struct str content = packet->content.bytes;
    int64_t time = time_of(p, sequence, packet);
    switch (packet->content.tag) {
    case PACKET_EVENT: add_track_event(p, sequence, content, time, place); break;
    case PACKET_FTRACE:
        sequence->has_events = true;
        if (!ftrace_add_bundle(&p->atrace, &p->events.clocks, content, place))
            trace_warn(p->trace, WARN_BAD_EVENT, place, "skipped the rest of a malformed packet");
        break;
    case PACKET_CLOCK_SNAPSHOT:
        clocks_add_snapshot(&p->events.clocks, sequence->id, content);
        break;
    case PACKET_PROCESS_TREE: lanes_add_process_tree(&p->events.lanes, content); break;
    case PACKET_STATS: note_stats(p, content, place); break;
    default: break;
    }
}

/* Returns its content if that is compressed packets, for the caller to see to. */
static struct field add_packet(struct perfetto *p, struct str message, uint64_t place) {
    struct packet packet;
    if (!parse(message, &packet)) {
        trace_warn(p->trace, WARN_BAD_EVENT, place, "skipped a malformed packet");
        return (struct field){0};
    }
    if (is_compressed(&packet.content))
        return packet.content;
    if (!p->latest || p->latest->id != packet.sequence)
        p->latest = find_sequence(p, packet.sequence);
    struct sequence *sequence = p->latest;
    if (packet.unread_tag != 0 && packet.content.tag == 0)
        p->unread[MIN(packet.unread_tag >> 3, COUNTED_FIELDS - 1)]++;
    if (packet.follows_loss)
        note_loss(p, sequence, &packet, place);
    if (packet.flags & CLEARS_STATE)
        sequence_clear(sequence);
    /* All that ftrace interns is the kernel's symbols. */
    bool needs_state = packet.flags & NEEDS_STATE && packet.content.tag != PACKET_FTRACE;
    if (needs_state && sequence->lacks_state) {
        if (packet.content.tag == PACKET_EVENT)
            warn_of_loss(p, sequence, place);
        return (struct field){0};
    }
    if (packet.adds_state)
        add_state(p, sequence, message);
    add_content(p, sequence, &packet, place);
    return (struct field){0};
}

/* Of a packet that is cut, only a list of events or of packets has anything whole to give. */
static struct field add_remains(struct perfetto *p, struct str message, uint64_t place) {
    for (struct field f; wire_take_remains(&message, &f);) {
        if (f.tag == PACKET_FTRACE)
            ftrace_add_bundle(&p->atrace, &p->events.clocks, f.bytes, place);
        if (is_compressed(&f))
            return f;
    }
    return (struct field){0};
}

static struct field add_record(struct perfetto *p, const struct field *record, uint64_t place) {
    if (!field_is_whole(record))
        return add_remains(p, record->bytes, place);
    return add_packet(p, record->bytes, place);
}

static void add_compressed(struct perfetto *p, const struct field *content, uint64_t place) {
    struct trace *trace = p->trace;
    enum compression compression =
        content->tag == PACKET_ZLIB ? COMPRESSION_ZLIB : COMPRESSION_ZSTD;
    const char *damage =
        decode_bytes(compression, content->bytes, MAX_PACKET, &p->inflated, trace->err);
    struct str rest = buf_str(&p->inflated);
    if (rest.len > MAX_PACKET)
        error_set(trace->err, "a packet inflates past the limit of %d MiB", MAX_PACKET_MIB);
    bool is_sound = true;
    for (struct field f; !failed(trace->err) && wire_take_remains(&rest, &f);) {
        is_sound &= f.tag == TRACE_PACKET && field_is_whole(&f);
        if (f.tag != TRACE_PACKET)
            break;
        if (add_record(p, &f, place + (uint64_t)(f.bytes.at - p->inflated.at)).tag != 0)
            error_set(trace->err, "compressed packets are nested in one another");
    }
    if (field_is_whole(content) && (damage || !is_sound || rest.len > 0))
        trace_warn(trace, WARN_LOST_EVENTS, place, "compressed packets are damaged%s%s",
                   damage ? ": " : "", damage ? damage : "");
    p->inflated_before += p->inflated.len;
}

static void read_packets(struct perfetto *p, struct source *src) {
    struct records records = {src, p->trace, "packet", MAX_PACKET_MIB, TRACE_PACKET};
    for (struct field record; records_next(&records, &record);) {
        uint64_t place = records_place(&records, record.bytes.at) + p->inflated_before;
        struct field compressed = add_record(p, &record, place);
        if (compressed.tag != 0)
            add_compressed(p, &compressed, place);
        if (failed(p->trace->err)) {
            error_locate(p->trace->err, "byte %" PRIu64, place);
            break;
        }
    }
    records_free(&records);
    vec_free(&p->inflated);
}

static void note_unread(const struct perfetto *p) {
    struct origin *origin = p->trace->origins.at;
    struct buf list = {0};
    for (size_t field = 0; field < COUNTED_FIELDS; field++)
        if (p->unread[field] > 0)
            buf_printf(&list, "%s%" PRIu64 " of field %zu%s", list.len > 0 ? ", " : "",
                       p->unread[field], field, field == COUNTED_FIELDS - 1 ? " or higher" : "");
    origin_note(origin, FACT_DETAIL, "packets not read", buf_str(&list));
    vec_free(&list);
    if (p->unread[PACKET_GPU_EVENT >> 3] > 0)
        origin_notice(origin, "GPU events",
                      "The trace has %" PRIu64
                      " packets of GPU events, which are not read, so the GPU's time is missing.",
                      p->unread[PACKET_GPU_EVENT >> 3]);
}

static void perfetto_read(struct source *src, MAYBE_UNUSED const struct read_options *options,
                          struct trace *trace) {
    struct perfetto p = {.trace = trace, .atrace = {.trace = trace}};
    track_events_init(&p.events, trace);
    read_packets(&p, src);
    track_events_finish(&p.events);
    atrace_finish(&p.atrace);
    lanes_name_sites(&p.events.lanes);
    note_unread(&p);
    track_events_free(&p.events);
    trace_regroup(trace, false);
    vec_each (sequence, &p.sequences)
        sequence_clear(sequence);
    vec_free(&p.sequences);
    id_map_free(&p.sequence_index);
}

static bool shows_sign(struct str packet) {
    for (struct field f; wire_take_remains(&packet, &f);) {
        bool is_telling = f.tag == PACKET_CLOCK_SNAPSHOT || f.tag == PACKET_TIMESTAMP ||
                          f.tag == PACKET_SEQUENCE || f.tag == PACKET_TRACK;
        if (is_compressed(&f) || (is_telling && field_is_whole(&f)))
            return true;
    }
    return false;
}

/* A packet's tag is a line feed, with which text may start as well. */
static bool is_text(struct str head) {
    for (size_t i = 0; i < head.len; i++)
        if ((unsigned char)head.at[i] < ' ' && !is_blank(head.at[i]) && head.at[i] != '\x1b')
            return false;
    return true;
}

/* There is no magic number, so the first packets must parse exactly, and one must look like it. */
static enum likeness perfetto_probe(struct str head) {
    enum { ENOUGH_PACKETS = 4, FIRST_BYTES = 256 };
    if (is_text((struct str){head.at, MIN(head.len, FIRST_BYTES)}))
        return UNLIKE;
    bool has_sign = false;
    size_t count = 0;
    for (struct field f; (count < ENOUGH_PACKETS || !has_sign) && wire_take_remains(&head, &f);) {
        if (f.tag != TRACE_PACKET || (field_is_whole(&f) && !wire_is_message(f.bytes)))
            return has_sign && count > 1 ? POSSIBLE : UNLIKE;
        has_sign |= shows_sign(f.bytes);
        count++;
    }
    if (!has_sign)
        return UNLIKE;
    return count > 1 || head.len == 0 ? CERTAIN : UNLIKE;
}

const struct reader perfetto_reader = {"perfetto", "Perfetto's protobuf trace",
                                       .probe = perfetto_probe, .read = perfetto_read};
