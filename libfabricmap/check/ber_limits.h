/* How many bit errors are too many. docs/physical-layer.md says where the limits come from. */
#ifndef CHECK_BER_LIMITS_H
#define CHECK_BER_LIMITS_H

#include <math.h>
#include <private/phy.h>
#include <string.h>

#define SPECIFIED_BER 1e-12
#define ISOLATED_BER 1e-15
#define WORST_RAW_BER 1e-5
#define HIGH_RAW_BER 1e-6
#define NOTABLE_RAW_BER 1e-8

enum { FEWEST_ERRORS = 3 };

/* A device may give a rate and no count. */
static inline bool ber_is_above(double ber, int64_t count, double limit)
{
    return ber > limit && (count <= 0 || count >= FEWEST_ERRORS);
}

/* Whether what FEC cannot mend is sent again, and what is left after that is counted. */
static inline bool retransmits(const struct phy *phy)
{
    return strstr(phy->fec, "PLR") && !isnan(phy->errors.symbol_ber);
}

static inline double effective_ber_limit(const struct phy *phy)
{
    return retransmits(phy) ? SPECIFIED_BER : ISOLATED_BER;
}

#endif
