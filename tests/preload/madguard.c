/*
 * Enforces and records what ibsim ignores.
 *
 * MADGUARD_LOG names a file that gets a line for each MAD that is sent, in decimal: its class, the
 * LID, the service level and the index of its P_Key.
 *
 * With MADGUARD_M_KEYS set, each port's M_Key is the complement of its GUID, and it shows that key
 * in PortInfo. A NodeInfo with another key goes unanswered, since only that reply says who is
 * there.
 */
#include <dlfcn.h>
#include <endian.h>
#include <errno.h>
#include <infiniband/umad.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CLASS = 1, ATTRIBUTE_LOW = 17, M_KEY = 24, DATA = 64, PORT_GUID = DATA + 20 };
enum { DIRECTED = 0x80, CLASS_SMP = 1, NODE_INFO = 0x11, PORT_INFO = 0x15 };

int umad_send(int portid, int agentid, void *umad, int length, int timeout_ms, int retries)
{
    int (*next)(int, int, void *, int, int, int);
    *(void **)&next = dlsym(RTLD_NEXT, "umad_send");
    const char *path = getenv("MADGUARD_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        const ib_mad_addr_t *to = umad_get_mad_addr(umad);
        fprintf(log, "%u %u %u %d\n", ((uint8_t *)umad_get_mad(umad))[CLASS], be16toh(to->lid),
                to->sl, umad_get_pkey(umad));
        fclose(log);
    }
    return next(portid, agentid, umad, length, timeout_ms, retries);
}

int umad_recv(int portid, void *umad, int *length, int timeout_ms)
{
    int (*next)(int, void *, int *, int);
    *(void **)&next = dlsym(RTLD_NEXT, "umad_recv");
    int result = next(portid, umad, length, timeout_ms);
    uint8_t *mad = umad_get_mad(umad);
    if (result < 0 || !getenv("MADGUARD_M_KEYS") || (mad[CLASS] & ~DIRECTED) != CLASS_SMP)
        return result;
    uint64_t key;
    uint64_t guid;
    memcpy(&key, mad + M_KEY, sizeof key);
    memcpy(&guid, mad + PORT_GUID, sizeof guid);
    if (mad[ATTRIBUTE_LOW] == NODE_INFO && key != ~guid)
        ((ib_user_mad_t *)umad)->status = ETIMEDOUT;
    if (mad[ATTRIBUTE_LOW] == PORT_INFO)
        memcpy(mad + DATA, &key, sizeof key);
    return result;
}
