/* Rules about the forwarding tables: route-broken and credit-loop. */
#ifndef CHECK_RULES_ROUTES_H
#define CHECK_RULES_ROUTES_H

#include <fabricmap/findings.h>

/* Records a skip if the fabric lacks FM_PART_ROUTES, and an incomplete result if memory runs out.
 */
void check_routes(const struct fm_fabric *fabric, struct fm_findings *findings);

#endif
