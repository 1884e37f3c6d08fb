/* Build and parse MADs. Nothing here does I/O. */
#ifndef FABRICMAP_MAD_H
#define FABRICMAP_MAD_H

#include <fabricmap/attribute.h>
#include <fabricmap/error.h>

FM_BEGIN_DECLS

enum {
    FM_MAD_SIZE = 256,
    FM_MAX_HOPS = 63,
    FM_MAX_UNICAST_LID = 0xbfff,
};

/* The exit port at each hop. No hops is the local node. */
struct fm_route {
    uint8_t hops;
    uint8_t ports[FM_MAX_HOPS];
};

/* Takes "0,1,4": a 0 for the local node, then the exit ports. Any other text is FM_ERROR_INPUT. */
bool fm_route_parse(const char *text, struct fm_route *route, struct fm_error *error);

/* The text that fm_route_parse takes. */
struct fm_label fm_route_label(const struct fm_route *route);

/* A LID, a directed route (SMPs only), or a directed route that starts at a LID. */
struct fm_address {
    uint16_t lid;
    uint8_t sl;
    bool directed;
    struct fm_route route;
};

/* "LID 12" or "route 0,1,4". */
struct fm_label fm_address_label(const struct fm_address *address);

enum fm_method {
    FM_METHOD_UNKNOWN = 0x00, /* in a request: the default, a Get */
    FM_METHOD_GET = 0x01,
    FM_METHOD_SET = 0x02,
    FM_METHOD_GET_TABLE = 0x12,
};

/* Bits of a reply's status, and the SA's status for a Get that matched nothing. */
enum {
    FM_STATUS_BUSY = 0x0001,
    FM_STATUS_REDIRECT = 0x0002,
    FM_STATUS_SA_NO_RECORDS = 0x0300,
};

/* "attribute not supported (status 0x000c)" */
struct fm_label fm_status_label(uint16_t status);

struct fm_reply {
    size_t size;
    enum fm_attribute attribute;
    uint32_t modifier;
    uint32_t tid;    /* the lower half; the kernel owns the rest */
    uint8_t method;  /* with the response bit, 0x80 */
    uint16_t status; /* without the direction bit of a directed-route SMP */
    /* The attribute. An SA table is record_count records, record_size bytes apart. */
    const uint8_t *data;
    size_t record_size;
    size_t record_count;
    bool truncated; /* the table had more records than arrived, or may have had */
    const uint8_t *mad;
    size_t mad_length;
    unsigned lost_tries; /* set by the engine: tries that went unanswered before this reply */
};

struct fm_request {
    size_t size;
    struct fm_address to;
    enum fm_attribute attribute;
    enum fm_method method;
    uint32_t modifier;
    uint64_t component_mask; /* SA only */
    const void *data;        /* the start of the attribute; the rest is zero */
    size_t data_length;
    uint32_t vendor_oui; /* classes 0x30 to 0x4f only */
    unsigned tries;      /* 4 by default */
    /*
     * A Set whose reply is lost may still have been carried out, so it is never simply sent again.
     * If this is given, the attribute is read back, and the Set is repeated only if this then
     * returns false. Otherwise the Set fails with FM_ERROR_NO_ANSWER.
     */
    bool (*took_effect)(const struct fm_request *set, const struct fm_reply *current);
};

/*
 * Writes a request's bytes. key is the M_Key of an SMP or the SM_Key of an SA query; other classes
 * have none. Fails with FM_ERROR_INPUT if no MAD can carry the request.
 */
bool fm_mad_build(const struct fm_request *request, uint32_t tid, uint64_t key,
                  uint8_t mad[FM_MAD_SIZE], struct fm_error *error);

/*
 * Fills a reply made with FM_INIT, which then points into mad. Fails with FM_ERROR_BAD_REPLY if
 * the bytes are not a whole response. A status other than 0 is no failure here.
 */
bool fm_mad_parse(const uint8_t *mad, size_t length, struct fm_reply *reply,
                  struct fm_error *error);

FM_END_DECLS
#endif
