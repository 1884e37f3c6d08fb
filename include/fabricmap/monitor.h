/*
 * Watching a fabric's counters, sweep after sweep. A sweep reads them by LID, and discovers the
 * fabric anew only when it is due or something has changed. Nothing is ever reset.
 */
#ifndef FABRICMAP_MONITOR_H
#define FABRICMAP_MONITOR_H

#include <fabricmap/counters.h>
#include <fabricmap/name_map.h>
#include <fabricmap/scan.h>

FM_BEGIN_DECLS

/* What the pointers name must outlive the monitor. */
struct fm_monitor_options {
    size_t size;
    const struct fm_name_map *names;
    const char *node; /* read only these NODES, as fabricmap(8) has them; their idle ports too */
    double rediscover_seconds; /* 60 by default */
    bool keep_growth;          /* for fm_monitor_growth, at about 300 bytes a port */
    void (*progress)(const struct fm_fabric *so_far, void *user); /* during discovery */
    void *progress_user;
    const char *ports; /* such as "3" or "19/1": report only these ports of those nodes */
};

/* The latest sweep. Its pointers live until the next one. */
struct fm_sweep {
    const struct fm_fabric *fabric; /* NULL if the sweep failed */
    const struct fm_node *node;     /* the first that the options name */
    const char *change;             /* why the known fabric did not fit any more; else NULL */
    bool discovered;
    double seconds;
    uint64_t mads, timeouts;
    uint64_t sweeps, failures; /* since the monitor was made */
    uint64_t smps;             /* those among the MADs */
};

struct fm_monitor;

/*
 * known, which may be NULL, spares the first sweep its discovery, and stands for the latest sweep
 * until then. The monitor takes it over, also on failure. The caller frees the monitor.
 */
struct fm_monitor *fm_monitor_new(const struct fm_monitor_options *options, struct fm_fabric *known,
                                  struct fm_error *error);

/* Takes NULL. Frees its fabric too. */
void fm_monitor_free(struct fm_monitor *monitor);

/*
 * Reads the counters once. What it cannot read is a gap in the fabric. After a failure, later
 * sweeps can still succeed.
 */
bool fm_monitor_sweep(struct fm_monitor *monitor, struct fm_context *context,
                      struct fm_error *error);

/* Never NULL. The monitor owns it. */
const struct fm_sweep *fm_monitor_latest(const struct fm_monitor *monitor);

struct fm_growth {
    uint64_t count;
    double seconds; /* 0 if the growth is unknown */
};

/*
 * How much a counter of a port in the latest fabric grew since the sweep before. It is unknown
 * after a reset or a reboot, for a saturated counter, and where it is more than the link can carry.
 */
struct fm_growth fm_monitor_growth(const struct fm_monitor *monitor, const struct fm_port *port,
                                   enum fm_counter counter);

/* A link that the monitor has seen. It is forgotten when an end gets another peer, or a week down.
 */
struct fm_seen_link {
    struct fm_seen_end {
        const char *node;
        uint64_t guid; /* the port's */
        uint8_t port;
    } ends[2];
    int8_t up;      /* 1, 0, or FM_UNKNOWN if the latest sweep could read neither end */
    uint64_t flaps; /* times that it went down while it was watched, between sweeps too */
    const struct fm_port *port; /* ends[0] in the latest fabric, while the link is there */
    /* If it went down since the sweep before, an end that shows it and that the options select. */
    const struct fm_port *went_down;
};

/* Start with NULL; NULL ends the walk. Results live until the next sweep. */
const struct fm_seen_link *fm_monitor_next_link(const struct fm_monitor *monitor,
                                                const struct fm_seen_link *previous);

FM_END_DECLS
#endif
