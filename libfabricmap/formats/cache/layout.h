/*
 * A cache is a header, then each node followed by the keys of its ports, then each port. Numbers
 * are little-endian. libibnetdisc can neither load a damaged file quietly nor a large one quickly,
 * so the records are read and written here.
 */
#ifndef FORMATS_CACHE_LAYOUT_H
#define FORMATS_CACHE_LAYOUT_H

#include "base/memory.h"

#include <fabricmap/fabric.h>

#include <endian.h>

#define CACHE_MAGIC UINT32_C(0x8fe7832b)
enum { CACHE_VERSION = 1 };

/* Stands for a description that was not read. To other programs it is an empty one. */
#define CACHE_UNREAD_DESCRIPTION "\0unread"

struct __attribute__((packed)) cache_header {
    uint32_t magic, version;
    uint32_t node_count, port_count;
    uint64_t origin_guid;
    uint32_t max_hops;
};

struct __attribute__((packed)) cache_node {
    uint16_t lid; /* this and the next three are zero except on a switch */
    uint8_t lmc;
    uint8_t enhanced_port0;
    uint8_t switch_info[FM_SMP_DATA_SIZE];
    uint64_t guid;
    uint8_t type;
    uint8_t port_count;
    uint8_t node_info[FM_SMP_DATA_SIZE];
    uint8_t description[FM_SMP_DATA_SIZE];
    uint8_t key_count;
};

struct __attribute__((packed)) cache_key {
    uint64_t port_guid;
    uint8_t number;
};

struct __attribute__((packed)) cache_port {
    struct cache_key key;
    uint8_t panel_number;
    uint16_t lid;
    uint8_t lmc;
    uint8_t port_info[FM_SMP_DATA_SIZE];
    uint64_t node_guid;
    uint8_t has_peer;
    struct cache_key peer;
};

static inline int cache_key_compare(struct cache_key a, struct cache_key b)
{
    return a.port_guid != b.port_guid ? COMPARE(a.port_guid, b.port_guid)
                                      : COMPARE(a.number, b.number);
}

#endif
