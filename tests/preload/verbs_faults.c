/*
 * Spoils the messages that a program posts, as a faulty host would. VERBS_FAULT is one of
 *
 *   flip:N   the byte at offset N is wrong in each message that has one
 *   cut:N    each message is cut to N bytes
 *   every:N  every Nth message lacks its last byte
 *   key:N    each message of over N bytes has a wrong remote key
 */
#include <dlfcn.h>
#include <infiniband/verbs.h>
#include <stdlib.h>
#include <string.h>

static int (*real_post_send)(struct ibv_qp *, struct ibv_send_wr *, struct ibv_send_wr **);

static void spoil(struct ibv_send_wr *request, const char *fault)
{
    uint32_t limit = (uint32_t)strtoul(strchr(fault, ':') + 1, NULL, 10);
    struct ibv_sge *piece = request->sg_list;
    if (piece->length <= limit)
        return;
    if (strncmp(fault, "cut", 3) == 0)
        piece->length = limit;
    if (strncmp(fault, "key", 3) == 0)
        request->wr.rdma.rkey = UINT32_MAX;
    if (strncmp(fault, "flip", 4) == 0) /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        ((uint8_t *)(uintptr_t)piece->addr)[limit] = 0x5a;
}

/* The program uses its requests again, so each is mended once it is posted. */
static int post_some_cut(struct ibv_qp *qp, struct ibv_send_wr *list, struct ibv_send_wr **refused,
                         unsigned long period)
{
    static _Thread_local unsigned long posted;
    struct ibv_sge *victim = NULL;
    for (struct ibv_send_wr *request = list; request; request = request->next)
        if (++posted % period == 0)
            victim = request->sg_list;
    if (victim)
        victim->length--;
    int cause = real_post_send(qp, list, refused);
    if (victim)
        victim->length++;
    return cause;
}

static int post_send(struct ibv_qp *qp, struct ibv_send_wr *list, struct ibv_send_wr **refused)
{
    const char *fault = getenv("VERBS_FAULT");
    if (fault && strncmp(fault, "every:", 6) == 0)
        return post_some_cut(qp, list, refused, strtoul(fault + 6, NULL, 10));
    for (struct ibv_send_wr *request = list; fault && request; request = request->next)
        spoil(request, fault);
    return real_post_send(qp, list, refused);
}

/* ibv_post_send is inline, and goes through the device's table. */
struct ibv_pd *ibv_alloc_pd(struct ibv_context *context)
{
    if (context->ops.post_send != post_send)
        real_post_send = context->ops.post_send;
    context->ops.post_send = post_send;
    struct ibv_pd *(*real)(struct ibv_context *);
    *(void **)&real = dlsym(RTLD_NEXT, "ibv_alloc_pd");
    return real(context);
}
