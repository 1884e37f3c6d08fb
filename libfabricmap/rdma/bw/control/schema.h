/* The fields of each message, with their bounds. */
#ifndef RDMA_BW_SCHEMA_H
#define RDMA_BW_SCHEMA_H

#include "rdma/bw/control/protocol.h"

enum field_kind {
    FIELD_FLAG,
    FIELD_INT32, /* signed or not, as its bounds say */
    FIELD_INT64, /* unsigned, as a string */
    FIELD_REAL,  /* not negative; NaN is null */
    FIELD_TEXT,
    FIELD_ADDRESS, /* IPv4, IPv6 or empty: advice puts it into commands that people paste */
    FIELD_NUMBERS, /* an array of uint32_t */
    FIELD_COUNTERS,
    FIELD_STRUCT,
};

/* A list of these ends with {0}. */
struct field {
    const char *name;
    size_t offset, size;
    enum field_kind kind;
    int64_t min;
    uint64_t max;
    const struct field *members;
};

/* NULL for a type that this release does not know. */
const struct field *schema_of(unsigned type);

#endif
