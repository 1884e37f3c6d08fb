/* Turns the rows of a table into cables, whichever kind of file they come from. */
#ifndef FORMATS_PLAN_TABLE_H
#define FORMATS_PLAN_TABLE_H

#include "formats/plan/columns.h"
#include "model/plan.h"

/* The first few rows of some kind, for a remark. */
struct row_list {
    size_t count;
    struct fm_label numbers;
};

/* The caller sets the first four fields, and zeroes the rest. */
struct plan_table {
    struct fm_plan *plan;
    const struct plan_source *source;
    const struct column_choice *choice;
    struct fm_error *error;

    bool started; /* the columns are known */
    struct plan_columns columns;
    struct row_list one_ended, commented_out, not_infiniband;
};

/* Drops the blanks of every kind around a cell, in place. NULL if nothing is left. */
char *table_cell_tidy(char *text);

/* Whether a table's headings, or with numbered columns its cables, start at this row. */
bool plan_table_starts_at(const struct table_row *row, const struct column_choice *choice);

bool plan_table_add_row(struct plan_table *table, const struct table_row *row);

/* Records which rows were left out. */
bool plan_table_finish(struct plan_table *table);

/* The error for a file in which no table starts. */
bool plan_table_fail_headings(const char *file, unsigned row, const struct column_choice *choice,
                              struct fm_error *error);

#endif
