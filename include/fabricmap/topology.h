/* Fabrics in files. */
#ifndef FABRICMAP_TOPOLOGY_H
#define FABRICMAP_TOPOLOGY_H

#include <fabricmap/fabric.h>

FM_BEGIN_DECLS

/* Reads a saved fabric, or standard input for "-". The caller frees it. */
struct fm_fabric *fm_fabric_read(const char *path, struct fm_error *error);

FM_END_DECLS
#endif
