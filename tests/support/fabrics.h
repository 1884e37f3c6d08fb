/* Fabrics for unit tests, written as topology text. */
#ifndef SUPPORT_FABRICS_H
#define SUPPORT_FABRICS_H

#include "support/testing.h"

/* Reads anything that fm_fabric_read does, or fails the test. The caller frees the fabric. */
struct fm_fabric *fabric_from_text(const char *text);

/* A port of the node that fm_fabric_find finds, or fails the test. */
const struct fm_port *port_named(const struct fm_fabric *fabric, const char *node, unsigned number);

#endif
