#ifndef SCAN_SURVEY_H
#define SCAN_SURVEY_H

#include "model/survey.h"

/* As fm_survey_read. With each_port, a switch's ports are read even if their sum is zero. */
bool survey_read(struct fm_context *context, struct fm_fabric *fabric,
                 const struct fm_survey *survey, bool each_port, struct fm_error *error);

#endif
