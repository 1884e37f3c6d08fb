/* The cache files of libibnetdisc, as `ibnetdiscover --cache` writes them. */
#ifndef FORMATS_CACHE_CACHE_H
#define FORMATS_CACHE_CACHE_H

#include "base/input.h"

#include <fabricmap/fabric.h>

/* Call these before input_decode: a cache is not text. */
bool cache_recognises(const struct input *input);

/* What the scan behind the file did not read becomes a gap. The caller frees the fabric. */
struct fm_fabric *cache_read(const char *path, struct input *input, struct fm_error *error);

#endif
