#include "model/pma.h"

#include "base/memory.h"

#include <string.h>
#include <strings.h>

#define FEC_MODE_IS_REPORTED FM_FIELD(3, 7, 1)
#define FEC_MODE_ACTIVE FM_FIELD(4, 0, 16)

enum { FEC_LANES = 12, FIRE_CODE = 1, RS_FEC = 2, RS_FEC_544 = 4 };

static const struct layout {
    const char *name;
    unsigned basic;    /* a field of PortCounters, or 0 */
    unsigned extended; /* the byte of its 64 bits in PortCountersExtended, or 0 */
    /* Bytes in PortExtendedSpeedsCounters, or 0: the first lane's count, and the port's. */
    unsigned per_lane, reed_solomon;
} layouts[] = {
    [FM_COUNTER_SYMBOL_ERRORS] = {"SymbolErrorCounter", FM_FIELD(4, 0, 16), .extended = 72},
    [FM_COUNTER_LINK_ERROR_RECOVERIES] = {"LinkErrorRecoveryCounter", FM_FIELD(6, 0, 8),
                                          .extended = 80},
    [FM_COUNTER_LINK_DOWNED] = {"LinkDownedCounter", FM_FIELD(7, 0, 8), .extended = 88},
    [FM_COUNTER_RECEIVE_ERRORS] = {"PortRcvErrors", FM_FIELD(8, 0, 16), .extended = 96},
    [FM_COUNTER_REMOTE_PHYSICAL_ERRORS] = {"PortRcvRemotePhysicalErrors", FM_FIELD(10, 0, 16),
                                           .extended = 104},
    [FM_COUNTER_SWITCH_RELAY_ERRORS] = {"PortRcvSwitchRelayErrors", FM_FIELD(12, 0, 16),
                                        .extended = 112},
    [FM_COUNTER_TRANSMIT_DISCARDS] = {"PortXmitDiscards", FM_FIELD(14, 0, 16), .extended = 120},
    [FM_COUNTER_TRANSMIT_CONSTRAINT_ERRORS] = {"PortXmitConstraintErrors", FM_FIELD(16, 0, 8),
                                               .extended = 128},
    [FM_COUNTER_RECEIVE_CONSTRAINT_ERRORS] = {"PortRcvConstraintErrors", FM_FIELD(17, 0, 8),
                                              .extended = 136},
    [FM_COUNTER_LINK_INTEGRITY_ERRORS] = {"LocalLinkIntegrityErrors", FM_FIELD(19, 0, 4),
                                          .extended = 144},
    [FM_COUNTER_BUFFER_OVERRUNS] = {"ExcessiveBufferOverrunErrors", FM_FIELD(19, 4, 4),
                                    .extended = 152},
    [FM_COUNTER_VL15_DROPPED] = {"VL15Dropped", FM_FIELD(22, 0, 16), .extended = 160},
    [FM_COUNTER_QP1_DROPPED] = {"QP1Dropped", FM_FIELD(20, 0, 16), .extended = 176},
    [FM_COUNTER_TRANSMIT_WAIT] = {"PortXmitWait", FM_FIELD(40, 0, 32), .extended = 168},
    [FM_COUNTER_TRANSMIT_DATA] = {"PortXmitData", FM_FIELD(24, 0, 32), .extended = 8},
    [FM_COUNTER_RECEIVE_DATA] = {"PortRcvData", FM_FIELD(28, 0, 32), .extended = 16},
    [FM_COUNTER_TRANSMIT_PACKETS] = {"PortXmitPkts", FM_FIELD(32, 0, 32), .extended = 24},
    [FM_COUNTER_RECEIVE_PACKETS] = {"PortRcvPkts", FM_FIELD(36, 0, 32), .extended = 32},
    [FM_COUNTER_UNICAST_TRANSMIT_PACKETS] = {"PortUnicastXmitPkts", .extended = 40},
    [FM_COUNTER_UNICAST_RECEIVE_PACKETS] = {"PortUnicastRcvPkts", .extended = 48},
    [FM_COUNTER_MULTICAST_TRANSMIT_PACKETS] = {"PortMulticastXmitPkts", .extended = 56},
    [FM_COUNTER_MULTICAST_RECEIVE_PACKETS] = {"PortMulticastRcvPkts", .extended = 64},
    [FM_COUNTER_FEC_CORRECTED_BLOCKS] = {"PortFECCorrectableBlockCounter", .per_lane = 44,
                                         .reed_solomon = 140},
    [FM_COUNTER_FEC_UNCORRECTABLE_BLOCKS] = {"PortFECUncorrectableBlockCounter", .per_lane = 92,
                                             .reed_solomon = 144},
    [FM_COUNTER_FEC_CORRECTED_SYMBOLS] = {"PortFECCorrectedSymbolCounter", .reed_solomon = 148},
};

const char *fm_counter_name(enum fm_counter counter)
{
    return (size_t)counter < COUNT_OF(layouts) ? layouts[counter].name : NULL;
}

enum fm_counter fm_counter_by_name(const char *name)
{
    for (enum fm_counter counter = 1; fm_counter_name(counter); counter++)
        if (strcasecmp(name, fm_counter_name(counter)) == 0)
            return counter;
    return FM_COUNTER_UNKNOWN;
}

