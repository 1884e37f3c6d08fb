#include <fabricmap/batch.h>

#include "base/memory.h"
#include "transport/submit.h"

#include <stdlib.h>
#include <string.h>

struct entry {
    struct fm_batch *batch;
    struct fm_address to;
    struct fm_reply reply;
    struct fm_error *error; /* with neither this nor a reply, memory ran out */
};

struct fm_batch {
    struct fm_context *context;
    struct arena arena;
    ARRAY(struct entry *) entries;
    const struct entry *last_unanswered;
};

struct fm_batch *fm_batch_new(struct fm_context *context, struct fm_error *error)
{
    struct fm_batch *batch = calloc(1, sizeof *batch);
    if (batch)
        batch->context = context;
    else
        fm_fail_memory(error);
    return batch;
}

void fm_batch_free(struct fm_batch *batch)
{
    if (!batch)
        return;
    fm_wait(batch->context, NULL);
    arena_free(&batch->arena);
    free(batch->entries.items);
    free(batch);
}

static void keep(const struct fm_reply *reply, const struct fm_error *error, void *user)
{
    struct entry *entry = user;
    void *copy = arena_alloc(&entry->batch->arena, reply ? reply->mad_length : sizeof *error);
    if (copy && reply) {
        entry->reply = *reply;
        entry->reply.mad = memcpy(copy, reply->mad, reply->mad_length);
        entry->reply.data = entry->reply.mad + (reply->data - reply->mad);
    } else if (copy) {
        entry->error = memcpy(copy, error, sizeof *error);
        if (error->kind == FM_ERROR_NO_ANSWER)
            entry->batch->last_unanswered = entry;
    }
}

static bool same_address(const struct fm_address *a, const struct fm_address *b)
{
    return a->lid == b->lid && a->directed == b->directed && a->route.hops == b->route.hops &&
           memcmp(a->route.ports, b->route.ports, a->route.hops) == 0;
}

static bool worth_sending(struct fm_request *request, void *user)
{
    struct entry *entry = user;
    const struct entry *silent = entry->batch->last_unanswered;
    if (silent && same_address(&silent->to, &request->to))
        entry->error = silent->error;
    return !entry->error;
}

bool fm_batch_add(struct fm_batch *batch, const struct fm_request *request, struct fm_error *error)
{
    uint8_t mad[FM_MAD_SIZE];
    if (!fm_mad_build(request, 0, 0, mad, error))
        return false;
    struct entry *entry = arena_alloc(&batch->arena, sizeof *entry);
    if (!entry || !ARRAY_PUSH(batch->entries, entry))
        return fm_fail_memory(error);
    *entry = (struct entry){.batch = batch, .to = request->to};
    struct submission submission = {.prepare = worth_sending, .handler = keep, .user = entry};
    sized_copy(&submission.request, sizeof submission.request, request);
    return engine_submit(batch->context, &submission, error);
}

size_t fm_batch_count(const struct fm_batch *batch)
{
    return batch->entries.count;
}

const struct fm_reply *fm_batch_reply(struct fm_batch *batch, size_t index, struct fm_error *error)
{
    /* If the wait fails, so does each request that was pending, with the same error. */
    fm_wait(batch->context, NULL);
    const struct entry *entry = index < batch->entries.count ? batch->entries.items[index] : NULL;
    if (entry && entry->reply.mad)
        return &entry->reply;
    if (!entry)
        fm_fail(error, FM_ERROR_INPUT, "the batch has no request %zu", index);
    else if (!entry->error)
        fm_fail_memory(error);
    else if (error)
        *error = *entry->error;
    if (entry && entry->error && entry->error->kind == FM_ERROR_NO_ANSWER &&
        (entry->to.lid || entry->to.route.hops))
        local_port_check(fm_context_port(batch->context), entry->to.lid, error);
    return NULL;
}
