/* Fabrics in files. docs/formats.md describes them. */
#ifndef FABRICMAP_TOPOLOGY_H
#define FABRICMAP_TOPOLOGY_H

#include <fabricmap/fabric.h>

FM_BEGIN_DECLS

/*
 * Reads a saved fabric, or standard input for "-": a snapshot, the output or cache of
 * ibnetdiscover, the output of iblinkinfo, a .lst or db_csv file, or an ibsim topology. Each may be
 * gzipped. The content tells which. The caller frees the fabric, which
 * has at least one node. A file that is cut off or contradicts itself is FM_ERROR_INPUT.
 */
struct fm_fabric *fm_fabric_read(const char *path, struct fm_error *error);

FM_END_DECLS
#endif
