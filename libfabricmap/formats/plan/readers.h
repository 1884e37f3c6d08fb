/* The kinds of file that a plan comes in. */
#ifndef FORMATS_PLAN_READERS_H
#define FORMATS_PLAN_READERS_H

#include "base/input.h"
#include "formats/plan/table.h"

/* Whichever of comma, semicolon and tab makes a table start near the top; or 0. */
char plan_csv_delimiter(const struct input *input, const struct plan_request *request);

/* The first row near the top that has three or more cells, and so may be meant as headings; or 0.
 */
unsigned plan_csv_first_wide_row(const struct input *input);

/* These cut up the input, which the caller has decoded. */
bool plan_csv_read(struct fm_plan *plan, struct input *input, char delimiter,
                   const struct plan_request *request, struct fm_error *error);

bool plan_topo_recognise(const struct input *input);
bool plan_topo_read(struct fm_plan *plan, struct input *input, const char *labels,
                    struct fm_error *error);

bool plan_xlsx_read(struct fm_plan *plan, const struct input *input,
                    const struct plan_request *request, struct fm_error *error);

#endif
