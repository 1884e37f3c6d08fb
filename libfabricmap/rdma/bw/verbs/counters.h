/* The adapter's retry and error counters, under the names that drivers give them in sysfs. */
#ifndef RDMA_BW_COUNTERS_H
#define RDMA_BW_COUNTERS_H

#include <fabricmap/text.h>

enum { COUNTER_COUNT = 36 };

enum counter_kind {
    COUNTS_RETRIES = 1 << 0, /* and other things that healthy runs also raise */
    COUNTS_LOSS = 1 << 1,
    COUNTS_LINK_ERRORS = 1 << 2,
    COUNTS_DUPLICATES = 1 << 3,
    COUNTS_NOT_READY = 1 << 4, /* a receiver had no buffer posted */
    COUNTS_ANYTHING = (1 << 5) - 1,
};

struct counters {
    uint64_t values[COUNTER_COUNT];
};

struct counter_reading {
    struct counters counters;
    bool known[COUNTER_COUNT];
};

const char *counter_name(size_t index);

/* Reads the port's counters into *last, and returns how they grew since what it held. */
struct counters counters_advance(struct counter_reading *last, const char *device, unsigned port);

void counters_add(struct counters *sum, const struct counters *growth);

/* The most that any one of these kinds grew. Several count the same event, so a sum would lie. */
uint64_t counters_most(const struct counters *growth, unsigned kinds);

/* As counters_most, less the gap in the sequence that a receiver leaves when it is not ready. */
uint64_t counters_lost_on_path(const struct counters *growth, unsigned kinds);

/* "packet_seq_err +12, duplicate_request +3"; empty if none of these kinds grew. */
struct fm_label counters_label(const struct counters *growth, unsigned kinds);

#endif
