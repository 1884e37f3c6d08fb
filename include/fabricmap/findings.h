/*
 * Findings: what is wrong, where, and what to do. A list keeps its own copies of all text, so it
 * outlives the fabric. Adding never fails at the call: see fm_findings_finish.
 */
#ifndef FABRICMAP_FINDINGS_H
#define FABRICMAP_FINDINGS_H

#include <fabricmap/fabric.h>

FM_BEGIN_DECLS

enum fm_severity {
    FM_SEVERITY_UNKNOWN,
    FM_SEVERITY_INFO,
    FM_SEVERITY_WARNING,
    FM_SEVERITY_ERROR,
};

/* "error", "warning", "info" or "unknown". */
const char *fm_severity_name(enum fm_severity severity);

/* A place that a finding is about. */
struct fm_place {
    const struct fm_place *next;
    const char *node;
    uint64_t guid;        /* 0 for a node that is absent */
    uint64_t port_guid;   /* an adapter's or router's; else 0 */
    int32_t port;         /* FM_UNKNOWN for the whole node */
    int32_t node_index;   /* in the fabric that was judged; else FM_UNKNOWN */
    const char *panel;    /* "19/1" where the switch's panel does not show the number; else NULL */
    const char *label;    /* the node for people to read: see fm_node_label */
    const char *location; /* "rack 7, U12", where a plan says; else NULL */
    const char *cable; /* the ID of the planned cable, unless the port holds another; else NULL */
};

struct fm_finding {
    const char *code;
    enum fm_severity severity;
    const char *message;
    const char *advice;
    const struct fm_place *places;   /* the two ends of a cable follow each other */
    const struct fm_place *affected; /* nodes that suffer from the fault, where those are known */
    /* The codes of the findings that it stands for, since it is their cause. Ends with NULL. */
    const char *const *explains;
    /* If a job is judged, one adapter of each of its hosts whose links or paths have the fault. */
    const struct fm_place *touched;
};

/* A rule that did not run. */
struct fm_skip {
    const char *rule;
    const char *reason;
};

struct fm_findings;

/* An empty list, which the caller frees. */
struct fm_findings *fm_findings_new(struct fm_error *error);

/* Takes NULL. */
void fm_findings_free(struct fm_findings *findings);

/* Starts a finding with this message. The functions that follow add to the newest finding. */
void fm_findings_add(struct fm_findings *findings, const char *code, enum fm_severity severity,
                     const char *format, ...) FM_PRINTF(4);

/* Makes the message longer. */
void fm_findings_append(struct fm_findings *findings, const char *format, ...) FM_PRINTF(2);

/* Says what to do, in place of any earlier advice. */
void fm_findings_advise(struct fm_findings *findings, const char *format, ...) FM_PRINTF(2);

/* Each adds a place that the finding is about. */
void fm_findings_at_node(struct fm_findings *findings, const struct fm_node *node);
void fm_findings_at_port(struct fm_findings *findings, const struct fm_port *port);
/* The port and, if it is known, its peer. */
void fm_findings_at_link(struct fm_findings *findings, const struct fm_port *port);
/* A place that is not in the fabric, such as a planned node or a local device. */
void fm_findings_at(struct fm_findings *findings, const char *node, uint64_t guid,
                    uint64_t port_guid, int port);

/* Records that a rule did not run, and why. The result stays complete. */
void fm_findings_skip(struct fm_findings *findings, const char *rule, const char *format, ...)
    FM_PRINTF(3);

/* Records something that could not be read, which makes the result incomplete. */
void fm_findings_add_unread(struct fm_findings *findings, const char *format, ...) FM_PRINTF(2);
/* The same for each gap of a fabric. */
void fm_findings_add_gaps(struct fm_findings *findings, const struct fm_fabric *fabric);

/* Drops the findings for which keep returns false, and counts them as silenced. */
void fm_findings_filter(struct fm_findings *findings,
                        bool (*keep)(const struct fm_finding *finding, void *user), void *user);

/* How many findings have been dropped by filters. */
size_t fm_findings_silenced(const struct fm_findings *findings);

/* Sorts worst first, and otherwise keeps the order. Fails if any addition ran out of memory. */
bool fm_findings_finish(struct fm_findings *findings, struct fm_error *error);

/* Each is NULL past the end. Results live until the list changes. */
const struct fm_finding *fm_findings_get(const struct fm_findings *findings, size_t index);
const struct fm_skip *fm_findings_skipped(const struct fm_findings *findings, size_t index);
const char *fm_findings_unread(const struct fm_findings *findings, size_t index);

/* How many findings have exactly this severity. */
size_t fm_findings_count(const struct fm_findings *findings, enum fm_severity severity);

/* Whether the result is complete and has no warning or error. */
bool fm_findings_pass(const struct fm_findings *findings);

FM_END_DECLS
#endif
