/* Some routing engines avoid deadlock only if each destination is sent to on its service level. */
#ifndef SCAN_PATHS_H
#define SCAN_PATHS_H

#include "transport/destinations.h"

enum { PATH_RECORD_SIZE = 64, ALL_PATHS = 0 };

/* Asks the SA for the path to a LID, or for ALL_PATHS. The request points into `record`. */
struct fm_request paths_request(const struct fm_context *context, uint16_t lid,
                                uint8_t record[PATH_RECORD_SIZE]);

/* Keeps the service levels of a reply to that. */
void paths_keep(struct fm_context *context, const struct fm_reply *reply);

/* The SM may have routed anew, so the next scan asks again. */
void paths_expire(struct fm_context *context);

#endif
