/* Link widths and speeds, from SDR to XDR. */
#ifndef FABRICMAP_RATE_H
#define FABRICMAP_RATE_H

#include <fabricmap/text.h>

FM_BEGIN_DECLS

/* Slowest first. */
enum fm_speed {
    FM_SPEED_UNKNOWN,
    FM_SPEED_SDR,
    FM_SPEED_DDR,
    FM_SPEED_QDR,
    FM_SPEED_FDR10,
    FM_SPEED_FDR,
    FM_SPEED_EDR,
    FM_SPEED_HDR,
    FM_SPEED_NDR,
    FM_SPEED_XDR,
};

struct fm_rate {
    uint8_t lanes; /* 1, 2, 4, 8 or 12; 0 if unknown */
    uint8_t speed; /* an enum fm_speed */
    /* What the device reported, where this release cannot name it; otherwise 0. */
    uint8_t width_code;
    uint8_t speed_code; /* the field's value, plus 0x10 for LinkSpeedExt or 0x20 for Ext2 */
};

/* Bit n of widths is n lanes; bit n of speeds is enum fm_speed n. Empty if unknown. */
struct fm_rate_set {
    uint32_t widths;
    uint32_t speeds;
};

/*
 * Decode a PortInfo. capabilities is the PortInfo that has the capability masks: port 0's on a
 * switch, else the same one. Without it the speed is unknown, since an extended speed could hide
 * behind it. mellanox is FM_ATTR_MELLANOX_PORT_INFO or NULL; without it FDR10 reads as QDR.
 */
struct fm_rate fm_rate_active(const uint8_t *port_info, const uint8_t *capabilities,
                              const uint8_t *mellanox);
struct fm_rate_set fm_rates_supported(const uint8_t *port_info, const uint8_t *capabilities,
                                      const uint8_t *mellanox);
struct fm_rate_set fm_rates_enabled(const uint8_t *port_info, const uint8_t *capabilities,
                                    const uint8_t *mellanox);

/* Whether a model answers FM_ATTR_MELLANOX_PORT_INFO. */
bool fm_device_reports_fdr10(int32_t vendor_id, int32_t device_id);

/* "HDR"; NULL for an unknown speed. */
const char *fm_speed_name(enum fm_speed speed);

/* "4x", "HDR" and "4xHDR". A part that was not read is "?", and an unknown code is shown. */
struct fm_label fm_width_label(struct fm_rate rate);
struct fm_label fm_speed_label(struct fm_rate rate);
struct fm_label fm_rate_label(struct fm_rate rate);

/*
 * Takes "4xHDR", "4x HDR", "4x" or "HDR", in any case. A part that is left out stays unknown. False
 * for any other text.
 */
bool fm_rate_parse(const char *text, struct fm_rate *rate);

/* Gb/s of data, 200 for 4xHDR, and Gb/s on the wire, 212.5. 0 if a part is unknown. */
double fm_rate_data_gbps(struct fm_rate rate);
double fm_rate_signal_gbps(struct fm_rate rate);

FM_END_DECLS
#endif
