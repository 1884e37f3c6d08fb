/* Where a fabric's physical layer is worth reading, and why it is not all there. */
#ifndef PRIVATE_PHY_COVERAGE_H
#define PRIVATE_PHY_COVERAGE_H

#include <fabricmap/findings.h>
#include <fabricmap/scan.h>

/*
 * "3 nodes, such as leaf1, do not offer their physical layer", of the nodes that were asked with
 * these options and have no gap to explain it; "" if there are none. options may be NULL.
 */
struct fm_label phy_not_offered(const struct fm_fabric *fabric,
                                const struct fm_physical_options *options);

/* Whether the physical layer of a finding's first link could tell its cause. */
bool phy_may_explain(const struct fm_finding *finding, bool even_a_note);

/* Whether some node did not answer the vendor's first MAD, as one does that wants a VS_Key. */
bool phy_may_want_key(const struct fm_fabric *fabric);

#define VS_KEY_HINT                                                                                \
    "a node that does not answer MlnxGeneralInfo may want a VS_Key; give the subnet manager's "    \
    "guid2vskey file with --vs-key-file"

#endif
