/* What saquery does: the last of its mode options decides, or else its first argument. */
#ifndef QUERY_SA_MODES_H
#define QUERY_SA_MODES_H

#include "query/sa_query.h"

bool sa_run_mode(struct sa_session *session);

#endif
