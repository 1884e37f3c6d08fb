/* A key for each port, from the files in which a subnet manager keeps them, such as guid2vskey. */
#ifndef TRANSPORT_KEYS_H
#define TRANSPORT_KEYS_H

#include "base/memory.h"

#include <fabricmap/error.h>

struct port_key {
    uint64_t guid, key;
};

/* All zeros is an empty one. Free its items, also after a failure. */
struct port_keys {
    ARRAY(struct port_key) sorted;
};

/* A NULL path adds none. No message quotes the file, since any word of it may be a key. */
bool port_keys_load(struct port_keys *keys, const char *path, struct fm_error *error);

/* The key of the port with this GUID, or else `otherwise`. */
uint64_t port_keys_find(const struct port_keys *keys, uint64_t guid, uint64_t otherwise);

#endif
