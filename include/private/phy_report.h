/* The physical layer of links and of switches, for people and scripts. */
#ifndef PRIVATE_PHY_REPORT_H
#define PRIVATE_PHY_REPORT_H

#include <fabricmap/report.h>

struct selection;

/*
 * The selected links, and the selected ports that hold a cable or were named themselves. It points
 * into the fabric.
 */
struct phy_listing;

struct phy_listing *phy_listing_new(const struct fm_fabric *fabric,
                                    const struct selection *selection, struct fm_error *error);

/* Takes NULL. */
void phy_listing_free(struct phy_listing *listing);

/* Notes the errors as they are now. After the next reading, only what came since is shown. */
void phy_listing_start_window(struct phy_listing *listing);

/* As text, a row for each port. */
bool phy_listing_write(const struct phy_listing *listing, enum fm_format format, FILE *stream,
                       struct fm_error *error);

/* A block for each link, with all that is known of its two ends side by side. */
bool phy_listing_write_details(const struct phy_listing *listing, FILE *stream,
                               struct fm_error *error);

/* selection may be NULL. As text, a row for each switch or, with details, a block. */
bool write_switches(const struct fm_fabric *fabric, const struct selection *selection,
                    enum fm_format format, bool details, FILE *stream, struct fm_error *error);

/* Prometheus's text format. findings are those of FM_RULES_PHY. */
bool write_phy_metrics(const struct fm_fabric *fabric, const struct fm_findings *findings,
                       FILE *stream, struct fm_error *error);

#endif
