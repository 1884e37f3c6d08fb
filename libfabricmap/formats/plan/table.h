/* Turns the rows of a table into cables, whichever kind of file they come from. */
#ifndef FORMATS_PLAN_TABLE_H
#define FORMATS_PLAN_TABLE_H

#include "formats/plan/row.h"

#define UNCALCULATED_CAUSE                                                                         \
    "the workbook holds formulas without their results; open it in a spreadsheet, recalculate "    \
    "it and save it again"

/* How the user wants a file read. */
struct plan_request {
    struct column_choice columns;
    const char *sheet, *labels, *encoding; /* as in fm_plan_options */
};

/* The rows of some kind, for a message: "4, 7-90 and 3 more". */
struct row_list {
    size_t count, unlisted, runs;
    unsigned first, last; /* of the run that is not yet in the text */
    struct fm_label text;
};

/* A copy of a row that came before the columns were known. */
struct early_row {
    unsigned number;
    size_t count;
    const char **cells;
};

/* The caller sets the first four fields, zeroes the rest, and calls plan_table_free. */
struct plan_table {
    struct fm_plan *plan;
    const struct plan_source *source;
    const struct plan_request *request;
    struct fm_error *error;

    bool started;      /* the columns are known */
    bool has_formulas; /* with no results, in the rows before that */
    struct plan_columns columns;
    struct row_list left_out[ROW_KINDS];
    struct arena arena;
    ARRAY(struct early_row) early_rows;
    struct fm_label above[2 * END_COLUMNS + 3]; /* what a ditto mark stands for */
};

/* Whether a table's headings, or with numbered columns its cables, start at this row. */
bool plan_table_starts_at(const struct table_row *row, const struct plan_request *request);

bool plan_table_add_row(struct plan_table *table, const struct table_row *row);

/* Whether the table would take a row for a cable. */
bool plan_table_is_cable(const struct plan_table *table, const struct table_row *row);

/* Records which rows were left out. Fails if some of them may be cables that cannot be read. */
bool plan_table_finish(struct plan_table *table);

void plan_table_free(struct plan_table *table);

/* The error for a file in which no table starts. */
bool plan_table_fail_headings(const char *file, unsigned row, const struct column_choice *choice,
                              struct fm_error *error);

#endif
