#include "formats/plan/xlsx_sheet.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MAX_ROWS = 1 << 20, MAX_ITEMS = 1 << 22, LAST_COLUMN = 1 << 14, LETTERS = 26 };

/* Gathers the runs of a string or of a cell's value. */
struct collector {
    bool in_text, in_phonetics;
    size_t length;
    char text[TABLE_MAX_CELL];
};

struct position {
    unsigned row, column; /* from 1 */
};

struct cell {
    struct position at;
    const char *text;
};

struct merge {
    struct position top;
    unsigned last_row;
};

struct reader {
    struct collector collector; /* first, for collect_text */
    struct zipped_xml *archive;
    struct xlsx_strings *own; /* where text is kept */
    const struct xlsx_strings *shared;
    bool awaits_calculation;
    struct position at;
    bool cell_is_shared, cell_is_text, cell_has_formula, cell_has_value;
    ARRAY(struct cell) cells;
    ARRAY(struct merge) merges;
};

static void collect_element(struct collector *collector, const char *element, bool starts)
{
    if (strcmp(element, "rPh") == 0)
        collector->in_phonetics = starts;
    else if (strcmp(element, "t") == 0 || strcmp(element, "v") == 0)
        collector->in_text = starts && !collector->in_phonetics;
}

static void collect_text(void *user, const char *text, size_t length)
{
    struct collector *collector = user;
    if (!collector->in_text)
        return;
    length = MIN(length, sizeof collector->text - 1 - collector->length);
    memcpy(collector->text + collector->length, text, length);
    collector->length += length;
}

/* NULL for a blank. */
static const char *collected(struct collector *collector)
{
    collector->text[collector->length] = '\0';
    collector->length = 0;
    return table_cell_tidy(collector->text);
}

static bool fail(const struct reader *reader, const char *cause)
{
    return fm_fail_at(reader->archive->error, reader->archive->name, reader->at.row,
                      "%s; save the plan as CSV", cause);
}

static bool has_room(const struct reader *reader, size_t count)
{
    return count < MAX_ITEMS || fail(reader, "the workbook has too many cells");
}

static bool keep(struct reader *reader, const char **text)
{
    return !*text || (*text = arena_copy_text(&reader->own->arena, *text, strlen(*text))) ||
           fm_fail_memory(reader->archive->error);
}

static bool start_in_strings(void *user, const char *element, const char **attributes)
{
    (void)attributes;
    collect_element(user, element, true);
    return true;
}

static bool end_in_strings(void *user, const char *element)
{
    struct reader *reader = user;
    collect_element(&reader->collector, element, false);
    if (strcmp(element, "si") != 0)
        return true;
    const char *text = collected(&reader->collector);
    return has_room(reader, reader->own->texts.count) && keep(reader, &text) &&
           (ARRAY_PUSH(reader->own->texts, text) || fm_fail_memory(reader->archive->error));
}

bool xlsx_strings_read(struct zipped_xml *archive, const char *path, struct xlsx_strings *strings)
{
    static const struct xml_handlers handlers = {start_in_strings, end_in_strings, collect_text};
    return zipped_xml_parse(archive, path, &handlers,
                            &(struct reader){.archive = archive, .own = strings});
}

void xlsx_strings_free(struct xlsx_strings *strings)
{
    free(strings->texts.items);
    arena_free(&strings->arena);
}

/* Takes "B7", or just "7". What the text leaves out is 0. */
static struct position position_in(const char *text)
{
    struct position position = {0};
    for (; isupper((unsigned char)*text) && position.column <= LAST_COLUMN; text++)
        position.column = position.column * LETTERS + (*text - 'A' + 1);
    unsigned long row = strtoul(text, NULL, 10);
    position.row = (unsigned)MIN(row, MAX_ROWS + 1);
    return position;
}

static bool add_merge(struct reader *reader, const char *range)
{
    const char *colon = strchr(range, ':');
    struct merge merge = {position_in(range), colon ? position_in(colon + 1).row : 0};
    /* One that is merged across is a title. */
    if (merge.last_row <= merge.top.row || position_in(colon + 1).column != merge.top.column ||
        merge.top.column - 1 >= TABLE_MAX_COLUMNS)
        return true;
    return has_room(reader, reader->merges.count) &&
           (ARRAY_PUSH(reader->merges, merge) || fm_fail_memory(reader->archive->error));
}

