/* The words that head a plan's columns. */
#ifndef FORMATS_PLAN_HEADINGS_H
#define FORMATS_PLAN_HEADINGS_H

#include <fabricmap/text.h>

enum { TABLE_MAX_COLUMNS = 256, TABLE_MAX_CELL = 512, HEADING_SIZE = 64 };

struct table_row {
    unsigned number; /* from 1 */
    size_t count;
    const char *cells[TABLE_MAX_COLUMNS]; /* NULL if empty */
};

/* Columns count from 1. NULL for an empty cell, and for column 0. */
static inline const char *table_cell(const struct table_row *row, unsigned column)
{
    return column && column <= row->count ? row->cells[column - 1] : NULL;
}

enum end_column {
    COLUMN_NODE,
    COLUMN_PORT,
    COLUMN_GUID,
    COLUMN_ROOM,
    COLUMN_RACK,
    COLUMN_UNIT,
    END_COLUMNS,
};

/* A row in lower case, without blanks and punctuation. */
struct headings {
    const struct table_row *row;
    size_t filled;
    char texts[TABLE_MAX_COLUMNS][HEADING_SIZE];
};

void heading_simplify(const char *text, char simple[HEADING_SIZE]);
void headings_read(struct headings *headings, const struct table_row *row);

/* Lists of words end with NULL. Each of these gives a column from 1, or 0. */
unsigned headings_find(const struct headings *headings, const char *simple, unsigned after);
/* By the first of the words that any column has. */
unsigned headings_find_any(const struct headings *headings, const char *const *words);
/* The leftmost that names a role but no side, such as "Rack". */
unsigned headings_find_role(const struct headings *headings, enum end_column role, unsigned after);

/* The columns of the end that these words name: "Source Rack", "Rack A" or "A-Side Rack". */
void headings_find_side(const struct headings *headings, const char *const *words,
                        unsigned columns[END_COLUMNS]);

#endif
