/* A port's physical layer in words, for the terminal and the page alike. */
#ifndef REPORT_PHYSICAL_FACTS_H
#define REPORT_PHYSICAL_FACTS_H

#include <private/phy.h>

enum { PHY_FACT_COUNT = 26 };

struct phy_facts {
    unsigned count;
    struct {
        const char *name;
        struct fm_label value; /* "" if it is not known */
    } rows[PHY_FACT_COUNT];
};

/* Every port gets the same rows. A measure that is outside the module's limits ends with "!". */
void phy_facts_of(const struct phy *phy, struct phy_facts *facts);

#endif
