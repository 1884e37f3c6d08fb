#include "monitor/state.h"

#include "scan/paths.h"
#include "scan/sweeps.h"

enum { DEFAULT_REDISCOVER_SECONDS = 60 };

void fm_monitor_free(struct fm_monitor *monitor)
{
    if (!monitor)
        return;
    growth_free(monitor);
    seen_links_free(monitor);
    free(monitor->refresh.vacant.items);
    free(monitor->refresh.links.items);
    selection_free(monitor->selection);
    fm_fabric_free(monitor->fabric);
    free(monitor);
}

static void drop_fabric(struct fm_monitor *monitor)
{
    if (monitor->fabric != monitor->remembered)
        fm_fabric_free(monitor->fabric);
    monitor->fabric = NULL;
    monitor->latest.fabric = NULL;
    monitor->latest.node = NULL;
    selection_free(monitor->selection);
    monitor->selection = NULL;
    monitor->refresh.vacant.count = 0;
    monitor->refresh.links.count = 0;
}

static bool name_nodes(struct fm_monitor *monitor, struct fm_error *error)
{
    if (!fm_name_map_apply(monitor->options.names, monitor->fabric, error))
        return false;
    if (monitor->options.node)
        monitor->selection =
            select_nodes(monitor->fabric, (const char *[]){monitor->options.node, NULL},
                         monitor->options.ports, error);
    monitor->latest.node = selection_first(monitor->selection);
    return !monitor->options.node || monitor->latest.node;
}

static bool take_in(struct fm_monitor *monitor, struct fm_error *error)
{
    monitor->latest.fabric = monitor->fabric;
    return (seen_links_update(monitor) &&
            (!monitor->options.keep_growth || growth_update(monitor))) ||
           fm_fail_memory(error);
}

struct fm_monitor *fm_monitor_new(const struct fm_monitor_options *options, struct fm_fabric *known,
                                  struct fm_error *error)
{
    struct fm_monitor *monitor = calloc(1, sizeof *monitor);
    if (!monitor) {
        fm_fabric_free(known);
        fm_fail_memory(error);
        return NULL;
    }
    sized_copy(&monitor->options, sizeof monitor->options, options);
    if (!(monitor->options.rediscover_seconds > 0))
        monitor->options.rediscover_seconds = DEFAULT_REDISCOVER_SECONDS;
    monitor->fabric = known;
    if (!known || (name_nodes(monitor, error) && take_in(monitor, error)))
        return monitor;
    fm_monitor_free(monitor);
    return NULL;
}

const struct fm_sweep *fm_monitor_latest(const struct fm_monitor *monitor)
{
    return &monitor->latest;
}

static bool has_lids(const struct fm_fabric *fabric)
{
    const struct fm_port *port = fm_fabric_next_port(fabric, NULL);
    while (port && !fm_port_has_lid(port))
        port = fm_fabric_next_port(fabric, port);
    return port != NULL;
}

static bool discover(struct fm_monitor *monitor, struct fm_context *context, struct fm_error *error)
{
    bool by_lid_later = monitor->options.node && !fm_context_port(context)->split;
    struct fm_scan_options options =
        FM_INIT(fm_scan_options,
                .parts = by_lid_later ? 0 : FM_PART_SMS | FM_PART_COUNTERS | FM_PART_TRAFFIC,
                .idle_ports = monitor->options.node, .progress = monitor->options.progress,
                .progress_user = monitor->options.progress_user);
    drop_fabric(monitor);
    if (monitor->latest.sweeps)
        context_reload_m_keys(context);
    if (monitor->latest.change)
        paths_expire(context);
    monitor->latest.discovered = true;
    monitor->discovered_at = context_now_us(context);
    monitor->fabric = fm_discover(context, &options, error);
    if (!monitor->fabric || !name_nodes(monitor, error))
        return false;
    if (!by_lid_later)
        return true;

    struct refresh refresh = {.only = monitor->selection, .age = JUST_DISCOVERED};
    return local_port_check(fm_context_port(context), true, error) &&
           scan_refresh(context, monitor->fabric, &refresh, error) &&
           (!*refresh.change.text || fm_fail(error, FM_ERROR_BAD_REPLY, "%s", refresh.change.text));
}

static bool is_discovery_due(const struct fm_monitor *monitor, const struct fm_context *context)
{
    double age = (double)(context_now_us(context) - monitor->discovered_at) / 1e6;
    return !monitor->fabric || age >= monitor->options.rediscover_seconds ||
           fm_context_port(context)->split ||
           !local_port_check(fm_context_port(context), true, NULL);
}

/* With the local port down, every LID would be waited for in vain. */
static bool update_local_port(struct fm_context *context, struct fm_error *error)
{
    struct fm_request request =
        FM_INIT(fm_request, .to.directed = true, .attribute = FM_ATTR_PORT_INFO,
                .modifier = fm_context_port(context)->number);
    const struct fm_reply *reply = fm_query(context, &request, error);
    if (reply)
        context_update_port(context, reply->data);
    return reply != NULL;
}

static bool read_fabric(struct fm_monitor *monitor, struct fm_context *context,
                        struct fm_error *error)
{
    if (monitor->fabric && !update_local_port(context, error))
        return false;
    if (is_discovery_due(monitor, context))
        return discover(monitor, context, error);
    struct refresh *refresh = &monitor->refresh;
    monitor->latest.change = has_lids(monitor->fabric) ? NULL : "it has no LIDs";
    refresh->only = monitor->selection;
    refresh->age = monitor->latest.sweeps ? SWEPT_BEFORE : SAVED;
    refresh->change.text[0] = '\0';
    if (!monitor->latest.change && !scan_refresh(context, monitor->fabric, refresh, error))
        return false;
    if (*refresh->change.text)
        monitor->latest.change = refresh->change.text;
    return !monitor->latest.change || discover(monitor, context, error);
}

static bool has_lost_a_link(const struct fm_monitor *monitor)
{
    const struct fm_seen_link *link = fm_monitor_next_link(monitor, NULL);
    while (link && !link->went_down)
        link = fm_monitor_next_link(monitor, link);
    return link != NULL;
}

bool fm_monitor_sweep(struct fm_monitor *monitor, struct fm_context *context,
                      struct fm_error *error)
{
    struct fm_sweep *latest = &monitor->latest;
    const struct fm_statistics *now = fm_context_statistics(context);
    struct fm_statistics before = *now;
    int64_t started = context_now_us(context);
    if (!monitor->discovered_at)
        monitor->discovered_at = started;
    latest->change = NULL;
    latest->discovered = false;

    bool ok = read_fabric(monitor, context, error) && take_in(monitor, error);
    if (!ok)
        drop_fabric(monitor);
    if (has_lost_a_link(monitor))
        paths_expire(context);
    latest->seconds = (double)(context_now_us(context) - started) / 1e6;
    latest->mads = now->smps + now->gmps - before.smps - before.gmps;
    latest->smps = now->smps - before.smps;
    latest->timeouts = now->timeouts - before.timeouts;
    latest->sweeps++;
    latest->failures += !ok;
    return ok;
}
