/* In its mock sysfs, ibsim's preload gives HDR the figure of EDR, and has no name for NDR or XDR.
 */
#include "rate.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { MESSAGE_SIZE = 80, HEADER_WORDS = 4, MAGIC_WORD = 0, TYPE_WORD = 2, TYPE_PORT_INFO = 8 };
#define IBSIM_MAGIC 0xdeadbeefU

/* Bytes of PortInfo. Only the simulated devices offer the vendor class, and plain ibsim does not.
 */
enum { CAPABILITIES = 21, WIDTH_ACTIVE = 31, SPEED_2 = 56, EXTENDED_SPEED = 62 };
enum { CAN_VENDOR_CLASS = 0x08, XDR_ACTIVE = 0x20 };

static uint8_t port_info[64];

void note_own_port(const uint8_t *message, size_t size)
{
    uint32_t header[HEADER_WORDS];
    if (size != MESSAGE_SIZE)
        return;
    memcpy(header, message, sizeof header);
    if (header[MAGIC_WORD] == IBSIM_MAGIC && header[TYPE_WORD] == TYPE_PORT_INFO)
        memcpy(port_info, message + sizeof header, sizeof port_info);
}

bool write_own_rate(const char *path)
{
    static const int widths[] = {0, 1, 4, 8, 12, 2};
    static const struct {
        const char *name;
        int lane_gbps;
    } speeds[] = {{0}, {"FDR", 14}, {"EDR", 25}, {"HDR", 50}, {"NDR", 100}, {"XDR", 200}};
    int lanes = widths[ffs(port_info[WIDTH_ACTIVE] & 0x1f)];
    int speed = port_info[SPEED_2] & XDR_ACTIVE ? 5 : ffs(port_info[EXTENDED_SPEED] >> 4);
    if (!(port_info[CAPABILITIES] & CAN_VENDOR_CLASS) || !lanes || !speed)
        return false;
    int file = openat(AT_FDCWD, path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file < 0)
        return false;
    dprintf(file, "%d Gb/sec (%dX %s)\n", lanes * speeds[speed].lane_gbps, lanes,
            speeds[speed].name);
    close(file);
    return true;
}
