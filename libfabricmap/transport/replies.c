/* What a reply, or the lack of one, means for its transaction. */
#include "mad/header.h"
#include "transport/engine.h"

enum { MAX_BUSY_REPLIES = 10, FIRST_BUSY_PAUSE_US = 2000, MAX_REDIRECTS = 4 };

/* Time for the caller to find out that a retry, and its long wait, would be in vain. */
enum { OVERDUE_PAUSE_US = 10000 };

static void transaction_trace(const struct fm_context *context,
                              const struct transaction *transaction, const char *event,
                              bool trouble)
{
    if (!context->options.trace)
        return;
    const struct fm_request *request = &transaction->submission.request;
    bool set = request->method == FM_METHOD_SET && !transaction->reading_back;
    struct fm_label line = fm_label_format(
        "%s %s[0x%x] at %s: %s", set ? "Set" : "Get", fm_attribute_label(request->attribute).text,
        request->modifier, fm_address_label(&request->to).text, event);
    context->options.trace(line.text, trouble, context->options.trace_user);
}

void transaction_finish(struct fm_context *context, struct transaction *transaction,
                        const struct fm_reply *reply, const struct fm_error *error)
{
    transaction->submission.handler(reply, error, transaction->submission.user);
    queue_release(context, transaction);
}

static void fail(struct fm_context *context, struct transaction *transaction,
                 enum fm_error_kind kind, uint16_t status, const char *why)
{
    const struct fm_request *request = &transaction->submission.request;
    struct fm_error error;
    fm_fail(&error, kind, "%s from %s: %s", fm_attribute_label(request->attribute).text,
            fm_address_label(&request->to).text, why);
    error.mad_status = status;
    transaction_finish(context, transaction, NULL, &error);
}

static void fail_unconfirmed_set(struct fm_context *context, struct transaction *transaction)
{
    fail(context, transaction, FM_ERROR_NO_ANSWER, 0,
         "no answer to a Set, which may still have been carried out");
}

void transaction_give_up(struct fm_context *context, struct transaction *transaction)
{
    unsigned tries = transaction->failed_tries;
    if (transaction->submission.request.method == FM_METHOD_SET)
        fail_unconfirmed_set(context, transaction);
    else if (transaction->had_bad_reply)
        fail(context, transaction, FM_ERROR_BAD_REPLY, 0, "the answer was short or malformed");
    else
        fail(context, transaction, FM_ERROR_NO_ANSWER, 0,
             fm_label_format("no answer to %u %s", tries, tries == 1 ? "try" : "tries").text);
}

static void try_failed(struct fm_context *context, struct transaction *transaction)
{
    const struct submission *submission = &transaction->submission;
    const struct fm_request *request = &submission->request;
    bool is_set = request->method == FM_METHOD_SET;
    /* Whoever we were sent to may be gone; ask the original address again. */
    transaction->target->redirect.lid = 0;
    transaction->reading_back = is_set;
    lane_of(context, transaction)->suspects += is_probe(transaction) && !transaction->failed_tries;
    transaction->failed_tries++;
    transaction->long_waits += transaction->waits_long;
    bool now_overdue =
        submission->overdue && !transaction->overdue && timing_is_overdue(transaction);
    if (now_overdue) {
        transaction->overdue = true;
        submission->overdue(submission->user);
    }
    if (transaction->failed_tries < request->tries && (!is_set || request->took_effect))
        queue_retry(context, transaction,
                    now_overdue && !is_probe(transaction) ? OVERDUE_PAUSE_US : 0);
    else
        transaction_give_up(context, transaction);
}

void transaction_timed_out(struct fm_context *context, struct transaction *transaction)
{
    context->statistics.timeouts++;
    transaction_trace(context, transaction, "timed out", true);
    try_failed(context, transaction);
}

