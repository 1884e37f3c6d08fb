/* Growth between two sweeps. */
#include "monitor/state.h"

enum { COUNTERS = FM_COUNTER_FEC_CORRECTED_SYMBOLS + 1, FASTEST_LINK_GBPS = 12 * 200 };

/* Clocks and replies are not exact, so a full link may read a little over. */
#define LINE_RATE_MARGIN 1.1

struct history {
    struct port_key key;
    int64_t counted_at;
    double seconds;
    uint64_t values[COUNTERS], growths[COUNTERS];
    uint32_t usable, grown; /* bit sets: which values are counts, and which growths are known */
    bool current, shared;   /* in the latest sweep: it was read; two ports had this key */
    UT_hash_handle hh;
};

static struct history *find(const struct fm_monitor *monitor, const struct fm_port *port)
{
    struct port_key key = key_of_port(port);
    struct history *history;
    HASH_FIND(hh, monitor->histories, &key, sizeof key, history);
    return history;
}

static struct history *add(struct fm_monitor *monitor, const struct fm_port *port)
{
    struct history *history = calloc(1, sizeof *history);
    if (!history)
        return NULL;
    history->key = key_of_port(port);
    HASH_ADD(hh, monitor->histories, key, sizeof history->key, history);
    if (HASH_ADDED(history))
        return history;
    free(history);
    return NULL;
}

/* Nothing is counted more often than the link carries words; FEC counts symbols, which are smaller.
 */
static bool is_possible(const struct fm_port *port, enum fm_counter counter, uint64_t growth,
                        double seconds)
{
    double gbps = fm_rate_data_gbps(fm_link_rate(port));
    double bits = LINE_RATE_MARGIN * seconds * 1e9 * (gbps > 0 ? gbps : FASTEST_LINK_GBPS);
    bool is_data = counter == FM_COUNTER_TRANSMIT_DATA || counter == FM_COUNTER_RECEIVE_DATA;
    return (double)growth <= bits / (is_data ? 32 : 8);
}

static void advance(struct history *history, const struct fm_port *port)
{
    struct fm_count counts[COUNTERS];
    fm_port_counters(port, counts, COUNTERS);
    history->seconds = (double)(port_counted_at(port) - history->counted_at) / 1e6;
    history->counted_at = port_counted_at(port);
    uint32_t usable = 0;
    uint32_t grown = 0;
    bool was_reset = false;
    for (enum fm_counter counter = 1; counter < (int)COUNTERS; counter++) {
        struct fm_count count = counts[counter];
        uint32_t bit = 1U << counter;
        was_reset |= count.bits && count.value < history->values[counter];
        history->growths[counter] = count.value - history->values[counter];
        history->values[counter] = count.value;
        usable |= count.bits && !count.saturated ? bit : 0;
        grown |= is_possible(port, counter, history->growths[counter], history->seconds) ? bit : 0;
    }
    /* If one counter fell, the others may have been reset too, and since have passed their old
     * value. */
    history->grown = was_reset || history->seconds <= 0 ? 0 : grown & usable & history->usable;
    history->usable = usable;
}

static void drop_unread(struct fm_monitor *monitor)
{
    struct history *history;
    struct history *next;
    HASH_ITER (hh, monitor->histories, history, next) {
        if (history->current && !history->shared) {
            history->current = false;
            continue;
        }
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it loses track of the first item. */
        HASH_DELETE(hh, monitor->histories, history);
        free(history);
    }
}

bool growth_update(struct fm_monitor *monitor)
{
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(monitor->fabric, port));) {
        if (!port_counted_at(port))
            continue;
        struct history *history = find(monitor, port);
        if (!history && !(history = add(monitor, port)))
            return false;
        history->shared = history->current;
        history->current = true;
        advance(history, port);
    }
    drop_unread(monitor);
    return true;
}

void growth_free(struct fm_monitor *monitor)
{
    HASH_FREE_ALL(monitor->histories);
}

struct fm_growth fm_monitor_growth(const struct fm_monitor *monitor, const struct fm_port *port,
                                   enum fm_counter counter)
{
    const struct history *history = find(monitor, port);
    if (!history || (unsigned)counter >= COUNTERS || !(history->grown >> counter & 1))
        return (struct fm_growth){0};
    return (struct fm_growth){history->growths[counter], history->seconds};
}
