#ifndef SCAN_SURVEY_H
#define SCAN_SURVEY_H

#include "model/survey.h"

/*
 * As fm_survey_read. For a trace, a switch's ports are read even if their sum is zero, and the SA
 * is asked for service levels as they are needed.
 */
bool survey_read(struct fm_context *context, struct fm_fabric *fabric,
                 const struct fm_survey *survey, bool of_a_trace, struct fm_error *error);

#endif
