/* What a context has learnt about sending GMPs to each LID. scan/clearance.c finds it out. */
#ifndef TRANSPORT_DESTINATIONS_H
#define TRANSPORT_DESTINATIONS_H

#include <fabricmap/context.h>

struct destination {
    uint8_t sl; /* the last that the SA gave, which is kept while the SA is silent */
    bool path_is_fresh;
    bool pkeys_were_read;
    bool barred; /* its P_Key table would drop our GMPs */
};

struct destinations {
    /* The paths go stale at this time, or when one of these LIDs is another. */
    int64_t stale_at;
    uint16_t local_lid, sm_lid;
    uint16_t pkey; /* that `barred` is about */
    bool some_level_is_not_0;
    /* Since the paths last went stale. */
    struct sa_record {
        unsigned questions, unanswered_in_a_row;
        unsigned last_answered; /* counted from 1 */
        bool is_silent, was_asked_for_all;
    } sa;
    struct destination of[FM_MAX_UNICAST_LID + 1];
};

/* Lives as long as the context. */
struct destinations *context_destinations(struct fm_context *context);

#endif
