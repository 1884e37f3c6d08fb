/*
 * What takes the place of each word, number and serial. A stand-in follows from its original's rank
 * among the others, so order is kept, and no original can be worked out from it.
 *
 * Everything is therefore asked for twice. Until stand_ins_settle, a call only notes the original.
 */
#ifndef FORMATS_ANONYMOUS_STAND_INS_H
#define FORMATS_ANONYMOUS_STAND_INS_H

#include "base/hash.h"
#include "base/memory.h"

#include <fabricmap/json.h>

enum secret {
    SECRET_WORD,          /* a run of letters in a name */
    SECRET_NUMBER,        /* a run of digits in a name */
    SECRET_SWITCH_SUFFIX, /* the end of a MAC address, in a switch's factory name */
    SECRET_SERIAL,
    SECRET_GUID,
    SECRET_GID_PREFIX,
    SECRET_PARTITION,
};

/* All zeros is an empty table. */
struct stand_ins {
    struct arena arena;
    struct stand_in *by_key;
    ARRAY(struct stand_in *) all;
    bool is_settled;
    bool out_of_memory;
};

void stand_ins_settle(struct stand_ins *table);
/* The rounds before and after settling differ only if fnmatch has run out of memory. */
bool stand_ins_are_all_used(const struct stand_ins *table);
void stand_ins_free(struct stand_ins *table);

/* For a word, a switch's suffix or a serial. The result lives as long as the table. */
const char *stand_in_text(struct stand_ins *table, enum secret secret, const char *text,
                          size_t length);

/* For a run of up to MOST_DIGITS digits. Only the numbers of one series are ranked together. */
enum { MOST_DIGITS = 18 };
const char *stand_in_digits(struct stand_ins *table, const char *series, const char *digits,
                            size_t length);

/* A value that says nothing about a site, such as 0 or the default partition, stays. */
uint64_t stand_in_guid(struct stand_ins *table, uint64_t guid);
uint64_t stand_in_gid_prefix(struct stand_ins *table, uint64_t prefix);
uint16_t stand_in_pkey(struct stand_ins *table, uint16_t pkey);

/* Adds one object to the open list. */
void write_stand_in(struct fm_json *json, const char *anonymous, const char *original);

/* Adds the lists "guids", "serials", "gid_prefixes" and "partitions". */
void stand_ins_write(const struct stand_ins *table, struct fm_json *json);

#endif
