/* Everything that is known of each port counter, in one table. */
#ifndef PRIVATE_COUNTER_TABLE_H
#define PRIVATE_COUNTER_TABLE_H

#include <fabricmap/counters.h>
#include <fabricmap/findings.h>

/* What a counter counts. */
enum counter_kind {
    COUNTS_WORDS, /* of data, 4 bytes each */
    COUNTS_PACKETS,
    COUNTS_WAITS,
    COUNTS_CORRECTIONS, /* which are FEC's normal work */
    COUNTS_DISCARDS,    /* for lack of room or time */
    COUNTS_DROPS,       /* for partitions, routes or damage elsewhere */
    COUNTS_ERRORS,      /* of the link itself */
    COUNTS_DOWNS,
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the table's rows read in this order. */
struct counter_facts {
    const char *name; /* in the specification */
    const char *key;  /* in CSV, JSON and metrics: infiniband_exporter's, where it has one */
    enum counter_kind kind;
    /* A count above its limit is a finding. docs/findings.md gives the reasons. */
    struct counter_limits {
        enum fm_severity severity; /* unknown if only a user's limit counts */
        uint64_t total, growth;
    } limits;
    unsigned basic;    /* its field in PortCounters, or 0 */
    unsigned extended; /* the byte of its 64 bits in PortCountersExtended, or 0 */
    unsigned needs;    /* the FM_PMA_CAP_ bit without which a port has neither, or 0 */
    /* Bytes in PortExtendedSpeedsCounters, or 0: the first lane's count, and the port's. */
    unsigned per_lane, reed_solomon;
    const char *sysfs; /* the kernel's file, if `local` judges it; else NULL */
};

/* NULL for FM_COUNTER_UNKNOWN, and past the last counter. */
const struct counter_facts *counter_facts(enum fm_counter counter);

/* One more than the last counter. */
unsigned counter_end(void);

#define FOR_EACH_COUNTER(counter)                                                                  \
    for (enum fm_counter counter = 1; counter_facts(counter); counter++)

static inline bool counts_words(enum fm_counter counter)
{
    return counter_facts(counter) && counter_facts(counter)->kind == COUNTS_WORDS;
}

static inline bool counts_traffic(enum fm_counter counter)
{
    const struct counter_facts *facts = counter_facts(counter);
    return facts->kind == COUNTS_WORDS || facts->kind == COUNTS_PACKETS;
}

/* Whether it counts something that went wrong. */
static inline bool counts_faults(enum fm_counter counter)
{
    enum counter_kind kind = counter_facts(counter)->kind;
    return !counts_traffic(counter) && kind != COUNTS_WAITS && kind != COUNTS_CORRECTIONS;
}

/* Whether infiniband-diags lists it among a port's errors. */
static inline bool is_classic_error(enum fm_counter counter)
{
    return counter_facts(counter)->basic && !counts_traffic(counter);
}

#endif
