/*
 * Judges a fabric. Findings follow from the fabric alone, so a snapshot gives those of the live
 * run.
 *
 * NODES, below, is a list with commas between its items. An item is a LID, a GUID, or a node's or
 * host's name in any letter case, in which * and ? are wildcards and [01-16,20] is a set of
 * numbers.
 */
#ifndef FABRICMAP_CHECK_H
#define FABRICMAP_CHECK_H

#include <fabricmap/counters.h>
#include <fabricmap/findings.h>
#include <fabricmap/plan.h>

FM_BEGIN_DECLS

/* Families of rules. */
enum fm_rules {
    FM_RULES_UNKNOWN = 0,
    FM_RULES_SM = 1 << 0,
    FM_RULES_LINKS = 1 << 1,
    FM_RULES_IDENTITY = 1 << 2,
    FM_RULES_COUNTERS = 1 << 3,
    FM_RULES_SHAPE = 1 << 4,
    FM_RULES_FIRMWARE = 1 << 5,
    FM_RULES_PARTITIONS = 1 << 6,
    FM_RULES_ROUTES = 1 << 7,
    /* Without it, what a fabric has of the physical layer only adds causes to other findings. */
    FM_RULES_PHY = 1 << 8,
    FM_RULES_CABLING = 1 << 9, /* these need a plan, and run whenever there is one */
    FM_RULES_USUAL =
        FM_RULES_SM | FM_RULES_LINKS | FM_RULES_IDENTITY | FM_RULES_COUNTERS | FM_RULES_SHAPE,
};

/* The set of enum fm_part that discovery must read for a set of enum fm_rules. */
unsigned fm_rules_parts(unsigned rules);

struct fm_check_options {
    size_t size;
    unsigned rules;              /* a set of enum fm_rules; FM_RULES_USUAL by default */
    const char *expected_master; /* NODES */
    /* Each "RATE" or "NODES=RATE", and NULL after the last. Of two for one node, the later counts.
     */
    const char *const *expected_rates;
    const struct fm_thresholds *thresholds; /* those that it gives replace the defaults */
    /* An earlier reading: only the growth of counters is judged, and what has gone is lost. */
    const struct fm_fabric *baseline;
    const char *allowed_sms; /* NODES; an SM on any other is an error */
    /* NODES in expected_rates that fit no node at all are then a finding, and no failure. */
    bool names_may_be_absent;
    /* The baseline only measures growth, and does not settle the ports that were already down. */
    bool baseline_is_first_reading;
    /* Adds the findings of fm_cabling_check, and gives all findings its locations and cable IDs. */
    const struct fm_plan *plan;
    bool plan_is_partial;
    /*
     * NODES: the hosts of a job. Only what touches them or the paths between them is reported, and
     * each finding says whom it touches. Where a forwarding table is lacking, any shortest path
     * counts.
     */
    const char *job;
};

/* Tells, before a fabric is read, whether the options are well formed and the baseline usable. */
bool fm_check_options_validate(const struct fm_check_options *options, struct fm_error *error);

/*
 * options may be NULL. The caller frees the findings, which are sorted. A rule for which the fabric
 * lacks a part is recorded as skipped. Fails with FM_ERROR_INPUT if an option does not fit the
 * fabric.
 */
struct fm_findings *fm_check(const struct fm_fabric *fabric, const struct fm_check_options *options,
                             struct fm_error *error);

/*
 * The hosts whose own links have a current or severe fault, as "node03,node17". The caller frees
 * it. *unnamed counts the faulty links whose host is unknown or has no name that is safe to pass
 * on.
 */
char *fm_check_faulty_hosts(const struct fm_findings *findings, const struct fm_fabric *fabric,
                            size_t *unnamed, struct fm_error *error);

/*
 * A filter selects and silences the findings of fm_check. A term is "CODES" or "CODES:NODES", where
 * CODES is a list with commas and wildcards.
 */
struct fm_filter;

enum fm_filter_action {
    FM_FILTER_UNKNOWN,
    FM_FILTER_ONLY,   /* keep only findings about any of the nodes, or about the whole fabric */
    FM_FILTER_IGNORE, /* drop a finding once each of its nodes, or an end of each cable, is named */
};

/* An empty filter, which keeps every finding. The caller frees it. */
struct fm_filter *fm_filter_new(struct fm_error *error);

/* Takes NULL. */
void fm_filter_free(struct fm_filter *filter);

/* Copies a term. Fails with FM_ERROR_INPUT if it is malformed, or names no known code. */
bool fm_filter_add(struct fm_filter *filter, enum fm_filter_action action, const char *term,
                   struct fm_error *error);

/* Adds a term from each line of a file, which may have # comments. */
bool fm_filter_load(struct fm_filter *filter, enum fm_filter_action action, const char *path,
                    struct fm_error *error);

/* The set of enum fm_rules whose codes are selected by name, and so must run. */
unsigned fm_filter_rules(const struct fm_filter *filter);

/*
 * For findings about no fabric, such as those of fm_host_check: whether a term silences this code
 * at a place. Give a place for each name that it goes by, linked by `next`.
 */
bool fm_filter_ignores(const struct fm_filter *filter, const char *code,
                       const struct fm_place *places);

/*
 * Drops the findings that the filter does not keep. Fails if a node that is selected is not in the
 * fabric, since nothing would be found about it.
 */
bool fm_filter_apply(const struct fm_filter *filter, struct fm_findings *findings,
                     const struct fm_fabric *fabric, struct fm_error *error);

FM_END_DECLS
#endif
