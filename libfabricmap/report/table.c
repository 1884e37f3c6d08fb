#include <fabricmap/table.h>

#include "base/memory.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <uniwidth.h>

struct fm_table {
    struct arena arena;
    ARRAY(const char *) cells; /* the headings first */
    size_t columns;
    size_t first_shown;
    bool out_of_memory;
};

struct fm_table *fm_table_new(const char *const *headings, struct fm_error *error)
{
    if (!headings[0]) {
        fm_fail(error, FM_ERROR_INPUT, "a table needs a column");
        return NULL;
    }
    struct fm_table *table = calloc(1, sizeof *table);
    if (!table) {
        fm_fail_memory(error);
        return NULL;
    }
    for (; headings[table->columns]; table->columns++)
        fm_table_add(table, "%s", headings[table->columns]);
    return table;
}

void fm_table_free(struct fm_table *table)
{
    if (!table)
        return;
    free(table->cells.items);
    arena_free(&table->arena);
    free(table);
}

void fm_table_add(struct fm_table *table, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *cell = arena_format_clean(&table->arena, format, args);
    va_end(args);
    table->out_of_memory |= !cell || !ARRAY_PUSH(table->cells, cell);
}

void fm_table_hide_headings(struct fm_table *table)
{
    table->first_shown = table->columns;
}

static const char *shown(const char *cell)
{
    return *cell ? cell : "-";
}

static int width_of(const char *cell)
{
    return u8_strwidth((const uint8_t *)shown(cell), "UTF-8");
}

static bool ends_row(const struct fm_table *table, size_t cell)
{
    return (cell + 1) % table->columns == 0 || cell + 1 == table->cells.count;
}

bool fm_table_write_text(const struct fm_table *table, FILE *stream, struct fm_error *error)
{
    int *widths = table->out_of_memory ? NULL : calloc(table->columns, sizeof *widths);
    if (!widths)
        return fm_fail_memory(error);
    for (size_t i = 0; i < table->cells.count; i++) {
        int width = width_of(table->cells.items[i]);
        widths[i % table->columns] = MAX(widths[i % table->columns], width);
    }
    for (size_t i = table->first_shown; i < table->cells.count; i++) {
        const char *cell = table->cells.items[i];
        fputs(shown(cell), stream);
        if (ends_row(table, i))
            fputc('\n', stream);
        else
            fprintf(stream, "%*s", widths[i % table->columns] - width_of(cell) + 2, "");
    }
    free(widths);
    return true;
}

static bool write_csv_cell(const char *cell, FILE *stream)
{
    char first = cell[strspn(cell, " ")];
    char *guarded = NULL;
    bool is_number = *cell == '-' && cell[1] && !cell[1 + strspn(cell + 1, "0123456789.")];
    if (first && strchr("=+-@", first) && !is_number) {
        if (asprintf(&guarded, "'%s", cell) < 0)
            return false;
        cell = guarded;
    }
    /* Some locales' spreadsheets split at semicolons. */
    if (strpbrk(cell, ",;\""))
        csv_fwrite(stream, cell, strlen(cell));
    else
        fputs_unlocked(cell, stream);
    free(guarded);
    return true;
}

bool fm_table_write_csv(const struct fm_table *table, FILE *stream, struct fm_error *error)
{
    if (table->out_of_memory)
        return fm_fail_memory(error);
    for (size_t i = table->first_shown; i < table->cells.count; i++) {
        if (!write_csv_cell(table->cells.items[i], stream))
            return fm_fail_memory(error);
        fputc_unlocked(ends_row(table, i) ? '\n' : ',', stream);
    }
    return true;
}
