#include "cli/present/rank_part.h"

#include "formats/json.h"

static struct cell unless_negative(int64_t value) {
    return value >= 0 ? integer_cell(value) : NULL_CELL;
}

static struct cell unless_zero(uint32_t value) {
    return value > 0 ? integer_cell(value) : NULL_CELL;
}

/* Only differences between a rank's own times matter, so each rank's begin at 0. */
static void add_rows(struct document *document, struct table *table,
                     const struct rank_record *record, const struct tally *tally) {
    int64_t first = INT64_MAX;
    vec_each (own, &record->collectives)
        first = MIN(first, MIN(own->issued, own->start));
    vec_each (own, &record->collectives) {
        struct label labels[] = {{str_of(collective_names[own->kind])},
                                 {tally_text(tally, own->group)},
                                 {tally_text(tally, own->step)}};
        struct cell cells[] = {integer_cell(own->issued - first), integer_cell(own->start - first),
                               integer_cell(own->end - first),    unless_negative(own->sequence),
                               unless_negative(own->elements),    unless_negative(own->bytes),
                               unless_zero(own->group_size)};
        document_add_row(document, table, labels, cells);
    }
}

void present_rank_part(struct document *document, const rank_list *ranks,
                       const struct tally *tally) {
    struct key_heading keys[PART_ISSUED];
    struct heading columns[PART_FIELD_COUNT - PART_ISSUED];
    for (enum part_field field = 0; field < PART_ISSUED; field++)
        keys[field] = (struct key_heading){part_fields[field]};
    for (enum part_field field = PART_ISSUED; field < PART_FIELD_COUNT; field++)
        columns[field - PART_ISSUED] = (struct heading){part_fields[field]};
    vec_each (record, ranks) {
        struct table *table = document_table(document, "collectives", keys, ARRAY_LEN(keys),
                                             columns, ARRAY_LEN(columns));
        add_rows(document, table, record, tally);
        json_t *fields =
            json_pack("{sI so so so}", PART_RANK, (json_int_t)record->rank, PART_FILE,
                      tree_text(str_of(tally->origins.at[record->origin].path)), PART_WORLD_SIZE,
                      cell_to_json(unless_zero(record->world_size)), PART_GROUP_COUNT,
                      cell_to_json(unless_zero(record->group_count)));
        vec_push(&document->sections, (struct section){table, .fields = fields});
    }
}
