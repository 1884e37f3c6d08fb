/* A port's FEC, error rates and reasons for being down. */
#include "base/memory.h"
#include "model/physical/decoders.h"
#include "model/planes.h"

#include <math.h>
#include <sys/param.h>

enum { VENDOR_MELLANOX = 0x2c9, PROCESS_28_NM = 2, NO_ERRORS_MAGNITUDE = 255 };

static const struct phy_errors no_errors = {.seconds = NAN,
                                            .raw_ber = NAN,
                                            .effective_ber = NAN,
                                            .symbol_ber = NAN,
                                            .effective = FM_UNKNOWN,
                                            .symbol = FM_UNKNOWN};

bool phy_is_offered(const struct fm_node *node)
{
    return node_register(node, MGIR) != NULL;
}

bool phy_may_be_offered(const struct fm_node *node)
{
    return node->vendor_id == VENDOR_MELLANOX && !fm_node_is_aggregation(node);
}

bool port_is_physical(const struct fm_port *port)
{
    return port->number && !fm_node_is_aggregation(port->node) && !links_two_chips(port) &&
           !(port->peer && fm_node_is_aggregation(port->peer->node));
}

struct fm_label phy_ber_label(double ber)
{
    return isnan(ber) ? (struct fm_label){""} : fm_label_format(ber > 0 ? "%.2g" : "%.0f", ber);
}

static const char *fec_of(const struct fm_port *port)
{
    /* PLR is the vendor's retransmission of blocks that FEC could not mend. */
    static const char *const names[] = {
        "none",
        "Firecode",
        "RS(528,514)",
        "RS(271,257)",
        "RS(544,514)",
        "RS(546,516)+PLR",
        "RS(544,514)",
        "RS(544,514)",
        "RS(546,516)+PLR",
        "RS(272,258)",
        "RS(272,258)",
        "RS(544,514)+PLR",
        "RS(544,514)+PLR",
        "RS(271,257)+PLR",
        "RS(272,258)+PLR",
        "RS(272,258)+PLR",
    };
    const uint8_t *page = port_page(port, PDDR_OPERATION);
    if (!page || !fm_port_is_up(port))
        return "";
    unsigned mode = register_bits(page, 0x1c, 31, 16);
    return mode < COUNT_OF(names) ? names[mode] : "";
}

static uint64_t counter_at(const uint8_t *page, unsigned offset)
{
    return fm_field_get(page, (enum fm_field)FM_FIELD(offset, 0, 64));
}

/* A magnitude and then a coefficient. Firmware that lacks the figure leaves the magnitude 0. */
static double ber_at(const uint8_t *page, unsigned offset)
{
    unsigned magnitude = page[offset];
    if (magnitude == NO_ERRORS_MAGNITUDE)
        return 0;
    double ber = (page[offset + 1] & 0xf) / pow(10, magnitude);
    return magnitude && ber <= 1 ? ber : NAN;
}

/* A count of 0 is known to be one only where the device also gives the rate. */
static int64_t count_at(const uint8_t *page, unsigned offset, double ber)
{
    uint64_t count = counter_at(page, offset);
    return count || !isnan(ber) ? (int64_t)MIN(count, INT64_MAX) : FM_UNKNOWN;
}

static double share(double errors, double bits)
{
    return errors >= 0 && errors <= bits && bits > 0 ? errors / bits : NAN;
}

static struct phy_errors errors_of(const struct fm_port *port)
{
    const uint8_t *page = port_page(port, PPCNT_STATISTICS);
    if (!page)
        return no_errors;
    /* These chips have no retransmission, and keep their effective errors in its counter. */
    const uint8_t *identity = node_register(port->node, MGIR);
    bool is_old = identity && register_bits(identity, 4, 15, 11) == PROCESS_28_NM;
    struct phy_errors errors = {
        .seconds = (double)counter_at(page, 0) / 1000,
        .bits = counter_at(page, 8),
        .raw_ber = ber_at(page, 0x62),
        .effective_ber = ber_at(page, 0x66),
        .symbol_ber = is_old ? NAN : ber_at(page, 0x6a),
        .lanes = port->rate.lanes <= PHY_MAX_LANES ? port->rate.lanes : 0,
    };
    errors.effective = count_at(page, is_old ? 0x10 : 0x7c, errors.effective_ber);
    errors.symbol = is_old ? FM_UNKNOWN : count_at(page, 0x10, errors.symbol_ber);
    for (unsigned lane = 0; lane < errors.lanes; lane++) {
        errors.lane_errors[lane] = counter_at(page, 0x20 + 8 * lane);
        errors.lane_ber[lane] = ber_at(page, 0x6c + 2 * lane);
        if (isnan(errors.lane_ber[lane]))
            errors.lane_ber[lane] =
                share((double)errors.lane_errors[lane], (double)errors.bits / errors.lanes);
    }
    return errors;
}

static int64_t growth(int64_t before, int64_t after)
{
    return before >= 0 && after >= before ? after - before : FM_UNKNOWN;
}

struct phy_errors phy_errors_between(const struct phy_errors *before,
                                     const struct phy_errors *after)
{
    if (!(after->seconds > before->seconds) || after->lanes != before->lanes)
        return no_errors;
    struct phy_errors between = {
        .seconds = after->seconds - before->seconds,
        .bits = after->bits - before->bits, /* it wraps, at 400 Gb/s every 17 months */
        .effective = growth(before->effective, after->effective),
        .symbol = growth(before->symbol, after->symbol),
        .lanes = after->lanes,
    };
    double bits = (double)between.bits;
    double raw = between.lanes ? 0 : NAN;
    for (unsigned lane = 0; lane < between.lanes; lane++) {
        if (after->lane_errors[lane] < before->lane_errors[lane])
            return no_errors;
        between.lane_errors[lane] = after->lane_errors[lane] - before->lane_errors[lane];
        between.lane_ber[lane] = share((double)between.lane_errors[lane], bits / between.lanes);
        raw += (double)between.lane_errors[lane];
    }
    between.raw_ber = share(raw, bits);
    between.effective_ber = share((double)between.effective, bits);
    between.symbol_ber = share((double)between.symbol, bits);
    return between;
}

static void decode_causes(const struct fm_port *port, struct phy *phy)
{
    const uint8_t *status = port_page(port, PDDR_STATUS);
    if (status) {
        phy->status = status_cause(register_bits(status, 4, 15, 0));
        register_text(phy->status_message, sizeof phy->status_message, status + 0xc);
    }
    const uint8_t *down = port_page(port, PDDR_LAST_DOWN);
    if (down) {
        unsigned blame = register_bits(down, 0, 3, 0);
        phy->last_down = (struct phy_last_down){blame <= BLAME_FAR_END ? blame : BLAME_UNKNOWN,
                                                down_cause(register_bits(down, 4, 7, 0)),
                                                down_cause(register_bits(down, 8, 7, 0))};
    }
}

bool phy_of(const struct fm_port *port, struct phy *phy)
{
    const struct phy_cause unknown = {FM_UNKNOWN, ""};
    *phy = (struct phy){.fec = fec_of(port),
                        .errors = errors_of(port),
                        .status = unknown,
                        .last_down = {BLAME_UNKNOWN, unknown, unknown}};
    phy->cage = decode_module(port, &phy->module);
    decode_causes(port, phy);
    return port_register(port, PDDR_MODULE) || port_register(port, PDDR_OPERATION) ||
           !isnan(phy->errors.seconds) || phy->status.code != FM_UNKNOWN ||
           phy->last_down.here.code != FM_UNKNOWN;
}
