/* What saquery does: the last of its mode options decides, or else its first argument. */
#ifndef CLASSIC_QUERIES_SA_MODES_H
#define CLASSIC_QUERIES_SA_MODES_H

#include "classic/queries/sa_query.h"

bool sa_run_mode(struct sa_session *session);

#endif
