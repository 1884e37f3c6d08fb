#ifndef RDMA_BW_CLOCK_H
#define RDMA_BW_CLOCK_H

#include <stdint.h>
#include <time.h>

enum { NS_PER_MS = 1000000, MS_PER_S = 1000 };

static inline int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * MS_PER_S * NS_PER_MS + now.tv_nsec;
}

static inline int64_t now_ms(void)
{
    return now_ns() / NS_PER_MS;
}

#endif
