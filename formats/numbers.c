#include "formats/numbers.h"

#include <inttypes.h>
#include <math.h>

enum scale readable_unit(double nanoseconds) {
    return nanoseconds >= 1e12 ? SCALE_S : nanoseconds >= 1e6 ? SCALE_MS : SCALE_US;
}

static void add_time(struct buf *out, struct cell cell, enum scale unit, bool with_sign) {
    double value = cell_number(cell) / (double)scale_factor(unit);
    if (unit == SCALE_NS && cell.type == CELL_INTEGER)
        buf_printf(out, "%" PRId64, cell.integer);
    else if (value > 0 && value < 0.0005 && !with_sign)
        buf_puts(out, "<0.001");
    else
        buf_printf(out, with_sign && value != 0 ? "%+.*f" : "%.*f", unit == SCALE_NS ? 1 : 3,
                   value);
}

void add_bytes(struct buf *out, double bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    for (; fabs(bytes) >= 1024 && unit + 1 < ARRAY_LEN(units); unit++)
        bytes /= 1024;
    buf_printf(out, "%.*f %s", unit > 0, bytes, units[unit]);
}

static void add_metric(struct buf *out, double value, const char *unit) {
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P", "E"};
    size_t prefix = 0;
    for (; fabs(value) >= 999.95 && prefix + 1 < ARRAY_LEN(prefixes); prefix++)
        value /= 1000;
    buf_printf(out, "%.*f %s%s", prefix > 0, value, prefixes[prefix], unit);
}

void add_cell(struct buf *out, struct cell cell, enum quantity quantity, enum scale unit) {
    double value = cell_number(cell);
    if (cell.type == CELL_NULL || cell.type == CELL_JSON) {
        buf_putc(out, '-');
        return;
    }
    switch (quantity) {
    case AS_COUNT: buf_printf(out, "%.*f", value == floor(value) ? 0 : 2, value); break;
    case AS_COUNT_CHANGE:
        buf_printf(out, value != 0 ? "%+.*f" : "%.*f", value == floor(value) ? 0 : 2, value);
        break;
    case AS_TIME: add_time(out, cell, unit, false); break;
    case AS_TIME_CHANGE: add_time(out, cell, unit, true); break;
    case AS_BYTES: add_bytes(out, value); break;
    case AS_BYTE_RATE: add_metric(out, value, "B/s"); break;
    case AS_FLOPS: add_metric(out, value, "FLOP"); break;
    case AS_FLOP_RATE: add_metric(out, value, "FLOP/s"); break;
    case AS_SHARE: buf_printf(out, "%.1f%%", value); break;
    case AS_PERCENT_CHANGE: buf_printf(out, value != 0 ? "%+.1f%%" : "%.1f%%", value); break;
    case AS_PROBABILITY:
        buf_printf(out, value < 0.001 ? "<%.3f" : "%.3f", fmax(value, 0.001));
        break;
    case AS_TEXT: buf_puts(out, cell.type == CELL_WORD ? cell.word->shown : cell.text); break;
    }
}

void add_cell_with_unit(struct buf *out, struct cell cell, enum quantity quantity,
                        enum scale unit) {
    add_cell(out, cell, quantity, unit);
    if (quantity_is_time(quantity) && cell.type != CELL_NULL)
        buf_printf(out, " %s", scale_unit(unit));
}

void add_duration(struct buf *out, double nanoseconds) {
    enum scale unit = SCALE_NS;
    while (unit < SCALE_S && nanoseconds >= 1000 * (double)scale_factor(unit))
        unit += SCALE_US;
    buf_printf(out, "%.*f %s", unit == SCALE_NS ? 0 : 2, nanoseconds / (double)scale_factor(unit),
               scale_unit(unit));
}

void add_counted(struct buf *out, uint64_t count, const char *noun) {
    buf_printf(out, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}
