/* Which column of a table holds what. */
#ifndef FORMATS_PLAN_COLUMNS_H
#define FORMATS_PLAN_COLUMNS_H

#include <fabricmap/error.h>
#include <fabricmap/text.h>

enum { TABLE_MAX_COLUMNS = 256, TABLE_MAX_CELL = 512 };

struct table_row {
    unsigned number; /* from 1 */
    size_t count;
    const char *cells[TABLE_MAX_COLUMNS]; /* NULL if empty */
};

enum end_column {
    COLUMN_NODE,
    COLUMN_PORT,
    COLUMN_GUID,
    COLUMN_ROOM,
    COLUMN_RACK,
    COLUMN_UNIT,
    END_COLUMNS,
};

/* Each counts from 1, and is 0 where the table has no such column. */
struct plan_columns {
    unsigned ends[2][END_COLUMNS];
    unsigned rate, width, protocol;
    unsigned
        repeated; /* one whose heading an earlier column has too, so that either may be meant */
};

/* The columns that a user named: node, port, node, port and perhaps rate. */
struct column_choice {
    size_t count;
    struct fm_label headings[5];
    bool numbered; /* they are all numbers, so the table needs no headings */
};

/* text may be NULL, for no choice. */
bool column_choice_parse(const char *text, struct column_choice *choice, struct fm_error *error);

struct plan_columns plan_columns_by_number(const struct column_choice *choice);

/* False, leaving *columns alone, if this is not a row of headings. */
bool plan_columns_find(const struct table_row *row, const struct column_choice *choice,
                       struct plan_columns *columns);

#endif
