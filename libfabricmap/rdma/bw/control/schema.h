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

/* Each describes a member of the struct that OWNER names. */
#define SIZE_OF(name) sizeof((struct OWNER *)0)->name
#define FIELD_AS(key, name, ...)                                                                   \
    {                                                                                              \
        key, offsetof(struct OWNER, name), SIZE_OF(name), __VA_ARGS__                              \
    }
#define FIELD(name, ...) FIELD_AS(#name, name, __VA_ARGS__)
#define NUMBER(name, min, max)                                                                     \
    FIELD(name, SIZE_OF(name) == 4 ? FIELD_INT32 : FIELD_INT64, min, max, NULL)
#define ANY32(name) NUMBER(name, 0, UINT32_MAX)
#define BITS(name) NUMBER(name, 0, UINT64_MAX)
#define FLAG(name) FIELD(name, FIELD_FLAG, 0, 0, NULL)
#define REAL(name) FIELD(name, FIELD_REAL, 0, INT64_MAX, NULL)
#define TEXT(name) FIELD(name, FIELD_TEXT, 0, 0, NULL)
#define ADDRESS(name) FIELD(name, FIELD_ADDRESS, 0, 0, NULL)
#define COUNTERS(key, name) FIELD_AS(key, name, FIELD_COUNTERS, 0, INT64_MAX, NULL)
#define STRUCT(key, name, members) FIELD_AS(key, name, FIELD_STRUCT, 0, 0, members)

extern const struct field no_fields[], offer_fields[];

/* protocol.c. Writes a struct as JSON, and returns its length; 0 if memory or room ran out. */
size_t fields_encode(const struct field *fields, const void *base, char *text, size_t room);
bool fields_decode(const struct field *fields, const char *text, void *base);

/* NULL for a type that this release does not know. */
const struct field *schema_of(unsigned type);

#endif
