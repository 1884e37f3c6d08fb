/* What one row of a table says. */
#ifndef FORMATS_PLAN_ROW_H
#define FORMATS_PLAN_ROW_H

#include "formats/plan/columns.h"
#include "model/plan.h"

/* A cell points here if it is a formula whose result the workbook does not hold. */
extern const char table_uncalculated[];

/* Drops the blanks of every kind around a cell, in place. NULL if nothing is left. */
char *table_cell_tidy(char *text);

size_t row_filled_cells(const struct table_row *row);

/* Whether text stands for the cell above it. */
bool cell_is_ditto(const char *text);

enum row_kind {
    ROW_BLANK, /* or a comment */
    ROW_CABLE,
    ROW_FAULTY,
    /* Those that are left out, and named. */
    ROW_ONE_ENDED,
    ROW_COMMENTED_OUT,
    ROW_NOT_INFINIBAND,
    ROW_ABOVE_HEADINGS,
    ROW_UNCALCULATED,
    ROW_KINDS,
};

/* A cable, and the text that it points into. */
struct row_cable {
    struct plan_cable cable;
    struct fm_label ports[2], locations[2];
};

/* labels is as in fm_plan_options. cause may be NULL; it is filled for ROW_FAULTY. */
enum row_kind row_read(const struct table_row *row, const struct plan_columns *columns,
                       const char *labels, struct row_cable *read, struct fm_error *cause);

/* How many of its two ends are a node and a port. */
int row_readable_ends(const struct table_row *row, const struct plan_columns *columns,
                      const char *labels);

#endif
