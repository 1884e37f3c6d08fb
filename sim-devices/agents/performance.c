/* The performance agent: error counters of 64 bits, and FEC counters. */
#include "agents/agents.h"

#include <string.h>
#include <sys/param.h>

enum { PORT_COUNTERS = 0x12, PORT_SELECT = MAD_DATA + 1, ALL_PORTS = 0xff };
enum { FIRST_WIDE_ERROR = 72, WIDE_QP1_DROPPED = 176, FEC_COUNTERS_START = 16 };
enum { SELECTS_ERRORS = 0xfff, EVERY_COUNTER = (1 << COUNTERS) - 1 };

static uint64_t get_counter(const uint8_t *data, enum counter counter)
{
    const struct counter_field *field = &hw_counter_fields[counter];
    unsigned high = 31 - field->first_bit % 32;
    return get_bits(data, field->first_bit / 32 * 4, high, high + 1 - field->bits);
}

void put_counter(uint8_t *data, enum counter counter, uint64_t value)
{
    const struct counter_field *field = &hw_counter_fields[counter];
    unsigned high = 31 - field->first_bit % 32;
    put_bits(data, field->first_bit / 32 * 4, high, high + 1 - field->bits,
             (uint32_t)MIN(value, hw_counter_limit(counter)));
}

static uint64_t saturated_sum(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

/* Sums up the selected ports, after a Set has cleared the counters that have a bit in `cleared`. */
static bool count(const struct query *query, uint32_t cleared, uint64_t sums[COUNTERS])
{
    unsigned selected = query->request[PORT_SELECT];
    unsigned last = selected == ALL_PORTS ? query->device->port_count : selected;
    if (!hw_port(query->device, last))
        return false;
    for (unsigned number = selected == ALL_PORTS ? 0 : selected; number <= last; number++) {
        struct port *port = hw_port(query->device, number);
        struct bit_errors now = hw_errors_now(port);
        for (enum counter counter = 0; counter < COUNTERS; counter++) {
            if (query->is_set && cleared >> counter & 1)
                port->added[counter] = -hw_counter_from_errors(&now, counter);
            sums[counter] = saturated_sum(sums[counter], hw_counter_now(port, &now, counter));
        }
    }
    return true;
}

enum status answer_class_port_info(const struct query *query)
{
    enum { CAN_RS_FEC = 0x4000, CAN_WIDE_ERRORS = 0x2 };
    uint8_t *info = query->reply + MAD_DATA;
    if (query->device->features & HAS_FEC_COUNTERS)
        put_bits(info, 0, 15, 0, get_bits(info, 0, 15, 0) | CAN_RS_FEC);
    if (query->device->features & HAS_WIDE_COUNTERS)
        put_bits(info, 4, 31, 5, get_bits(info, 4, 31, 5) | CAN_WIDE_ERRORS);
    return STATUS_OK;
}

enum status answer_port_counters(const struct query *query)
{
    const uint8_t *asked = query->request + MAD_DATA;
    uint8_t *data = query->reply + MAD_DATA;
    uint32_t cleared = (get_bits(asked, 0, 15, 0) & SELECTS_ERRORS) | get_bits(asked, 16, 8, 8)
                                                                          << TRANSMIT_WAIT;
    uint64_t sums[COUNTERS] = {0};
    if (!count(query, cleared, sums))
        return STATUS_BAD_VALUE;
    for (enum counter counter = 0; counter < IBSIM_COUNTERS; counter++)
        put_counter(data, counter, saturated_sum(sums[counter], get_counter(data, counter)));
    return STATUS_OK;
}

static uint32_t wide_selection(const struct query *query)
{
    return get_bits(query->request + MAD_DATA, 4, IBSIM_COUNTERS - 1, 0);
}

/* ibsim has the errors that it has counted only in PortCounters. */
bool ask_for_error_counters(const struct query *query, uint8_t *request)
{
    put_bits(request, MAD_ATTRIBUTE, 31, 16, PORT_COUNTERS);
    put_bits(request + MAD_DATA, 0, 15, 0, wide_selection(query) & SELECTS_ERRORS);
    memset(request + MAD_DATA + 4, 0, MAD_SIZE - MAD_DATA - 4);
    put_bits(request + MAD_DATA, 16, 8, 8, wide_selection(query) >> TRANSMIT_WAIT);
    return query->device->features & HAS_WIDE_COUNTERS;
}

enum status answer_extended_counters(const struct query *query)
{
    uint8_t *data = query->reply + MAD_DATA;
    uint64_t sums[COUNTERS] = {0};
    if (!query->second)
        return STATUS_OK;
    if (!count(query, wide_selection(query), sums))
        return STATUS_BAD_VALUE;
    for (enum counter counter = 0; counter < IBSIM_COUNTERS; counter++)
        put_long(data, FIRST_WIDE_ERROR + 8 * counter,
                 saturated_sum(sums[counter], get_counter(query->second + MAD_DATA, counter)));
    put_long(data, WIDE_QP1_DROPPED, 0);
    return STATUS_OK;
}

enum status answer_fec_counters(const struct query *query)
{
    uint8_t *data = query->reply + MAD_DATA;
    uint64_t sums[COUNTERS] = {0};
    if (!(query->device->features & HAS_FEC_COUNTERS))
        return STATUS_UNSUPPORTED;
    bool selects_any = get_long(data, 8) != 0;
    if (!count(query, selects_any ? EVERY_COUNTER & -(1U << IBSIM_COUNTERS) : 0, sums))
        return STATUS_BAD_VALUE;
    memset(data + FEC_COUNTERS_START, 0, MAD_SIZE - MAD_DATA - FEC_COUNTERS_START);
    for (enum counter counter = IBSIM_COUNTERS; counter < COUNTERS; counter++)
        put_counter(data, counter, sums[counter]);
    return STATUS_OK;
}
