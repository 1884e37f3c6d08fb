/* The counters that the last run read, kept in a file so that this run can judge their growth. */
#ifndef NATIVE_LOCAL_STATE_H
#define NATIVE_LOCAL_STATE_H

#include <fabricmap/local.h>

struct port_reading {
    struct fm_label key;
    uint64_t milliseconds; /* since the host booted */
    bool was_up;
    struct fm_count counts[FM_COUNTER_LIMIT];
};

struct state;

/*
 * Locks the file until state_close, and reads it. Read the counters only afterwards, or a run could
 * save a reading that is older than the one it replaces. A file that is absent or empty is a first
 * run, and any other that is not ours is refused and left alone.
 */
struct state *state_open(const char *path, struct fm_error *error);

/* NULL if the port has not been read since the host booted. */
const struct port_reading *state_earlier(const struct state *state,
                                         const struct fm_host_port *port);

double state_seconds_since(const struct state *state, const struct port_reading *reading);

/* Takes in the host's counters, keeps those of other ports, and writes a draft of the file. */
bool state_update(struct state *state, const struct fm_host *host, struct fm_error *error);

/* Puts the draft in the file's place. */
bool state_commit(struct state *state, struct fm_error *error);

/* Takes NULL. */
void state_close(struct state *state);

#endif
