/* What the rules of fm_diff share. A function that returns false ran out of memory. */
#ifndef CHECK_DIFF_DIFF_H
#define CHECK_DIFF_DIFF_H

#include "check/walks.h"
#include "model/match.h"

#include <fabricmap/diff.h>

#define DIFF_ACCEPT_ADVICE "If this was meant, save a new snapshot to compare with."

enum port_mark {
    PORT_UNREAD = 1 << 0,  /* what it leads to could not be read */
    PORT_MOVED = 1 << 1,   /* a finding says where its cable went, or came from */
    NODE_GROUPED = 1 << 2, /* at port 0: the node is in a finding about lost or added nodes */
};

struct diff {
    struct match match;
    uint8_t (*marks[2])[FM_MAX_PORT + 1]; /* by enum moment, node index and port number */
    struct fm_findings *findings;
    bool only_losses;
};

/* For fm_check: adds node-lost and cable-lost, except behind ports that are disabled or unread. */
bool diff_losses(const struct match *match, struct fm_findings *findings);

uint8_t *diff_marks(const struct diff *diff, enum moment time, const struct fm_port *port);

/* Whether a port was read at the other time, or is known not to have existed. */
bool diff_counterpart_was_read(const struct diff *diff, enum moment time,
                               const struct fm_port *port);

/* Whether a port of the old fabric has since been turned off. */
bool diff_was_disabled(const struct diff *diff, const struct fm_port *before);

/* Add places to the newest finding: a port, or both ends of its link. */
void diff_at_port(const struct diff *diff, enum moment time, const struct fm_port *port);
void diff_at_link(const struct diff *diff, enum moment time, const struct fm_port *port);

/* In the order in which they must run. */
void diff_report_moves(struct diff *diff);
void diff_report_replacements(struct diff *diff);
bool diff_report_nodes(struct diff *diff, enum moment time);
void diff_report_cables(struct diff *diff, enum moment time);
void diff_report_master(struct diff *diff);
void diff_report_standbys(struct diff *diff);
bool diff_report_errors(struct diff *diff);

#endif
