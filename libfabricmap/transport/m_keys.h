/*
 * Each port's own M_Key, from OpenSM's guid2mkey. An SMP names no GUID, and a probe's target is not
 * even known, so two files beside it say who is at a LID and at the end of a route.
 */
#ifndef TRANSPORT_M_KEYS_H
#define TRANSPORT_M_KEYS_H

#include "transport/keys.h"

#include <fabricmap/mad.h>

/* All zeros is an empty one. */
struct m_keys {
    char *path;
    struct port_keys keys;
    ARRAY(struct neighbour) neighbours; /* sorted */
    uint64_t *guid_at_lid;
};

/* A NULL path loads none. After a failure, the keys are as they were. */
bool m_keys_load(struct m_keys *m_keys, const char *path, struct fm_error *error);
void m_keys_free(struct m_keys *m_keys);

/* The key of the port that an address leads to from the local one, or else `otherwise`. */
uint64_t m_keys_find(const struct m_keys *m_keys, uint64_t local_guid, const struct fm_address *to,
                     uint64_t otherwise);

#endif
