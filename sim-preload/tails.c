/*
 * ibsim's preload queues each MAD in a buffer that is 32 bytes too small, and hands the program
 * whatever lies behind that buffer. Counters of 64 bits and vendor registers reach into those
 * bytes. So they are noted as they come from ibsim, and put back as the program receives the MAD.
 */
#include "rate.h"

#include <dlfcn.h>
#include <infiniband/umad.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

enum { PACKET_SIZE = 288, MAD_SIZE = 256, HEADER_SIZE = 24, TAIL_SIZE = 32 };
enum { MAD_CLASS = 1, CLASS_PMA = 0x04, CLASS_VENDOR = 0x0a };

/* More than ibsim can have in flight. */
enum { REMEMBERED = 1024 };

static struct {
    uint8_t header[HEADER_SIZE], tail[TAIL_SIZE];
} recent[REMEMBERED];
static atomic_uint noted;

static bool has_useful_tail(const uint8_t *mad)
{
    return mad[MAD_CLASS] == CLASS_PMA || mad[MAD_CLASS] == CLASS_VENDOR;
}

ssize_t read(int fd, void *buffer, size_t size)
{
    static ssize_t (*next)(int, void *, size_t);
    if (!next)
        *(void **)&next = dlsym(RTLD_NEXT, "read");
    ssize_t count = next(fd, buffer, size);
    if (count > 0)
        note_own_port(buffer, (size_t)count);
    if (size != PACKET_SIZE || count != PACKET_SIZE)
        return count;
    const uint8_t *mad = (uint8_t *)buffer + PACKET_SIZE - MAD_SIZE;
    if (has_useful_tail(mad)) {
        unsigned place = noted++ % REMEMBERED;
        memcpy(recent[place].header, mad, HEADER_SIZE);
        memcpy(recent[place].tail, mad + MAD_SIZE - TAIL_SIZE, TAIL_SIZE);
    }
    return count;
}

int umad_recv(int port, void *umad, int *length, int timeout_ms)
{
    static int (*next)(int, void *, int *, int);
    if (!next)
        *(void **)&next = dlsym(RTLD_NEXT, "umad_recv");
    int agent = next(port, umad, length, timeout_ms);
    if (agent < 0 || *length < MAD_SIZE || !has_useful_tail(umad_get_mad(umad)))
        return agent;
    uint8_t *mad = umad_get_mad(umad);
    for (unsigned newest = noted, age = 1; age <= REMEMBERED; age++) {
        unsigned place = (newest - age) % REMEMBERED;
        if (memcmp(recent[place].header, mad, HEADER_SIZE) == 0) {
            memcpy(mad + MAD_SIZE - TAIL_SIZE, recent[place].tail, TAIL_SIZE);
            break;
        }
    }
    return agent;
}