/* A row or a cell that does not say where it is follows the one before. */
static bool start_in_sheet(void *user, const char *element, const char **attributes)
{
    struct reader *reader = user;
    collect_element(&reader->collector, element, true);
    if (strcmp(element, "c") == 0) {
        unsigned column = position_in(xml_attribute(attributes, "r")).column;
        reader->at.column = column ? column : reader->at.column + 1;
        reader->cell_is_shared = strcmp(xml_attribute(attributes, "t"), "s") == 0;
        reader->cell_is_text = strcmp(xml_attribute(attributes, "t"), "str") == 0;
        reader->cell_has_formula = reader->cell_has_value = false;
    } else if (strcmp(element, "f") == 0) {
        reader->cell_has_formula = true;
    } else if (strcmp(element, "v") == 0) {
        reader->cell_has_value = true;
    } else if (strcmp(element, "row") == 0) {
        unsigned row = position_in(xml_attribute(attributes, "r")).row;
        if ((row && row <= reader->at.row) || MAX(row, reader->at.row) > MAX_ROWS)
            return fail(reader, "the rows after this one are out of order");
        reader->at = (struct position){.row = row ? row : reader->at.row + 1};
    } else if (strcmp(element, "mergeCell") == 0) {
        return add_merge(reader, xml_attribute(attributes, "ref"));
    }
    return true;
}

/*
 * A program that writes a workbook cannot calculate it, and stores nothing or 0. A result that
 * really is empty has the type of text.
 */
static bool lacks_result(const struct reader *reader, const char *text)
{
    if (!reader->cell_has_formula || (reader->cell_is_text && reader->cell_has_value))
        return false;
    return !text || (reader->awaits_calculation && strcmp(text, "0") == 0);
}

static bool end_in_sheet(void *user, const char *element)
{
    struct reader *reader = user;
    collect_element(&reader->collector, element, false);
    if (strcmp(element, "c") != 0)
        return true;
    struct cell cell = {reader->at, collected(&reader->collector)};
    bool uncalculated = lacks_result(reader, cell.text);
    if ((!cell.text && !uncalculated) || cell.at.column - 1 >= TABLE_MAX_COLUMNS)
        return true;
    if (uncalculated) {
        cell.text = table_uncalculated;
    } else if (reader->cell_is_shared) {
        uint64_t index;
        if (!fm_number_parse(cell.text, 10, 0, MAX_ITEMS, &index) ||
            index >= reader->shared->texts.count)
            return fail(reader, "a cell refers to text that the workbook lacks");
        cell.text = reader->shared->texts.items[index];
    } else if (!keep(reader, &cell.text)) {
        return false;
    }
    return has_room(reader, reader->cells.count) &&
           (ARRAY_PUSH(reader->cells, cell) || fm_fail_memory(reader->archive->error));
}

static int by_top_row(const void *left, const void *right)
{
    return COMPARE(((const struct merge *)left)->top.row, ((const struct merge *)right)->top.row);
}

static bool deliver_rows(struct reader *reader, struct plan_table *table)
{
    ARRAY_SORT(reader->merges, by_top_row);
    struct table_row row = {0};
    unsigned merged_until[TABLE_MAX_COLUMNS] = {0};
    size_t merge = 0;
    for (size_t i = 0; i < reader->cells.count;) {
        row.number = reader->cells.items[i].at.row;
        for (size_t column = 0; column < row.count; column++)
            if (merged_until[column] < row.number)
                row.cells[column] = NULL;
        for (; i < reader->cells.count && reader->cells.items[i].at.row == row.number; i++) {
            const struct cell *cell = &reader->cells.items[i];
            if (merged_until[cell->at.column - 1] < row.number)
                row.cells[cell->at.column - 1] = cell->text;
            row.count = MAX(row.count, cell->at.column);
        }
        for (; merge < reader->merges.count && reader->merges.items[merge].top.row <= row.number;
             merge++) {
            const struct merge *next = &reader->merges.items[merge];
            if (next->top.row == row.number)
                merged_until[next->top.column - 1] = next->last_row;
        }
        if (!plan_table_add_row(table, &row))
            return false;
    }
    return true;
}

/* Merged ranges come after the cells, so all cells are kept until the end. */
bool xlsx_sheet_read(struct zipped_xml *archive, const char *path,
                     const struct xlsx_strings *strings, bool awaits_calculation,
                     struct plan_table *table)
{
    static const struct xml_handlers handlers = {start_in_sheet, end_in_sheet, collect_text};
    struct xlsx_strings own = {0};
    struct reader reader = {.archive = archive,
                            .own = &own,
                            .shared = strings,
                            .awaits_calculation = awaits_calculation};
    bool ok = zipped_xml_parse(archive, path, &handlers, &reader) && deliver_rows(&reader, table);
    free(reader.cells.items);
    free(reader.merges.items);
    xlsx_strings_free(&own);
    return ok;
}