/* Unknown if the attribute was not read, or is too short to hold the field. */
static struct fm_count read_field(const struct fm_port *port, enum fm_attribute attribute,
                                  unsigned field)
{
    size_t length;
    const uint8_t *data = fm_port_attribute(port, attribute, &length);
    uint8_t bits = FM_FIELD_BITS(field);
    if (!bits || (field >> 8) + bits > 8 * length)
        return (struct fm_count){0};
    uint64_t value = fm_field_get(data, field);
    return (struct fm_count){value, bits, value == UINT64_MAX >> (64 - bits)};
}

struct pma_offer pma_offer_of(const struct fm_port *port)
{
    const struct fm_port *agent = fm_port_end_port(port);
    uint64_t mask =
        read_field(agent, FM_ATTR_PMA_CLASS_PORT_INFO, FM_CLASS_PORT_INFO_CAPABILITIES).value;
    struct fm_count mask2 =
        read_field(agent, FM_ATTR_PMA_CLASS_PORT_INFO, FM_CLASS_PORT_INFO_CAPABILITIES2);
    bool extended = mask & (FM_PMA_CAP_EXTENDED | FM_PMA_CAP_EXTENDED_WITHOUT_CASTS);
    return (struct pma_offer){
        .known = mask2.bits,
        .all_ports = mask & FM_PMA_CAP_ALL_PORTS,
        .extended = extended,
        .casts = mask & FM_PMA_CAP_EXTENDED,
        .extended_errors = extended && mask2.value & FM_PMA_CAP2_EXTENDED_ERRORS,
        .transmit_wait = mask & FM_PMA_CAP_TRANSMIT_WAIT,
        .qp1_dropped = mask & FM_PMA_CAP_QP1_DROPPED,
        .fec = mask & FM_PMA_CAP_RS_FEC,
    };
}

enum fec_layout fec_layout_of(const uint8_t *port_info_extended)
{
    bool reported = port_info_extended && fm_field_get(port_info_extended, FEC_MODE_IS_REPORTED);
    uint64_t mode = reported ? fm_field_get(port_info_extended, FEC_MODE_ACTIVE) : 0;
    if (!mode)
        return FEC_NONE;
    /* Sources disagree on the layout for mode 3, low-latency RS-FEC, and give none above 4. */
    if (mode == RS_FEC || mode == RS_FEC_544)
        return FEC_REED_SOLOMON;
    return mode == FIRE_CODE ? FEC_PER_LANE : FEC_UNKNOWN;
}

static enum fec_layout port_fec_layout(const struct fm_port *port)
{
    size_t length = 0;
    const uint8_t *data = fm_port_attribute(port, FM_ATTR_PORT_INFO_EXTENDED, &length);
    return fec_layout_of(length >= FM_SMP_DATA_SIZE ? data : NULL);
}

bool port_has_fec_counters(const struct fm_port *port)
{
    enum fec_layout layout = port_fec_layout(port);
    return layout == FEC_PER_LANE || layout == FEC_REED_SOLOMON;
}

static struct fm_count fec_word(const struct fm_port *port, unsigned byte)
{
    return read_field(port, FM_ATTR_EXTENDED_SPEEDS_COUNTERS, FM_FIELD(byte, 0, 32));
}

static struct fm_count fec_count(const struct fm_port *port, const struct layout *layout)
{
    enum fec_layout kind = port_fec_layout(port);
    if (kind == FEC_REED_SOLOMON)
        return fec_word(port, layout->reed_solomon);
    struct fm_count sum = {0};
    for (unsigned lane = 0; kind == FEC_PER_LANE && layout->per_lane && lane < FEC_LANES; lane++) {
        struct fm_count count = fec_word(port, layout->per_lane + 4 * lane);
        sum = (struct fm_count){sum.value + count.value, count.bits,
                                sum.saturated || count.saturated};
    }
    return sum;
}

static bool has_extended_form(struct pma_offer offer, enum fm_counter counter)
{
    if (counter <= FM_COUNTER_TRANSMIT_WAIT)
        return offer.extended_errors;
    return counter <= FM_COUNTER_RECEIVE_PACKETS ? offer.extended : offer.casts;
}

static struct fm_count count_of(const struct fm_port *port, struct pma_offer offer,
                                enum fm_counter counter)
{
    struct fm_count count = {0};
    if (!fm_counter_name(counter))
        return count;
    const struct layout *layout = &layouts[counter];
    if (layout->reed_solomon)
        return fec_count(port, layout);

    if ((counter == FM_COUNTER_TRANSMIT_WAIT && !offer.transmit_wait) ||
        (counter == FM_COUNTER_QP1_DROPPED && !offer.qp1_dropped))
        return count;
    if (has_extended_form(offer, counter))
        count = read_field(port, FM_ATTR_PORT_COUNTERS_EXTENDED, FM_FIELD(layout->extended, 0, 64));
    return count.bits ? count : read_field(port, FM_ATTR_PORT_COUNTERS, layout->basic);
}

struct fm_count fm_port_counter(const struct fm_port *port, enum fm_counter counter)
{
    return count_of(port, pma_offer_of(port), counter);
}

bool fm_port_counters(const struct fm_port *port, struct fm_count *counts, size_t limit)
{
    struct pma_offer offer = pma_offer_of(port);
    bool any = false;
    memset(counts, 0, limit * sizeof *counts);
    for (unsigned counter = 1; counter < limit && fm_counter_name(counter); counter++) {
        counts[counter] = count_of(port, offer, counter);
        any |= counts[counter].bits != 0;
    }
    return any;
}
