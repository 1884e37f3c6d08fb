#include "formats/plan/table.h"

#include <private/remedy.h>
#include <stdlib.h>
#include <string.h>

/* A sheet with more rows than this above its headings is no plan. */
enum { LISTED_RUNS = 12, MOST_EARLY_ROWS = 1 << 16 };

static void close_run(struct row_list *list)
{
    if (list->runs++ >= LISTED_RUNS) {
        list->unlisted += list->last - list->first + 1;
        return;
    }
    list->text =
        fm_label_format("%s%s%u", list->text.text, list->runs > 1 ? ", " : "", list->first);
    if (list->last > list->first)
        list->text = fm_label_format("%s%s%u", list->text.text,
                                     list->last == list->first + 1 ? ", " : "-", list->last);
}

static void leave_out(struct plan_table *table, enum row_kind kind, unsigned row)
{
    struct row_list *list = &table->left_out[kind];
    if (list->count && row != list->last + 1)
        close_run(list);
    if (!list->count++ || row != list->last + 1)
        list->first = row;
    list->last = row;
}

static struct fm_label rows_label(struct row_list list)
{
    close_run(&list);
    struct fm_label rows =
        fm_label_format("%s %s", list.count == 1 ? "row" : "rows", list.text.text);
    return list.unlisted ? fm_label_format("%s and %zu more", rows.text, list.unlisted) : rows;
}

static bool find_start(const struct table_row *row, const struct plan_request *request,
                       struct plan_columns *columns)
{
    if (!request->columns.numbered)
        return plan_columns_find(row, &request->columns, columns);
    *columns = plan_columns_by_number(&request->columns, NULL);
    /* A heading such as "Port 1" reads as a port. */
    return row_readable_ends(row, columns, request->labels) > 0 &&
           !plan_columns_find(row, &(struct column_choice){0}, &(struct plan_columns){0});
}

bool plan_table_starts_at(const struct table_row *row, const struct plan_request *request)
{
    struct plan_columns columns;
    return find_start(row, request, &columns);
}

bool plan_table_is_cable(const struct plan_table *table, const struct table_row *row)
{
    return table->started && row_readable_ends(row, &table->columns, table->request->labels) == 2;
}

static bool keep_early_row(struct plan_table *table, const struct table_row *row)
{
    if (row_filled_cells(row) < 3 || table->early_rows.count == MOST_EARLY_ROWS)
        return true;
    const char **cells = arena_alloc(&table->arena, row->count * sizeof *cells);
    bool ok = cells != NULL;
    for (size_t i = 0; ok && i < row->count; i++)
        if (row->cells[i])
            ok = (cells[i] = arena_copy_text(&table->arena, row->cells[i], strlen(row->cells[i])));
    return (ok &&
            ARRAY_PUSH(table->early_rows, (struct early_row){row->number, row->count, cells})) ||
           fm_fail_memory(table->error);
}

static void recall(const struct early_row *early, struct table_row *row)
{
    row->number = early->number;
    row->count = early->count;
    memcpy(row->cells, early->cells, early->count * sizeof *early->cells);
}

/* Sorting a sheet can leave its headings anywhere. */
static void name_early_cables(struct plan_table *table)
{
    struct table_row row;
    for (size_t i = 0; i < table->early_rows.count; i++) {
        recall(&table->early_rows.items[i], &row);
        if (row_readable_ends(&row, &table->columns, table->request->labels))
            leave_out(table, ROW_ABOVE_HEADINGS, row.number);
    }
    table->early_rows.count = 0;
}

static bool start_at_headings(struct plan_table *table, const struct table_row *row)
{
    table->started = true;
    name_early_cables(table);
    memset(table->above, 0, sizeof table->above);
    unsigned repeated = table->columns.repeated;
    unsigned unread = table->columns.unread;
    if (repeated)
        return fm_fail_at(table->error, table->source->name, row->number,
                          "column %u repeats the heading '%s'; rename it, or choose columns",
                          repeated, table_cell(row, repeated)) ||
               error_set_remedy(table->error, REMEDY_COLUMNS);
    return !unread ||
           plan_add_remark(table->plan, false, table->error,
                           "%s, row %u: column %u, '%s', may hold more cables, but is not read",
                           table->source->name, row->number, unread, table_cell(row, unread));
}

