#include "cli/export/span_table.h"

#include "base/decimal.h"
#include "stats/analyses/measures.h"
#include "stats/fold.h"

/* The main selection has the keys of a span. This one has a group for each, for its columns. */
enum { SINGLE_SPANS = MAIN_SELECTION + 1 };

struct span_row {
    int64_t id, parent, launch; /* 0 for none */
    int64_t start, total, self;
    uint32_t group;
};

static struct field integer_field(int64_t value) {
    return (struct field){CELL_INTEGER, value};
}

static struct field id_field(int64_t id) {
    return id != 0 ? integer_field(id) : (struct field){CELL_NULL};
}

static struct field text_field(struct str text) {
    return (struct field){text.at ? CELL_TEXT : CELL_NULL, .text = text};
}

static struct field key_field(enum key key, struct str text) {
    int64_t number;
    return key_info(key)->numeric && decimal_read(text, 0, &number) ? integer_field(number)
                                                                    : text_field(text);
}

static struct field column_field(const struct column *column, struct sums *sums) {
    struct cell cell = column->get(&(struct figures){sums}, column->which);
    if (cell.type == CELL_REAL)
        return (struct field){CELL_REAL, .real = cell.real};
    return cell.type == CELL_INTEGER ? integer_field(cell.integer) : (struct field){CELL_NULL};
}

/* `sums` are those of the span alone, and may be NULL if the table has no columns. */
static void write_row(struct span_table *table, const struct fold *fold, const struct span_row *row,
                      struct sums *sums) {
    const struct tally *tally = fold->tally;
    const struct field fixed[] = {
        id_field(row->id),         id_field(row->parent),
        id_field(row->launch),     text_field(str_of(scope_names[tally_scope(tally, row->group)])),
        integer_field(row->start), integer_field(row->total),
        integer_field(row->self),
    };
    table->fields.len = 0;
    vec_append(&table->fields, fixed, ARRAY_LEN(fixed));
    struct arena paths = {0};
    const uint32_t *value = tally_keys(tally, row->group);
    vec_each (key, &fold->query->by)
        vec_push(&table->fields, key_field(*key, tally_label(tally, *key, *value++, &paths).value));
    vec_each (column, &table->columns)
        vec_push(&table->fields, column_field(*column, sums));
    row_writer_add(&table->writer, &table->fields);
    arena_free(&paths);
    table->rows++;
}

static void add_slice(void *state, const struct fold *fold, const struct slice *slice,
                      const uint32_t *groups) {
    struct span_table *table = *(struct span_table **)state;
    for (size_t i = 0; i < slice->count; i++) {
        const struct span *span = &slice->spans[i];
        uint32_t depth = slice_depth(slice, i), launch = slice->contexts[i].of[CONTEXT_LAUNCH];
        bool is_launched = slice->track->scope == SCOPE_DEVICE && is_a_launch(launch);
        struct span_row row = {
            .id = table->earlier_spans + slice->first_number + (int64_t)i + 1,
            .parent = depth > 0 ? *vec_slot(&table->ancestors, depth - 1) : 0,
            .launch = is_launched ? table->earlier_spans + launch : 0,
            .start = span->start - fold->walk->first_start,
            .total = span->duration,
            .self = slice->self[i],
            .group = groups[i],
        };
        *vec_slot(&table->ancestors, depth) = slice_is_merged(slice, i) ? row.parent : row.id;
        if (row.group != 0 && table->columns.len > 0)
            vec_push(&table->held, row);
        else if (row.group != 0)
            write_row(table, fold, &row, NULL);
    }
}

/* Nothing of a trace is kept, so that any number of them fit. */
static void end_trace(void *state, const struct fold *fold) {
    struct span_table *table = *(struct span_table **)state;
    for (uint32_t i = 0; i < table->held.len; i++)
        write_row(table, fold, &table->held.at[i], fold_sums(fold, i + 1));
    table->held.len = 0;
    table->earlier_spans += fold->walk->spans_done;
    vec_each (groups, &fold->tally->groups)
        groups_free(groups);
}

#define OF_A_TABLE \
    .settings_size = sizeof(struct span_table *), .state_size = sizeof(struct span_table *)
static const struct analysis rows_analysis = {OF_A_TABLE, .context = BIT(CONTEXT_LAUNCH),
                                              .slice = add_slice};
/* It comes after all others, which may complete a column only at their own end. */
static const struct analysis ending_analysis = {OF_A_TABLE, .end = end_trace};

static bool is_of_one_span(const struct column *column) {
    return column->needs != NEEDS_NOTHING || strcmp(column->heading.name, "bytes") == 0;
}

static bool take_columns(struct span_table *table, const column_list *columns, struct error *err) {
    static const char *const always_there[] = {"total", "self", NULL};
    vec_each (column, columns) {
        const char *name = (*column)->heading.name;
        bool is_there = str_among(str_of(name), always_there);
        vec_each (taken, &table->columns)
            is_there |= *taken == *column;
        if (is_there)
            continue;
        if (!is_of_one_span(*column))
            return error_set(
                err, "--columns: a single span has no %s; `opstat report` adds spans up", name);
        vec_push(&table->columns, *column);
    }
    return true;
}

bool span_table_prepare(struct span_table *table, struct query *query, const column_list *columns,
                        struct error *err) {
    if (!take_columns(table, columns, err))
        return false;
    query->is_streamed = true;
    query_select(query, query->by.len);
    query_add(query, MAIN_SELECTION, &rows_analysis, &table);
    if (table->columns.len > 0) {
        query_select(query, 1)->is_per_span = true;
        query_add(query, SINGLE_SPANS, &memory_analysis, NULL);
    }
    vec_each (column, &table->columns)
        query_add(query, SINGLE_SPANS, (*column)->analysis, NULL);
    query_add(query, query->selections.len - 1, &ending_analysis, &table);
    return true;
}

bool span_table_begin(struct span_table *table, const struct query *query, bool as_database) {
    static const char *const fixed[] = {"id",       "parent_id", "launch_id", "scope",
                                        "start_ns", "total_ns",  "self_ns"};
    struct arena names = {0};
    for (size_t i = 0; i < ARRAY_LEN(fixed); i++)
        vec_push(&table->fields,
                 (struct field){strcmp(fixed[i], "scope") == 0 ? CELL_TEXT : CELL_INTEGER,
                                .text = str_of(fixed[i])});
    vec_each (key, &query->by)
        vec_push(&table->fields,
                 (struct field){key_info(*key)->numeric ? CELL_INTEGER : CELL_TEXT,
                                .text = str_of(request_key_name(&query->request, *key))});
    struct buf name = {0};
    vec_each (column, &table->columns) {
        const struct heading *heading = &(*column)->heading;
        name.len = 0;
        buf_printf(&name, "%s%s", heading->name, quantity_is_time(heading->quantity) ? "_ns" : "");
        bool is_rate = (*column)->parts != NULL;
        vec_push(&table->fields, (struct field){is_rate ? CELL_REAL : CELL_INTEGER,
                                                .text = arena_copy(&names, buf_str(&name))});
    }
    bool ok = row_writer_begin(&table->writer, &table->fields, as_database);
    vec_free(&name);
    arena_free(&names);
    return ok;
}

void span_table_free(struct span_table *table) {
    row_writer_end(&table->writer);
    vec_free(&table->columns);
    vec_free(&table->ancestors);
    vec_free(&table->held);
    vec_free(&table->fields);
}
