/* The metrics of one sweep, which all its readers share. They are only ever held compressed. */
#ifndef NATIVE_COUNTERS_BODY_H
#define NATIVE_COUNTERS_BODY_H

#include "native/counters/watch.h"

#include <microhttpd.h>

struct body;

/* Of the latest sweep. NULL if memory ran out. */
struct body *body_of_metrics(struct watch *watch);

/* Takes NULL. The body lives on until its last response is destroyed. */
void body_release(struct body *body);

/* In gzip if the client takes that. NULL if memory ran out. */
struct MHD_Response *body_response(struct body *body, struct MHD_Connection *connection);

#endif