static bool answers(const struct fm_reply *reply, const struct fm_request *request)
{
    if (FM_ATTRIBUTE_CLASS(reply->attribute) != FM_ATTRIBUTE_CLASS(request->attribute))
        return false;
    /* A redirect carries ClassPortInfo, and a refusal need not echo the request. */
    if (reply->status)
        return true;
    unsigned method = request->method == FM_METHOD_SET ? FM_METHOD_GET : request->method;
    /* Bit 31 of an SMP's modifier is a hint, which devices may clear. */
    bool same_modifier = lane_for(request->attribute) != SMP_LANE ||
                         ((reply->modifier ^ request->modifier) & INT32_MAX) == 0;
    return reply->attribute == request->attribute && reply->method == (METHOD_RESPONSE | method) &&
           same_modifier;
}

static bool follow_redirect(struct fm_context *context, struct transaction *transaction,
                            const struct fm_reply *reply)
{
    if (lane_for(reply->attribute) == SMP_LANE || ++transaction->redirects > MAX_REDIRECTS ||
        reply->record_size < FM_SMP_DATA_SIZE)
        return false;
    struct envelope redirect = {
        .lid = (uint16_t)fm_field_get(reply->data, FM_CLASS_PORT_INFO_REDIRECT_LID),
        .pkey = (uint16_t)fm_field_get(reply->data, FM_CLASS_PORT_INFO_REDIRECT_PKEY),
        .sl = (uint8_t)fm_field_get(reply->data, FM_CLASS_PORT_INFO_REDIRECT_SL),
        .qp = (uint32_t)fm_field_get(reply->data, FM_CLASS_PORT_INFO_REDIRECT_QP),
        .qkey = (uint32_t)fm_field_get(reply->data, FM_CLASS_PORT_INFO_REDIRECT_QKEY),
    };
    /* LID 0 redirects by GID, out of this subnet. No GMP goes to QP 0, or to a multicast group. */
    if (!redirect.lid || redirect.lid > FM_MAX_UNICAST_LID || !redirect.qp)
        return false;
    transaction->target->redirect = redirect;
    context->statistics.redirects++;
    queue_retry(context, transaction, 0);
    return true;
}

/* A busy node has dropped the request, so even a Set can be sent again. */
static bool wait_while_busy(struct fm_context *context, struct transaction *transaction)
{
    context->statistics.busy++;
    if (transaction->busy_replies == MAX_BUSY_REPLIES)
        return false;
    queue_retry(context, transaction, FIRST_BUSY_PAUSE_US << transaction->busy_replies++);
    return true;
}

static void handle_status(struct fm_context *context, struct transaction *transaction,
                          const struct fm_reply *reply)
{
    struct fm_label meaning = fm_status_label(reply->status);
    transaction_trace(context, transaction, meaning.text, true);
    if (reply->status & FM_STATUS_BUSY
            ? wait_while_busy(context, transaction)
            : reply->status & FM_STATUS_REDIRECT && follow_redirect(context, transaction, reply))
        return;
    if (transaction->reading_back)
        fail_unconfirmed_set(context, transaction);
    else
        fail(context, transaction, FM_ERROR_REFUSED, reply->status, meaning.text);
}

void transaction_answered(struct fm_context *context, struct transaction *transaction,
                          const struct packet *packet)
{
    const struct fm_request *request = &transaction->submission.request;
    struct fm_reply reply = {.size = sizeof reply};
    if (!fm_mad_parse(packet->mad, packet->length, &reply, NULL) || !answers(&reply, request)) {
        context->statistics.discarded++;
        transaction_trace(context, transaction, "short or mismatched reply", true);
        transaction->had_bad_reply = true;
        try_failed(context, transaction);
        return;
    }
    reply.lost_tries = transaction->failed_tries;
    if (FM_ATTRIBUTE_CLASS(reply.attribute) != FM_CLASS_SA)
        timing_note_answer(context, transaction, &reply);

    if (reply.status) {
        handle_status(context, transaction, &reply);
    } else if (transaction->reading_back && !request->took_effect(request, &reply)) {
        transaction->reading_back = false;
        queue_retry(context, transaction, 0);
    } else {
        transaction_trace(context, transaction, "answered", false);
        transaction_finish(context, transaction, &reply, NULL);
    }
}
