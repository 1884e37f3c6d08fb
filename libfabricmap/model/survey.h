/* What a survey covers. Its reading, its report and its reset must agree on that. */
#ifndef MODEL_SURVEY_H
#define MODEL_SURVEY_H

#include "model/pma.h"

#include <fabricmap/survey.h>
#include <private/counter_table.h>

#define ATTR_RECEIVE_ERROR_DETAILS ((enum fm_attribute)FM_ATTRIBUTE(FM_CLASS_PMA, 0x15))
#define ATTR_DISCARD_DETAILS ((enum fm_attribute)FM_ATTRIBUTE(FM_CLASS_PMA, 0x16))

static inline bool survey_has_node(const struct fm_survey *survey, const struct fm_node *node)
{
    return (!survey->node || survey->node == node) &&
           (!survey->node_types || survey->node_types >> node->type & 1);
}

/* Takes NULL. Port 0 has counters only if it is an enhanced one. */
static inline bool survey_has_port(const struct fm_port *port)
{
    return port && fm_port_attribute(port, FM_ATTR_PORT_INFO, NULL) &&
           (port->number || port->node->enhanced_port0 == 1);
}

static inline bool survey_has_error(enum fm_counter counter)
{
    return is_classic_error(counter) && counter != FM_COUNTER_QP1_DROPPED;
}

#endif
