/* A fabric in the formats of infiniband-diags: ibnetdiscover, iblinkinfo, ibhosts and the cache. */
#ifndef FABRICMAP_LISTING_H
#define FABRICMAP_LISTING_H

#include <fabricmap/name_map.h>
#include <stdio.h>

FM_BEGIN_DECLS

enum fm_listing_format {
    FM_LISTING_UNKNOWN,    /* the default: a topology */
    FM_LISTING_TOPOLOGY,   /* ibnetdiscover */
    FM_LISTING_PORTS,      /* ibnetdiscover -p */
    FM_LISTING_MODELS,     /* ibnetdiscover -l */
    FM_LISTING_PROBES,     /* ibnetdiscover -s */
    FM_LISTING_NODES,      /* ibhosts, ibswitches and ibrouters */
    FM_LISTING_LINKS,      /* iblinkinfo */
    FM_LISTING_LINK_LINES, /* iblinkinfo -l */
};

/* What counts as a change, besides a node that came or went. */
enum fm_listing_check {
    FM_LISTING_CHECK_UNKNOWN = 0,
    FM_LISTING_CHECK_PEER = 1 << 0, /* with the next two, also the peer's LID and description */
    FM_LISTING_CHECK_LID = 1 << 1,
    FM_LISTING_CHECK_DESCRIPTION = 1 << 2,
    FM_LISTING_CHECK_STATE = 1 << 3,
};

struct fm_listing {
    size_t size;
    enum fm_listing_format format;
    bool json; /* the same nodes and ports as one JSON object */
    const struct fm_name_map *names;
    unsigned node_types;        /* bit n is enum fm_node_type n; none means all */
    const struct fm_node *node; /* only this one */
    bool details;               /* ibnetdiscover -f, iblinkinfo -p */
    /* For a topology. */
    bool by_chassis;
    bool statistics; /* the longest route, and mads */
    uint64_t mads;
    /* For links. */
    bool down_only;
    const struct fm_fabric *known_down; /* leave out ports that are down there too */
    /* For a topology or links: list only what changed since this fabric. */
    const struct fm_fabric *earlier;
    unsigned checks; /* a set of enum fm_listing_check */
};

/*
 * Nodes come farthest from the origin first. Fails with FM_ERROR_INPUT if a fabric from a file
 * lacks what the format shows. A failed write is left in the stream.
 */
bool fm_listing_write(const struct fm_fabric *fabric, const struct fm_listing *listing,
                      FILE *stream, struct fm_error *error);

/*
 * Writes a libibnetdisc cache, which fm_fabric_read also reads. It cannot tell FDR10 from QDR, and
 * of nodes or ports with one GUID it holds the first. A failed write is left in the stream.
 */
bool fm_cache_write(const struct fm_fabric *fabric, FILE *stream, struct fm_error *error);

FM_END_DECLS
#endif
