/* Reading the counters of a known fabric again, by LID, with as few SMPs as will show a change. */
#ifndef SCAN_REFRESH_H
#define SCAN_REFRESH_H

#include "base/memory.h"
#include "scan/pulse.h"

#include <fabricmap/scan.h>
#include <private/selection.h>

struct known_link {
    const struct fm_port *end; /* a switch's */
    struct pulse before[2];
    bool was_idle, is_idle; /* up, with no packet passing, in the last sweep and in this one */
};

struct refresh {
    const struct selection *only; /* if not NULL, just these nodes are read */
    /* How old the fabric is. A saved one may lack any link that was down at the time. */
    enum { SWEPT_BEFORE, JUST_DISCOVERED, SAVED } age;
    /* Switch ports that had a link once. Looking at them shows when it is back. */
    ARRAY(const struct fm_port *) vacant;
    /* Kept from one sweep of the whole fabric to the next. Empty it for a new fabric. */
    ARRAY(struct known_link) links;
    /* Set if the fabric no longer fits: its counters may then belong to other nodes. */
    struct fm_label change;
};

/* Links that have gone down are taken out of the fabric, and that is no change. */
bool scan_refresh(struct fm_context *context, struct fm_fabric *fabric, struct refresh *refresh,
                  struct fm_error *error);

#endif
