#include "formats/lane_rate.h"

#include "base/memory.h"
#include "formats/cursor.h"

#include <string.h>

uint8_t take_width(char **at)
{
    uint64_t lanes;
    struct fm_rate rate = {0};
    if (take_between(at, "", 10, UINT8_MAX, &lanes, "x"))
        fm_rate_parse(fm_label_format("%ux", (unsigned)lanes).text, &rate);
    return rate.lanes;
}

enum fm_speed take_lane_speed(char **at)
{
    /* The whole part of what a lane signals and, where that differs, of its nominal rate. */
    static const struct {
        uint8_t gbps, speed;
    } speeds[] = {
        {2, FM_SPEED_SDR},   {5, FM_SPEED_DDR},   {10, FM_SPEED_QDR},  {14, FM_SPEED_FDR},
        {25, FM_SPEED_EDR},  {50, FM_SPEED_HDR},  {53, FM_SPEED_HDR},  {100, FM_SPEED_NDR},
        {106, FM_SPEED_NDR}, {200, FM_SPEED_XDR}, {212, FM_SPEED_XDR},
    };
    if (take_text(at, "FDR10"))
        return FM_SPEED_FDR10;
    uint64_t gbps;
    if (!take_number(at, 10, UINT8_MAX, &gbps))
        return FM_SPEED_UNKNOWN;
    *at += strspn(*at, ".0123456789");
    take_text(at, "Gbps");
    if (take_text(at, "(FDR10)"))
        return FM_SPEED_FDR10;
    for (size_t i = 0; i < COUNT_OF(speeds); i++)
        if (speeds[i].gbps == gbps)
            return speeds[i].speed;
    return FM_SPEED_UNKNOWN;
}
