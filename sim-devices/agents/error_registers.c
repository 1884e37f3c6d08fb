/* The physical layer's counters and error rates. */
#include "agents/agents.h"

#include <sys/param.h>

enum { BLOCK_BITS = 5440, HISTOGRAM_BINS = 16 };

/* A digit in bits 3 to 0, times 10 to the minus bits 15 to 8. */
static uint32_t ber_code(double errors, double bits)
{
    enum { NO_ERRORS = 0xff0f };
    if (errors <= 0 || bits <= 0)
        return NO_ERRORS;
    double ber = errors / bits;
    int magnitude = (int)ceil(-log10(ber));
    long digit = lround(ber * pow(10, magnitude));
    return (uint32_t)(digit < 10 ? magnitude << 8 | digit : (magnitude - 1) << 8 | 1);
}

static uint64_t count_of(double amount)
{
    return amount < 0x1p64 ? (uint64_t)ceil(amount) : UINT64_MAX;
}

static void describe_statistics(const struct port *port, const struct bit_errors *errors,
                                uint8_t *set)
{
    bool has_symbol_ber = hw_model(hw_device(port)->device_id)->process > PROCESS_28_NM;
    unsigned lanes = hw_is_up(port) ? hw_lanes(port) : port->lanes;
    double raw = 0;
    for (unsigned lane = 0; lane < PORT_LANES; lane++) {
        unsigned low = lane % 2 ? 0 : 16;
        raw += errors->raw[lane];
        put_long(set, 0x20 + 8 * lane, count_of(errors->raw[lane]));
        if (lane < lanes)
            put_bits(set, 0x6c + lane / 2 * 4, low + 15, low,
                     ber_code(errors->raw[lane], errors->bits / lanes));
    }
    put_long(set, 0x08, count_of(errors->bits));
    put_long(set, 0x10, count_of(has_symbol_ber ? errors->symbol : errors->effective));
    put_long(set, 0x18, hw_counter_from_errors(errors, FEC_CORRECTED_SYMBOLS));
    put_word(set, 0x60, ber_code(raw, errors->bits));
    put_word(set, 0x64, ber_code(errors->effective, errors->bits));
    if (has_symbol_ber) {
        put_word(set, 0x68, ber_code(errors->symbol, errors->bits));
        put_long(set, 0x7c, count_of(errors->effective));
    }
}

static uint64_t clean_blocks(const struct bit_errors *errors)
{
    uint64_t blocks = count_of(errors->bits / BLOCK_BITS);
    return blocks - MIN(blocks, hw_counter_from_errors(errors, FEC_CORRECTED_BLOCKS));
}

static void describe_counters(const struct port *port, const struct bit_errors *errors,
                              uint8_t *set)
{
    put_long(set, 0x08, count_of(errors->symbol));
    put_long(set, 0x78, hw_counter_from_errors(errors, FEC_CORRECTED_BLOCKS));
    put_long(set, 0x80, hw_counter_from_errors(errors, FEC_LOST_BLOCKS));
    put_long(set, 0x88, clean_blocks(errors));
    put_long(set, 0x98, hw_counter_from_errors(errors, FEC_CORRECTED_SYMBOLS));
    for (unsigned lane = 0; lane < PORT_LANES; lane++)
        put_long(set, 0xa0 + 8 * lane, count_of(errors->raw[lane]));
    put_word(set, 0xc0, port->link_downs);
}

/* PortCounters without its first word. The MADs that ibsim has counted are not in it. */
static void describe_port_counters(const struct port *port, const struct bit_errors *errors,
                                   uint8_t *set)
{
    for (enum counter counter = 0; counter < IBSIM_COUNTERS; counter++)
        put_counter(set - 4, counter, hw_counter_now(port, errors, counter));
}

/* Blocks by their number of errors, as if errors came independently. */
static void describe_histogram(const struct bit_errors *errors, uint8_t *set)
{
    double blocks = errors->bits / BLOCK_BITS;
    double mean =
        blocks > 0 ? (double)hw_counter_from_errors(errors, FEC_CORRECTED_SYMBOLS) / blocks : 0;
    double in_bin = blocks * exp(-mean);
    for (unsigned bin = 0; bin < HISTOGRAM_BINS; bin++) {
        put_long(set, 8 * bin, count_of(floor(in_bin)));
        in_bin *= mean / (bin + 1);
    }
}

enum status read_ppcnt(const struct access *access)
{
    enum { COUNTER_GROUP = 0x12, STATISTICS_GROUP = 0x16, IB_GROUP = 0x20, HISTOGRAM_GROUP = 0x23 };
    struct port *port = addressed_port(access);
    unsigned group = get_bits(access->asked, 0, 5, 0);
    uint8_t *set = access->out + 8;
    if (!port)
        return STATUS_BAD_VALUE;
    struct bit_errors errors = hw_errors_now(port);
    put_long(set, 0, count_of((hw_now() - port->cleared_at) * 1000));
    if (group == COUNTER_GROUP)
        describe_counters(port, &errors, set);
    else if (group == STATISTICS_GROUP)
        describe_statistics(port, &errors, set);
    else if (group == IB_GROUP)
        describe_port_counters(port, &errors, set);
    else if (group == HISTOGRAM_GROUP)
        describe_histogram(&errors, set);
    else
        return STATUS_BAD_VALUE;
    /* As on hardware, this bit clears even in a read. */
    if (get_bits(access->asked, 4, 31, 31))
        hw_errors_clear(port);
    return STATUS_OK;
}

enum status read_pphcr(const struct access *access)
{
    if (!addressed_port(access))
        return STATUS_BAD_VALUE;
    put_bits(access->out, 4, 23, 16, HISTOGRAM_BINS);
    put_bits(access->out, 8, 23, 16, HISTOGRAM_BINS - 1);
    for (unsigned bin = 0; bin < HISTOGRAM_BINS; bin++)
        put_word(access->out, 0x10 + 4 * bin, bin << 16 | bin);
    return STATUS_OK;
}
