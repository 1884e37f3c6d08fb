/* Many requests in flight at once, whose replies are then read in the order of asking. */
#ifndef FABRICMAP_BATCH_H
#define FABRICMAP_BATCH_H

#include <fabricmap/context.h>

FM_BEGIN_DECLS

struct fm_batch;

/* The caller frees the batch, before it closes the context. */
struct fm_batch *fm_batch_new(struct fm_context *context, struct fm_error *error);

/* Takes NULL. Waits for any request that is still pending. */
void fm_batch_free(struct fm_batch *batch);

/* Copies and queues a request. Requests are numbered from 0. Fails as fm_mad_build does. */
bool fm_batch_add(struct fm_batch *batch, const struct fm_request *request, struct fm_error *error);

size_t fm_batch_count(const struct fm_batch *batch);

/*
 * Waits for the whole batch, and returns one reply, which lives as long as the batch. Once a
 * request goes unanswered, those to the same address that were not yet sent fail in the same way.
 * NULL, with that request's error, if it failed.
 */
const struct fm_reply *fm_batch_reply(struct fm_batch *batch, size_t index, struct fm_error *error);

FM_END_DECLS
#endif
