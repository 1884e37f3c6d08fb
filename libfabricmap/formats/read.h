/* Saved fabrics, for a reader that has already looked at the file. */
#ifndef FORMATS_READ_H
#define FORMATS_READ_H

#include "base/input.h"

#include <fabricmap/fabric.h>

/* fm_fabric_read, for input that was read from path and may be decoded. It cuts the input up. */
struct fm_fabric *fabric_from_input(const char *path, struct input *input, struct fm_error *error);

#endif
