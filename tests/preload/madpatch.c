/*
 * Rewrites replies, so that a program under ibsim meets what ibsim cannot model.
 *
 * MADPATCH holds rules, set apart by blanks: CLASS:ATTRIBUTE:OFFSET=BYTES. The offset into the
 * attribute is decimal, and the rest hexadecimal. A refusal or timeout that a rule fits becomes a
 * reply. An SA table becomes one record, which ends with the rule's bytes.
 *
 * MADPATCH_LOG names a file that gets a line for each Set and SA query that is sent: the class, the
 * attribute, the modifier or component mask, and the first bytes.
 *
 * MADPATCH_DUMP names a file that gets every MAD that is sent, as a line of hexadecimal.
 *
 * With MADPATCH_STRICT_LIDS set, a Set of PortInfo is refused unless both its LIDs are unicast.
 */
#include <dlfcn.h>
#include <infiniband/umad.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CLASS = 1, METHOD = 3, STATUS = 4, ATTRIBUTE = 16, MODIFIER = 20, MAD_SIZE = 256 };
enum {
    DIRECTED = 0x80,
    CLASS_SA = 3,
    METHOD_GET = 1,
    METHOD_SET = 2,
    RESPONSE = 0x80,
    LOGGED_BYTES = 64
};

enum { RMPP_FLAGS = 26, RMPP_WHOLE = 7, SA_RECORD_WORDS = 44, SA_COMPONENT_MASK = 48 };

enum { TID_LOW = 12, CLASS_SMP = 1, PORT_INFO = 0x15, LID = 80, SM_LID = 82, BAD_VALUE = 0x1c };

static uint8_t refused_tid[4];
static bool is_refusing;

static unsigned class_of(const uint8_t *mad)
{
    return mad[CLASS] & ~DIRECTED;
}

static unsigned attribute_of(const uint8_t *mad)
{
    return mad[ATTRIBUTE] << 8 | mad[ATTRIBUTE + 1];
}

static size_t data_offset(const uint8_t *mad)
{
    return class_of(mad) == CLASS_SA ? 56 : 64;
}

static void apply(const char *rule, void *umad, int *length)
{
    uint8_t *mad = umad_get_mad(umad);
    char *at;
    if (strtoul(rule, &at, 16) != class_of(mad) || strtoul(at + 1, &at, 16) != attribute_of(mad))
        return;
    ((ib_user_mad_t *)umad)->status = 0;
    if (!(mad[METHOD] & RESPONSE))
        mad[METHOD] = RESPONSE | METHOD_GET;
    mad[STATUS] = mad[CLASS] & DIRECTED;
    mad[STATUS + 1] = 0;
    size_t offset = data_offset(mad) + strtoul(at + 1, &at, 10);
    for (at++; *at && *at != ' ' && offset < MAD_SIZE; at += 2)
        mad[offset++] = (uint8_t)strtoul((char[]){at[0], at[1], '\0'}, NULL, 16);
    if (class_of(mad) == CLASS_SA) {
        *length = (int)offset;
        mad[RMPP_FLAGS] = RMPP_WHOLE;
        mad[SA_RECORD_WORDS + 1] = (uint8_t)((offset - data_offset(mad)) / 8);
    }
}

int umad_recv(int portid, void *umad, int *length, int timeout_ms)
{
    int (*next)(int, void *, int *, int);
    *(void **)&next = dlsym(RTLD_NEXT, "umad_recv");
    int result = next(portid, umad, length, timeout_ms);
    if (result < 0)
        return result;
    for (const char *rule = getenv("MADPATCH"); rule && *rule; rule = strchr(rule + 1, ' '))
        apply(rule, umad, length);
    uint8_t *mad = umad_get_mad(umad);
    if (is_refusing && memcmp(mad + TID_LOW, refused_tid, sizeof refused_tid) == 0)
        mad[STATUS + 1] = BAD_VALUE;
    return result;
}

static void log_request(const char *path, const uint8_t *mad)
{
    FILE *log = fopen(path, "a");
    if (!log)
        abort();
    fprintf(log, "%02x %04x ", class_of(mad), attribute_of(mad));
    bool is_sa = class_of(mad) == CLASS_SA;
    for (size_t i = 0; i < (is_sa ? 8 : 4); i++)
        fprintf(log, "%02x", mad[(is_sa ? SA_COMPONENT_MASK : MODIFIER) + i]);
    fputc(' ', log);
    for (size_t i = 0; i < LOGGED_BYTES; i++)
        fprintf(log, "%02x", mad[data_offset(mad) + i]);
    fputc('\n', log);
    fclose(log);
}

static bool is_unicast(const uint8_t *lid)
{
    return (lid[0] || lid[1]) && lid[0] < 0xc0;
}

/* The Set travels as a Get, so that it changes nothing. */
static void refuse_bad_lids(uint8_t *mad)
{
    if (class_of(mad) != CLASS_SMP || mad[METHOD] != METHOD_SET || attribute_of(mad) != PORT_INFO ||
        (is_unicast(mad + LID) && is_unicast(mad + SM_LID)))
        return;
    mad[METHOD] = METHOD_GET;
    memcpy(refused_tid, mad + TID_LOW, sizeof refused_tid);
    is_refusing = true;
}

static void dump_request(const char *path, const uint8_t *mad)
{
    FILE *file = fopen(path, "ae");
    if (!file)
        abort();
    for (size_t i = 0; i < MAD_SIZE; i++)
        fprintf(file, "%02x", mad[i]);
    fputc('\n', file);
    fclose(file);
}

int umad_send(int portid, int agentid, void *umad, int length, int timeout_ms, int retries)
{
    int (*next)(int, int, void *, int, int, int);
    *(void **)&next = dlsym(RTLD_NEXT, "umad_send");
    uint8_t *mad = umad_get_mad(umad);
    const char *path = getenv("MADPATCH_LOG");
    if (path && (mad[METHOD] == METHOD_SET || class_of(mad) == CLASS_SA))
        log_request(path, mad);
    if (getenv("MADPATCH_DUMP"))
        dump_request(getenv("MADPATCH_DUMP"), mad);
    if (getenv("MADPATCH_STRICT_LIDS"))
        refuse_bad_lids(mad);
    return next(portid, agentid, umad, length, timeout_ms, retries);
}
