/* Growth between two sweeps. */
#include "model/match.h"
#include "monitor/state.h"

#include <private/counter_table.h>

enum { FASTEST_LINK_GBPS = 12 * 200 };

/* Clocks and replies are not exact, so a full link may read a little over. */
#define LINE_RATE_MARGIN 1.1

struct history {
    const struct fm_port *port; /* in the monitor's remembered fabric */
    int64_t counted_at;
    double seconds;
    uint64_t usable, grown; /* bit sets: which values are counts, and which growths are known */
    UT_hash_handle hh;
    struct {
        uint64_t value, growth;
    } of[]; /* by counter */
};

static struct history *find(struct history *histories, const struct fm_port *port)
{
    struct history *history;
    HASH_FIND_PTR(histories, &port, history);
    return history;
}

/* Nothing is counted more often than the link carries words; FEC counts symbols, which are smaller.
 */
static bool is_possible(const struct fm_port *port, enum fm_counter counter, uint64_t growth,
                        double seconds)
{
    double gbps = fm_rate_data_gbps(fm_link_rate(port));
    double bits = LINE_RATE_MARGIN * seconds * 1e9 * (gbps > 0 ? gbps : FASTEST_LINK_GBPS);
    return (double)growth <= bits / (counter_facts(counter)->kind == COUNTS_WORDS ? 32 : 8);
}

static void advance(struct history *history, const struct fm_port *port)
{
    struct fm_count counts[FM_COUNTER_LIMIT];
    fm_port_counters(port, counts, counter_end());
    history->port = port;
    history->seconds = (double)(port_counted_at(port) - history->counted_at) / 1e6;
    history->counted_at = port_counted_at(port);
    uint64_t usable = 0;
    uint64_t grown = 0;
    bool was_reset = false;
    FOR_EACH_COUNTER (counter) {
        struct fm_count count = counts[counter];
        uint64_t bit = UINT64_C(1) << counter;
        was_reset |= count.bits && count.value < history->of[counter].value;
        history->of[counter].growth = count.value - history->of[counter].value;
        history->of[counter].value = count.value;
        usable |= count.bits && !count.saturated ? bit : 0;
        grown |=
            is_possible(port, counter, history->of[counter].growth, history->seconds) ? bit : 0;
    }
    /* If one counter fell, the others may have been reset too, and since have passed their old
     * value. */
    history->grown = was_reset || history->seconds <= 0 ? 0 : grown & usable & history->usable;
    history->usable = usable;
}

static bool carry_on(struct fm_monitor *monitor, struct history **earlier,
                     const struct fm_port *earlier_port, const struct fm_port *port)
{
    struct history *history = find(*earlier, earlier_port);
    if (history)
        HASH_DELETE(hh, *earlier, history);
    else if (!(history = calloc(1, sizeof *history + counter_end() * sizeof *history->of)))
        return false;
    advance(history, port);
    HASH_ADD_PTR(monitor->histories, port, history);
    if (HASH_ADDED(history))
        return true;
    free(history);
    return false;
}

bool growth_update(struct fm_monitor *monitor)
{
    struct fm_fabric *fabric = monitor->fabric;
    struct history *earlier = monitor->histories;
    monitor->histories = NULL;
    struct match match = {0};
    bool is_new = monitor->remembered && monitor->remembered != fabric;
    bool ok = !is_new || match_readings(&match, monitor->remembered, fabric);
    for (const struct fm_port *port = NULL; ok && (port = fm_fabric_next_port(fabric, port));)
        if (port_counted_at(port) && is_watched(monitor, port))
            ok =
                carry_on(monitor, &earlier, is_new ? match_counted_port(&match, port) : port, port);
    HASH_FREE_ALL(earlier);
    match_free(&match);
    if (is_new)
        fm_fabric_free(monitor->remembered);
    monitor->remembered = fabric;
    return ok;
}

void growth_free(struct fm_monitor *monitor)
{
    HASH_FREE_ALL(monitor->histories);
    if (monitor->remembered != monitor->fabric)
        fm_fabric_free(monitor->remembered);
}

struct fm_growth fm_monitor_growth(const struct fm_monitor *monitor, const struct fm_port *port,
                                   enum fm_counter counter)
{
    const struct history *history = find(monitor->histories, port);
    if (!history || !counter_facts(counter) || !(history->grown >> counter & 1))
        return (struct fm_growth){0};
    return (struct fm_growth){history->of[counter].growth, history->seconds};
}
