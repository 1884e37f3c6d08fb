/* What rules add to the newest finding, besides what <fabricmap/findings.h> offers. */
#ifndef MODEL_FINDINGS_H
#define MODEL_FINDINGS_H

#include <fabricmap/findings.h>

/* A blank one if there is none, as when memory has run out. */
const struct fm_finding *findings_newest(struct fm_findings *findings);

/* A last sentence, which stays when the advice is replaced by that for a cause. */
void findings_end_advice(struct fm_findings *findings, const char *ending);

/* For a place of any finding in the list. location and cable may be NULL. */
void findings_locate(struct fm_findings *findings, const struct fm_place *place,
                     const char *location, const char *cable);

/* A node or port of an earlier fabric, which the one being judged lacks. */
void findings_at_former_node(struct fm_findings *findings, const struct fm_node *node);
void findings_at_former_port(struct fm_findings *findings, const struct fm_port *port);

/* The last two places are the ends of a cable that has no link, which a map can then draw. */
void findings_join_ends(struct fm_findings *findings);
/* Whether this place and the one before it were joined so. */
bool place_is_joined(const struct fm_place *place);

/* The same for a cable from the last place to a port that is not itself a place of the finding. */
void findings_join_to(struct fm_findings *findings, const struct fm_port *far);
/* That port, or NULL. */
const struct fm_place *place_joined_to(const struct fm_place *place);

/* A node that suffers from the fault but is not where it lies: a host that a dead leaf cuts off. */
void findings_affect(struct fm_findings *findings, const struct fm_node *node);

/* A host of a job that meets the fault. It may itself be healthy. */
void findings_touch(struct fm_findings *findings, const struct fm_node *node);

/* A finding that was dropped, so that the one about its cause can stand for it. */
struct effect;

/* Adds the newest finding to a list, which lasts as long as the findings. The caller drops it. */
void findings_set_aside(struct fm_findings *findings, struct effect **list, bool with_advice);
/* Has the newest finding stand for these. It quotes each after the joint, unless that is NULL. */
void findings_take_in(struct fm_findings *findings, const struct effect *list, const char *joint);

/*
 * Visits each finding as if it were the newest, so that more can be said in it. One for which
 * revise returns false is dropped, and does not count as silenced. revise may add no finding.
 */
void findings_revise(struct fm_findings *findings,
                     bool (*revise)(const struct fm_finding *finding, void *user), void *user);

#endif
