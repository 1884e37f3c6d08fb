/* Forwarding tables, as text or JSON. */
#ifndef REPORT_CLASSIC_FORWARDING_H
#define REPORT_CLASSIC_FORWARDING_H

#include "model/forwarding.h"

/* unknown stands for a LID that no port of destinations has. */
struct forwarding_writer *forwarding_writer_new(const struct fm_forwarding *options,
                                                const struct fm_fabric *destinations,
                                                const char *unknown, FILE *stream,
                                                struct fm_error *error);
bool forwarding_write(struct forwarding_writer *writer, const struct forwarding_table *table,
                      const char *label, struct fm_error *error);
/* Adds the fabric's gaps if ok, and frees the writer. False if not ok, or the writer is NULL. */
bool forwarding_writer_finish(struct forwarding_writer *writer, const struct fm_fabric *fabric,
                              bool ok, struct fm_error *error);

#endif
