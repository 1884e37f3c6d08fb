/* ibnetdiscover's output in all its forms, and ibsim's input. docs/formats.md describes them. */
#ifndef FORMATS_TOPOLOGY_TEXT_H
#define FORMATS_TOPOLOGY_TEXT_H

#include "base/input.h"

#include <fabricmap/fabric.h>

/* Takes decoded input, and cuts it up. */
struct fm_fabric *topology_text_read(struct input *input, struct fm_error *error);

#endif
