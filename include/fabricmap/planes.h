/*
 * XDR planes. A Q3400 switch is four chips, and each of its cables is four links of one lane, one
 * to each chip. A fabric holds the chips and those links, as discovery finds them.
 */
#ifndef FABRICMAP_PLANES_H
#define FABRICMAP_PLANES_H

#include <fabricmap/fabric.h>

FM_BEGIN_DECLS

enum { FM_PLANES = 4 };

/*
 * Makes a view of a fabric in which such a switch is one node, and such a cable one link, with the
 * lanes and the counters of all its planes. *joined becomes NULL if the fabric has no planes.
 *
 * The caller frees the view with fm_fabric_free, before the fabric is changed or freed. The view is
 * for listing and exporting; fm_check, fm_diff, fm_cabling_check and fm_report_html join planes
 * themselves, and are given the fabric.
 */
bool fm_fabric_join_planes(const struct fm_fabric *fabric, struct fm_fabric **joined,
                           struct fm_error *error);

/*
 * The port of the fabric that is one plane, from 0 up, of a port of the view; NULL if it has no
 * such plane. A port that is not in a view is its own plane 0.
 */
const struct fm_port *fm_port_plane(const struct fm_port *port, unsigned plane);

FM_END_DECLS
#endif