/* Of the rows above the first cable, the one with most cells is taken for headings. */
static void start_at_cable(struct plan_table *table)
{
    table->started = true;
    struct table_row row;
    const struct early_row *headings = NULL;
    size_t most = 0;
    for (size_t i = 0; i < table->early_rows.count; i++) {
        recall(&table->early_rows.items[i], &row);
        if (row_filled_cells(&row) > most) {
            most = row_filled_cells(&row);
            headings = &table->early_rows.items[i];
        }
    }
    if (!headings)
        return;
    recall(headings, &row);
    table->columns = plan_columns_by_number(&table->request->columns, &row);
    for (size_t i = 0; i < table->early_rows.count; i++)
        if (&table->early_rows.items[i] != headings)
            leave_out(table, ROW_ONE_ENDED, table->early_rows.items[i].number);
}

static void fill_ditto(struct table_row *row, unsigned column, struct fm_label *above)
{
    const char *text = table_cell(row, column);
    if (cell_is_ditto(text) && *above->text)
        row->cells[column - 1] = above->text;
    else if (text && text != above->text)
        *above = fm_label_format("%s", text == table_uncalculated ? "" : text);
}

static void fill_dittos(struct plan_table *table, struct table_row *row)
{
    const struct plan_columns *columns = &table->columns;
    struct fm_label *above = table->above;
    for (int end = 0; end < 2; end++)
        for (int role = 0; role < END_COLUMNS; role++)
            fill_ditto(row, columns->ends[end][role], above++);
    fill_ditto(row, columns->rate, above++);
    fill_ditto(row, columns->width, above++);
    fill_ditto(row, columns->protocol, above);
}

static bool read_row(struct plan_table *table, const struct table_row *given)
{
    const struct plan_request *request = table->request;
    struct table_row row = *given;
    fill_dittos(table, &row);
    struct row_cable read;
    struct fm_error cause;
    enum row_kind kind = row_read(&row, &table->columns, request->labels, &read, &cause);
    /* Tables that were pasted one below the other each bring their headings. */
    bool may_be_headings =
        kind != ROW_CABLE || (read.cable.ends[0].label && read.cable.ends[1].label);
    if (may_be_headings && !request->columns.numbered &&
        plan_columns_find(given, &request->columns, &table->columns))
        return start_at_headings(table, given);
    if (kind == ROW_FAULTY)
        return fm_fail_at(table->error, table->source->name, row.number, "%s", cause.message) ||
               error_set_remedy(table->error, error_remedy(&cause));
    if (kind == ROW_CABLE) {
        read.cable.source = table->source;
        return plan_add_cable(table->plan, read.cable, table->error);
    }
    if (kind != ROW_BLANK)
        leave_out(table, kind, row.number);
    return true;
}

bool plan_table_add_row(struct plan_table *table, const struct table_row *row)
{
    if (table->started)
        return read_row(table, row);
    if (!find_start(row, table->request, &table->columns)) {
        for (size_t i = 0; i < row->count && !table->has_formulas; i++)
            table->has_formulas = row->cells[i] == table_uncalculated;
        return keep_early_row(table, row);
    }
    if (!table->request->columns.numbered)
        return start_at_headings(table, row);
    start_at_cable(table);
    return read_row(table, row);
}

bool plan_table_finish(struct plan_table *table)
{
    static const char *const reasons[ROW_KINDS] = {
        [ROW_ONE_ENDED] = "no cable with two ends",
        [ROW_COMMENTED_OUT] = "commented out with #",
        [ROW_NOT_INFINIBAND] = "the protocol is not InfiniBand",
        [ROW_ABOVE_HEADINGS] = "above the headings",
    };
    const struct row_list *uncalculated = &table->left_out[ROW_UNCALCULATED];
    if (uncalculated->count)
        return fm_fail_at(table->error, table->source->name, 0, "%s: " UNCALCULATED_CAUSE,
                          rows_label(*uncalculated).text);
    for (int kind = 0; kind < ROW_KINDS; kind++)
        if (table->left_out[kind].count &&
            !plan_add_remark(table->plan, false, table->error, "%s, %s: %s", table->source->name,
                             rows_label(table->left_out[kind]).text, reasons[kind]))
            return false;
    return true;
}

void plan_table_free(struct plan_table *table)
{
    free(table->early_rows.items);
    arena_free(&table->arena);
}

bool plan_table_fail_headings(const char *file, unsigned row, const struct column_choice *choice,
                              struct fm_error *error)
{
    if (choice->given)
        return fm_fail_at(error, file, row, "no row has %s %s",
                          choice->numbered ? "a cable in the columns" : "all of the headings",
                          column_choice_label(choice).text);
    return fm_fail_at(error, file, row,
                      "no row has the headings of a plan, such as A-Node, A-Port, Z-Node and "
                      "Z-Port, or Source Device, Source Port, Dest Device and Dest Port; name "
                      "yours") ||
           error_set_remedy(error, REMEDY_COLUMNS);
}
