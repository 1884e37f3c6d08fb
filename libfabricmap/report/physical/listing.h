#ifndef REPORT_PHYSICAL_LISTING_H
#define REPORT_PHYSICAL_LISTING_H

#include "base/memory.h"

#include <fabricmap/table.h>
#include <private/phy.h>
#include <private/phy_report.h>

struct listed_end {
    const struct fm_port *port;
    const struct fm_port *far; /* of its cable, which may have no link; NULL if unknown */
    bool is_second;            /* it follows its far end in the listing */
    struct phy_errors at_start;
};

struct phy_listing {
    const struct fm_fabric *fabric;
    ARRAY(struct listed_end) ends;
    bool has_window;
};

/* As phy_of, with the errors of the window if there is one. */
bool listed_phy(const struct phy_listing *listing, const struct listed_end *end, struct phy *phy);

/* "4xHDR" or "down" */
struct fm_label listed_state(const struct fm_port *port);

/* data.c */
bool write_phy_json(const struct phy_listing *listing, FILE *stream, struct fm_error *error);
bool write_phy_csv(const struct phy_listing *listing, FILE *stream, struct fm_error *error);

#endif
