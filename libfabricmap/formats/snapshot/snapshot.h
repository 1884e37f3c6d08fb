/* The snapshot format, which docs/snapshot.md describes. */
#ifndef FORMATS_SNAPSHOT_SNAPSHOT_H
#define FORMATS_SNAPSHOT_SNAPSHOT_H

#include "base/input.h"

#include <fabricmap/fabric.h>

#define SNAPSHOT_FORMAT "fabricmap-snapshot"
#define SNAPSHOT_ANONYMOUS "anonymous"

/* Raise it only for a change that older releases would misread. They pass over unknown keys. */
enum { SNAPSHOT_VERSION = 1 };

/* What has a selector goes under keys of its own, because the first release would refuse it. */
#define SNAPSHOT_ATTRIBUTES(selected) ((selected) ? "selected_attributes" : "attributes")
#define SNAPSHOT_GAPS(selected) ((selected) ? "selected_gaps" : "gaps")

/* The word for an enum fm_error_kind, or NULL. */
const char *snapshot_cause_name(unsigned cause);

/* Each takes decoded input. */
bool snapshot_recognises(const struct input *input);
struct fm_fabric *snapshot_read(struct input *input, struct fm_error *error);

#endif
