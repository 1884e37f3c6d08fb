/* Ports as people write them in plans. */
#ifndef FORMATS_PLAN_PORT_TEXT_H
#define FORMATS_PLAN_PORT_TEXT_H

#include "model/plan.h"

/*
 * Sets the port of an end that has its node, and any device, blade, chip or label. labels is as in
 * fm_plan_options. The end points into text and storage.
 */
bool plan_port_read(const char *text, const char *labels, struct plan_end *end,
                    struct fm_label *storage);

/* Refuses a list of labels that is not as in fm_plan_options. Takes NULL. */
bool plan_labels_check(const char *labels, struct fm_error *error);

/* Whether text may be a port like 3/2 that a spreadsheet took for a date. */
bool plan_port_resembles_date(const char *text);

#endif
