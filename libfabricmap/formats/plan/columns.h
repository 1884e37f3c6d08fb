/* Which column of a table holds what. */
#ifndef FORMATS_PLAN_COLUMNS_H
#define FORMATS_PLAN_COLUMNS_H

#include "formats/plan/headings.h"

#include <fabricmap/error.h>

/* Each counts from 1, and is 0 where the table has no such column. */
struct plan_columns {
    unsigned ends[2][END_COLUMNS];
    unsigned rate, width, protocol, id;
    unsigned repeated; /* has the heading of an earlier one, so that either may be meant */
    unsigned unread;   /* holds the nodes of a further end, as in a second table alongside */
};

/* The places of a choice: each end's columns, and then these. */
enum { CHOSEN_RATE = 2 * END_COLUMNS, CHOSEN_ID, CHOSEN_COLUMNS };

/* The columns that a user named. */
struct column_choice {
    bool given;
    bool numbered;                            /* by numbers alone, so the table needs no headings */
    struct fm_label headings[CHOSEN_COLUMNS]; /* empty where none is named */
};

/* text may be NULL, for no choice. */
bool column_choice_parse(const char *text, struct column_choice *choice, struct fm_error *error);

/* "'Leaf', 'Port', 'Host' and 'HCA'" */
struct fm_label column_choice_label(const struct column_choice *choice);

/* headings may be NULL. It gives the columns that the choice leaves open. */
struct plan_columns plan_columns_by_number(const struct column_choice *choice,
                                           const struct table_row *headings);

/* False, leaving *columns alone, if this is not a row of headings. */
bool plan_columns_find(const struct table_row *row, const struct column_choice *choice,
                       struct plan_columns *columns);

#endif
