/* What ibqueryerrors does: read the counters of some nodes, report them, and reset them. */
#ifndef FABRICMAP_SURVEY_H
#define FABRICMAP_SURVEY_H

#include <fabricmap/context.h>
#include <fabricmap/counters.h>
#include <fabricmap/name_map.h>
#include <stdio.h>

FM_BEGIN_DECLS

/* Give the same options to each of the three steps. */
struct fm_survey {
    size_t size;
    unsigned node_types;        /* bit n is enum fm_node_type n; none means all */
    const struct fm_node *node; /* only this one */
    bool traffic;               /* add the data counters of ports with errors */
    bool traffic_only;          /* the data counters of every port, and no errors */
    bool details;               /* add the causes of receive errors and discards */
    /* For the report. */
    const struct fm_thresholds *thresholds;
    const enum fm_counter *suppressed; /* ends with FM_COUNTER_UNKNOWN */
    const struct fm_name_map *names;
    bool links; /* add each reported port's link */
    bool json;
    /* For the reset. */
    bool clear_errors, clear_traffic;
};

/* Optional, and first: asks the SA which service level reaches each port. Without it, 0 is used. */
bool fm_survey_ask_paths(struct fm_context *context, struct fm_fabric *fabric,
                         const struct fm_survey *survey, struct fm_error *error);

/*
 * Reads counters into the fabric, by its LIDs. What cannot be read becomes a gap. The ports of a
 * switch whose error counters add up to zero are not read one by one.
 */
bool fm_survey_read(struct fm_context *context, struct fm_fabric *fabric,
                    const struct fm_survey *survey, struct fm_error *error);

/* Sets *found to whether any counter is over its threshold. A failed write is left in the stream.
 */
bool fm_survey_write(const struct fm_fabric *fabric, const struct fm_survey *survey, FILE *stream,
                     bool *found, struct fm_error *error);

/* Leaves ports that could not be read alone. Goes on after a failure, and returns the first. */
bool fm_survey_clear(struct fm_context *context, const struct fm_fabric *fabric,
                     const struct fm_survey *survey, struct fm_error *error);

FM_END_DECLS
#endif
