/* Switches that are alike are mostly cabled alike, port by port. */
#ifndef CHECK_KIN_H
#define CHECK_KIN_H

#include "check/check.h"

/* What one port number leads to, over all the switches of a kin. */
struct habit {
    uint32_t leads[LEAD_COUNT];
    uint32_t silent;
    uint32_t majority;          /* how far `peer` is ahead of the others */
    const struct fm_node *peer; /* the commonest */
};

struct kin {
    struct habit habits[FM_MAX_PORT + 1]; /* by port number */
};

/* Gives each switch, and each of its sides that has links, its kin. */
void kin_find(struct check *check);

/* Where two thirds of the links at this port number lead; else LEADS_NOWHERE. kin may be NULL. */
enum lead usual_lead(const struct kin *kin, unsigned number);

/* leads.c: marks the vacant ports, and guesses where those and the silent ones lead. */
void leads_guess(struct check *check);

/* The nearest port that has a link, in steps of 1 or -1; NULL if there is none. */
const struct fm_port *next_link(const struct check *check, const struct fm_port *port, int step);

#endif
