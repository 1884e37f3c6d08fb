/* Judging the error counters of this host's ports, by the limits that `check` uses. */
#ifndef NATIVE_LOCAL_ERRORS_H
#define NATIVE_LOCAL_ERRORS_H

#include "native/local/state.h"

/* With a state, their growth is judged; else, and where it has no reading, their totals. */
void judge_errors(const struct fm_host *host, const struct state *state,
                  const struct fm_thresholds *thresholds, struct fm_findings *findings);

#endif
