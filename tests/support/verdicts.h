/* fm_check on a scripted fabric whose attributes a test has changed after discovery. */
#ifndef SUPPORT_VERDICTS_H
#define SUPPORT_VERDICTS_H

#include "support/scripted_scan.h"

#include <fabricmap/check.h>

/* Changes one field of a port's attribute, which starts as zeros if the port lacks it. */
void plant_field(struct fm_fabric *fabric, const struct fm_port *port, enum fm_attribute attribute,
                 unsigned field, uint64_t value);

/*
 * The findings, as lines of "severity code: message", and then of "unread: ..." and "skipped: ...".
 * The text lives until the next call.
 */
const char *verdict_of(const struct fm_fabric *fabric, const struct fm_check_options *options);

#endif
