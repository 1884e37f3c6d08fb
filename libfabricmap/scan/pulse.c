#include "scan/pulse.h"

#include "model/build.h"

#include <private/counter_table.h>

struct pulse pulse_of(const struct fm_port *port)
{
    struct fm_count counts[FM_COUNTER_LIMIT];
    if (!port_counted_at(port) || !fm_port_counters(port, counts, counter_end()))
        return (struct pulse){0};
    struct fm_count downs = counts[FM_COUNTER_LINK_DOWNED];
    struct fm_count sent = counts[FM_COUNTER_TRANSMIT_PACKETS];
    struct pulse pulse = {.packets = sent.value + counts[FM_COUNTER_RECEIVE_PACKETS].value,
                          .packet_bits = sent.bits,
                          .counts_downs = downs.bits && !downs.saturated};
    FOR_EACH_COUNTER (counter)
        pulse.faults += counts_faults(counter) ? counts[counter].value : 0;
    return pulse;
}

bool pulse_shows_trouble(struct pulse before, struct pulse now)
{
    bool was_reset = now.packets < before.packets;
    return now.packet_bits && before.packet_bits && (now.faults != before.faults || was_reset);
}

static bool shows_no_fault(struct pulse before, struct pulse now)
{
    return before.counts_downs && now.counts_downs && now.packet_bits == before.packet_bits &&
           now.faults == before.faults;
}

bool pulse_is_steady(struct pulse before, struct pulse now)
{
    return shows_no_fault(before, now) && now.packets > before.packets;
}

bool pulse_is_still(struct pulse before, struct pulse now)
{
    /* Narrow counters stop at their top, which would pass for stillness. */
    return shows_no_fault(before, now) && now.packet_bits == 64 && now.packets == before.packets;
}
