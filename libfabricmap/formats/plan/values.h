/* Ports, GUIDs and rates as people write them in plans. */
#ifndef FORMATS_PLAN_VALUES_H
#define FORMATS_PLAN_VALUES_H

#include "model/plan.h"

/* Sets the port of an end that has its node, and any device, blade or chip. May cut up text. */
bool plan_port_parse(char *text, struct plan_end *end);

/* Whether text may be a port like 3/2 that a spreadsheet took for a date. */
bool plan_port_resembles_date(const char *text);

/* "0x" and digits, or all 16 digits, which may be grouped by colons. */
bool plan_guid_parse(const char *text, uint64_t *guid);

/* "4xHDR", "HDR", "HDR100", "200G", "200 Gb/s" or, in Mb/s, "200000". */
bool plan_rate_parse(char *text, struct plan_rate *rate);

#endif
