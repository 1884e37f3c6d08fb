/* What rules add to the newest finding, besides what <fabricmap/findings.h> offers. */
#ifndef MODEL_FINDINGS_H
#define MODEL_FINDINGS_H

#include <fabricmap/findings.h>

/* A node or port of an earlier fabric, which the one being judged lacks. */
void findings_at_former_node(struct fm_findings *findings, const struct fm_node *node);
void findings_at_former_port(struct fm_findings *findings, const struct fm_port *port);

/* A node that suffers from the fault but is not where it lies: a host that a dead leaf cuts off. */
void findings_affect(struct fm_findings *findings, const struct fm_node *node);

#endif
