/* The snapshot format, which docs/snapshot.md describes. */
#ifndef FORMATS_SNAPSHOT_SNAPSHOT_H
#define FORMATS_SNAPSHOT_SNAPSHOT_H

#include "base/input.h"

#include <fabricmap/fabric.h>

#define SNAPSHOT_FORMAT "fabricmap-snapshot"

/* Raise it only for a change that older releases would misread. They pass over unknown keys. */
enum { SNAPSHOT_VERSION = 1 };

/* The words for bit n of enum fm_part, and for an enum fm_error_kind. NULL if there is none. */
const char *snapshot_part_name(unsigned bit);
const char *snapshot_cause_name(unsigned cause);

/* Each takes decoded input. */
bool snapshot_recognises(const struct input *input);
struct fm_fabric *snapshot_read(const struct input *input, struct fm_error *error);

#endif
