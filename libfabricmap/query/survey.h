/* What the steps of a survey share. */
#ifndef QUERY_SURVEY_H
#define QUERY_SURVEY_H

#include <fabricmap/survey.h>

#define ATTR_RECEIVE_ERROR_DETAILS ((enum fm_attribute)FM_ATTRIBUTE(FM_CLASS_PMA, 0x15))
#define ATTR_DISCARD_DETAILS ((enum fm_attribute)FM_ATTRIBUTE(FM_CLASS_PMA, 0x16))

bool survey_has_node(const struct fm_survey *survey, const struct fm_node *node);

/* Takes NULL. Port 0 has counters only if it is an enhanced one. */
bool survey_has_port(const struct fm_port *port);

/* These take any port of the agent. */
bool survey_can_select_all(const struct fm_port *port);
struct fm_address survey_address(const struct fm_port *port);

/* As fm_survey_read, but reads each port even where the switch's sum is zero. */
bool survey_read_each_port(struct fm_context *context, struct fm_fabric *fabric,
                           const struct fm_survey *survey, struct fm_error *error);

#endif
