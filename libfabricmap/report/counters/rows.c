#include "report/counters/rows.h"

#include "model/planes.h"
#include "monitor/state.h"

#include <math.h>
#include <sys/param.h>

const char *counter_decimal(enum fm_counter counter, uint64_t value, char buffer[DECIMAL_SIZE])
{
    if (!value)
        return "0";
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

bool is_listed(const struct fm_monitor *monitor, const struct fm_port *port)
{
    for (unsigned plane = 0; plane < FM_PLANES; plane++) {
        const struct fm_port *each = fm_port_plane(port, plane);
        if (each && is_watched(monitor, each) && selection_has_port(monitor->selection, each) &&
            (each->number || !selection_has_whole(monitor->selection, each->node)))
            return true;
    }
    return false;
}

static bool selects_some_chips(const struct selection *selection, const struct fm_node *node)
{
    const struct node_planes *planes = planes_of(node);
    bool any[2] = {false, false};
    for (unsigned plane = 0; plane < FM_PLANES; plane++)
        if (planes->nodes[plane])
            any[selection_has_node(selection, planes->nodes[plane])] = true;
    return any[false] && any[true];
}

bool join_counted_planes(const struct fm_monitor *monitor, struct fm_fabric **joined,
                         struct fm_error *error)
{
    if (!fm_fabric_join_planes(fm_monitor_latest(monitor)->fabric, joined, error))
        return false;
    for (size_t i = 0; *joined && i < fm_fabric_node_count(*joined); i++) {
        if (selects_some_chips(monitor->selection, fm_fabric_node(*joined, i))) {
            fm_fabric_free(*joined);
            *joined = NULL;
        }
    }
    return true;
}

/* Unknown if that of any plane is, unless that plane is down. */
static struct fm_growth growth_of(const struct fm_monitor *monitor, const struct fm_port *port,
                                  enum fm_counter counter)
{
    struct fm_count sum = {0};
    double seconds = 0;
    for (unsigned plane = 0; plane < FM_PLANES; plane++) {
        const struct fm_port *each = fm_port_plane(port, plane);
        if (!each)
            continue;
        struct fm_growth grown = fm_monitor_growth(monitor, each, counter);
        if (!(grown.seconds > 0) && fm_port_is_up(each))
            return grown;
        count_add_plane(&sum, (struct fm_count){.value = grown.count}, counter);
        seconds = MAX(seconds, grown.seconds);
    }
    return (struct fm_growth){sum.value, seconds};
}

bool counter_row_read(struct counter_row *row, const struct fm_monitor *monitor,
                      const struct fm_port *port, bool growth)
{
    row->port = port;
    row->seconds = 0;
    if (!fm_port_counters(port, row->counts, FM_COUNTER_LIMIT))
        return false;
    for (enum fm_counter counter = 1; growth && counter_key(counter); counter++) {
        struct fm_growth grown = growth_of(monitor, port, counter);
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

double counter_row_errors(const struct counter_row *row)
{
    double sum = 0;
    FOR_EACH_COUNTER (counter)
        if (counts_faults(counter))
            sum += (double)row->counts[counter].value + row->counts[counter].saturated;
    return sum;
}

struct fm_label counter_row_errors_label(const struct counter_row *row)
{
    struct fm_label label = {""};
    bool any_known = false;
    FOR_EACH_COUNTER (counter) {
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
