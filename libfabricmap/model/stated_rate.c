#include <private/stated_rate.h>

#include "base/memory.h"

#include <ctype.h>
#include <string.h>

enum { MOST_GBPS = 3200 };

/* "56G" is FDR's 56.25 on the wire, and "100G" is EDR's data. */
#define TOLERANCE 0.03

static bool parse_bit_rate(const char *at, uint32_t *mbps)
{
    uint32_t number = 0;
    for (at += strspn(at, " "); isdigit((unsigned char)*at) && number <= MOST_GBPS * 1000; at++)
        number = 10 * number + (uint32_t)(*at - '0');
    /* Programs that hold numbers as reals write 200 as "200.0". */
    if ((*at == '.' || *at == ',') && at[1] == '0')
        at += 1 + strspn(at + 1, "0");
    at += strspn(at, " ");
    int prefix = toupper((unsigned char)*at);
    at += prefix == 'M' || prefix == 'G';
    bool mega = prefix == 'M' || (prefix != 'G' && number > MOST_GBPS);
    if (!number || number > (mega ? MOST_GBPS * 1000 : MOST_GBPS))
        return false;
    *mbps = mega ? number : number * 1000;
    static const char *const units[] = {"", "b", "b/s", "bps", "bit/s", "b/sec"};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strcasecmp(at, units[i]) == 0)
            return true;
    return false;
}

bool stated_rate_parse(const char *text, struct stated_rate *stated)
{
    *stated = (struct stated_rate){0};
    if (fm_rate_parse(text, &stated->rate))
        return true;
    size_t letters = strcspn(text, " -0123456789");
    if (letters && !fm_rate_parse(fm_label_format("%.*s", (int)letters, text).text, &stated->rate))
        return false;
    return parse_bit_rate(text + letters + (letters && text[letters] == '-'), &stated->mbps);
}

struct fm_label stated_rate_label(struct stated_rate stated)
{
    if (stated.mbps)
        return fm_label_format("%g Gb/s", stated.mbps / 1000.0);
    return fm_label_format("%s%s", stated.rate.lanes ? fm_width_label(stated.rate).text : "",
                           stated.rate.speed ? fm_speed_label(stated.rate).text : "");
}

double stated_rate_gbps(struct stated_rate stated)
{
    return stated.mbps ? stated.mbps / 1000.0 : fm_rate_data_gbps(stated.rate);
}

static bool is_near(double gbps, uint32_t mbps)
{
    return gbps * 1000 > mbps * (1 - TOLERANCE) && gbps * 1000 < mbps * (1 + TOLERANCE);
}

static bool has_bit_rate(struct fm_rate rate, uint32_t mbps)
{
    return is_near(fm_rate_data_gbps(rate), mbps) || is_near(fm_rate_signal_gbps(rate), mbps);
}

bool stated_rate_is(struct stated_rate stated, struct fm_rate rate)
{
    return (!stated.rate.lanes || stated.rate.lanes == rate.lanes) &&
           (!stated.rate.speed || stated.rate.speed == rate.speed) &&
           (!stated.mbps || has_bit_rate(rate, stated.mbps));
}

bool stated_rate_is_met(struct stated_rate stated, struct fm_rate rate)
{
    double gbps = stated_rate_gbps(stated);
    if (gbps > 0)
        return fm_rate_data_gbps(rate) >= gbps || (stated.mbps && has_bit_rate(rate, stated.mbps));
    return rate.lanes >= stated.rate.lanes && rate.speed >= stated.rate.speed;
}
