/* Rules about the forwarding tables: route-broken and credit-loop. */
#ifndef CHECK_RULES_ROUTES_H
#define CHECK_RULES_ROUTES_H

#include "check/paths/party.h"

/* Records a skip if the fabric lacks FM_PART_ROUTES, and an incomplete result if memory runs out.
 */
void check_routes(const struct fm_fabric *fabric, struct fm_findings *findings);

/* Only the routes between a party's members, by whichever tables the fabric has. */
void check_routes_among(const struct fm_fabric *fabric, const struct party *party,
                        struct fm_findings *findings);

#endif
