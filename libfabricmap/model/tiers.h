/* The level of each switch in a tree, judged from the links alone. It is a guide for drawing. */
#ifndef MODEL_TIERS_H
#define MODEL_TIERS_H

#include <fabricmap/fabric.h>

enum tier {
    TIER_HOST, /* anything but a switch */
    TIER_LEAF,
    TIER_SPINE,
    TIER_CORE,
    TIER_TOP = 6, /* all that are higher share it */
};

/* Tiers by node index, which the caller frees; NULL when memory runs out. */
uint8_t *fabric_tiers(const struct fm_fabric *fabric);

#endif
