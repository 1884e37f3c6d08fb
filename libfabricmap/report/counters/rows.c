#include "report/counters/rows.h"

#include <math.h>

const char *counter_key(enum fm_counter counter)
{
    /* Those of infiniband_exporter, which has no FEC counters. */
    static const char *const keys[] = {
        [FM_COUNTER_SYMBOL_ERRORS] = "symbol_error",
        [FM_COUNTER_LINK_ERROR_RECOVERIES] = "link_error_recovery",
        [FM_COUNTER_LINK_DOWNED] = "link_downed",
        [FM_COUNTER_RECEIVE_ERRORS] = "receive_errors",
        [FM_COUNTER_REMOTE_PHYSICAL_ERRORS] = "receive_remote_physical_errors",
        [FM_COUNTER_SWITCH_RELAY_ERRORS] = "receive_switch_relay_errors",
        [FM_COUNTER_TRANSMIT_DISCARDS] = "transmit_discards",
        [FM_COUNTER_TRANSMIT_CONSTRAINT_ERRORS] = "transmit_constraint_errors",
        [FM_COUNTER_RECEIVE_CONSTRAINT_ERRORS] = "receive_constraint_errors",
        [FM_COUNTER_LINK_INTEGRITY_ERRORS] = "local_link_integrity_errors",
        [FM_COUNTER_BUFFER_OVERRUNS] = "excessive_buffer_overrun_errors",
        [FM_COUNTER_VL15_DROPPED] = "vl15_dropped",
        [FM_COUNTER_QP1_DROPPED] = "qp1_dropped",
        [FM_COUNTER_TRANSMIT_WAIT] = "transmit_wait",
        [FM_COUNTER_TRANSMIT_DATA] = "transmit_data_bytes",
        [FM_COUNTER_RECEIVE_DATA] = "receive_data_bytes",
        [FM_COUNTER_TRANSMIT_PACKETS] = "transmit_packets",
        [FM_COUNTER_RECEIVE_PACKETS] = "receive_packets",
        [FM_COUNTER_UNICAST_TRANSMIT_PACKETS] = "unicast_transmit_packets",
        [FM_COUNTER_UNICAST_RECEIVE_PACKETS] = "unicast_receive_packets",
        [FM_COUNTER_MULTICAST_TRANSMIT_PACKETS] = "multicast_transmit_packets",
        [FM_COUNTER_MULTICAST_RECEIVE_PACKETS] = "multicast_receive_packets",
        [FM_COUNTER_FEC_CORRECTED_BLOCKS] = "fec_corrected_blocks",
        [FM_COUNTER_FEC_UNCORRECTABLE_BLOCKS] = "fec_uncorrectable_blocks",
        [FM_COUNTER_FEC_CORRECTED_SYMBOLS] = "fec_corrected_symbols",
    };
    return (size_t)counter < COUNT_OF(keys) ? keys[counter] : NULL;
}

const char *counter_decimal(enum fm_counter counter, uint64_t value, char buffer[DECIMAL_SIZE])
{
    unsigned factor = counts_words(counter) ? BYTES_PER_WORD : 1;
    char *at = buffer + DECIMAL_SIZE;
    *--at = '\0';
    /* Long multiplication, since printf has no conversion for the product. */
    uint64_t carry = 0;
    do {
        carry += value % 10 * factor;
        *--at = (char)('0' + carry % 10);
        carry /= 10;
        value /= 10;
    } while (value || carry);
    return at;
}

bool counter_row_read(struct counter_row *row, const struct fm_monitor *monitor,
                      const struct fm_port *port, bool growth)
{
    row->port = port;
    row->seconds = 0;
    if (!fm_port_counters(port, row->counts, FM_COUNTER_LIMIT))
        return false;
    for (enum fm_counter counter = 1; growth && counter_key(counter); counter++) {
        struct fm_growth grown = fm_monitor_growth(monitor, port, counter);
        row->counts[counter].value = grown.count;
        if (grown.seconds > 0)
            row->seconds = grown.seconds;
        else
            row->counts[counter].bits = 0;
    }
    return true;
}

double counter_row_bytes_per_second(const struct counter_row *row, enum fm_counter data)
{
    if (!row->counts[data].bits || !(row->seconds > 0))
        return NAN;
    return (double)row->counts[data].value * BYTES_PER_WORD / row->seconds;
}

double counter_row_utilisation(const struct counter_row *row, enum fm_counter data)
{
    double gbps = fm_rate_data_gbps(fm_link_rate(row->port));
    return gbps > 0 ? counter_row_bytes_per_second(row, data) * 8 / 1e9 / gbps : NAN;
}

static bool counts_faults(enum fm_counter counter)
{
    return counter < FM_COUNTER_TRANSMIT_WAIT || counter == FM_COUNTER_FEC_UNCORRECTABLE_BLOCKS;
}

double counter_row_errors(const struct counter_row *row)
{
    double sum = 0;
    for (enum fm_counter counter = 1; counter_key(counter); counter++)
        if (counts_faults(counter))
            sum += (double)row->counts[counter].value + row->counts[counter].saturated;
    return sum;
}

struct fm_label counter_row_errors_label(const struct counter_row *row)
{
    struct fm_label label = {""};
    bool any_known = false;
    for (enum fm_counter counter = 1; counter_key(counter); counter++) {
        struct fm_count count = row->counts[counter];
        any_known |= counts_faults(counter) && count.bits;
        if (!counts_faults(counter) || !(count.value || count.saturated))
            continue;
        struct fm_label value = count.bits ? fm_label_format("%ju%s", (uintmax_t)count.value,
                                                             count.saturated ? "+" : "")
                                           : fm_label_format("saturated");
        label = fm_label_format("%s%s%s=%s", label.text, *label.text ? " " : "",
                                counter_key(counter), value.text);
    }
    return any_known && !*label.text ? fm_label_format("none") : label;
}

struct fm_label scaled_label(double value, const char *unit)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P", "E"};
    if (isnan(value))
        return (struct fm_label){""};
    size_t prefix = 0;
    for (; value >= 999.5 && prefix + 1 < COUNT_OF(prefixes); prefix++)
        value /= 1000;
    return fm_label_format("%.3g %s%s", value, prefixes[prefix], unit);
}

struct fm_label percent_label(double share)
{
    return isnan(share) ? (struct fm_label){""} : fm_label_format("%.1f%%", 100 * share);
}
