/* Which agent takes a MAD, and how ibsim is made to route one that it does not know. */
#include "agents/agents.h"

#include <string.h>

enum { CLASS_OLD_VENDOR = 0x09, NODE_DESCRIPTION = 0x10 };
enum { MAD_CLASS_VERSION = 2, MAD_STATUS = 4, DIRECTED_DATA_END = 128 };

static enum status refuse(const struct query *query)
{
    (void)query;
    return STATUS_UNSUPPORTED;
}

static const struct agent agents[] = {
    {CLASS_SMP, 0x15, true, answer_port_info, .prepare = prepare_port_info},
    {CLASS_PMA, 0x1d, true, answer_extended_counters, .ask_again = ask_for_error_counters},
    {CLASS_PMA, 0x12, true, .answer = answer_port_counters},
    {CLASS_PMA, 0x1f, false, .answer = answer_fec_counters},
    {CLASS_PMA, CLASS_PORT_INFO, true, .answer = answer_class_port_info},
    {CLASS_SMP, 0x33, false, .answer = answer_port_info_extended},
    {CLASS_SMP, 0xff90, true, .answer = answer_fdr10_info},
    {CLASS_SMP, 0xff17, false, .answer = answer_vendor_smp},
    {CLASS_SMP, 0xff50, false, .answer = answer_vendor_smp},
    {CLASS_SMP, 0xff52, false, .answer = answer_vendor_smp},
    {CLASS_SMP, 0xff53, false, .answer = refuse},
    {CLASS_VENDOR, 0, false, .answer = answer_vendor_class},
    {CLASS_OLD_VENDOR, 0, false, .answer = refuse},
};

const struct agent *agent_for(const uint8_t *request)
{
    unsigned mgmt_class = request[MAD_CLASS] == CLASS_DIRECTED ? CLASS_SMP : request[MAD_CLASS];
    unsigned attribute = get_bits(request, MAD_ATTRIBUTE, 31, 16);
    if (request[MAD_METHOD] != METHOD_GET && request[MAD_METHOD] != METHOD_SET)
        return NULL;
    for (const struct agent *agent = agents; agent < agents + sizeof agents / sizeof *agents;
         agent++)
        if (agent->mgmt_class == mgmt_class && (!agent->attribute || agent->attribute == attribute))
            return agent;
    return NULL;
}

void agent_prepare(const struct agent *agent, uint8_t *request)
{
    if (agent->prepare)
        agent->prepare(request);
    if (agent->ibsim_answers)
        return;
    /* A question that every node answers takes its place, and travels the same way. */
    bool is_smp = agent->mgmt_class == CLASS_SMP;
    if (!is_smp)
        request[MAD_CLASS] = CLASS_PMA;
    request[MAD_CLASS_VERSION] = 1;
    request[MAD_METHOD] = METHOD_GET;
    put_bits(request, MAD_ATTRIBUTE, 31, 16, is_smp ? NODE_DESCRIPTION : CLASS_PORT_INFO);
}

bool agent_answer(const struct agent *agent, const struct query *query)
{
    uint8_t *reply = query->reply;
    bool is_directed = query->request[MAD_CLASS] == CLASS_DIRECTED;
    if (agent->ibsim_answers && get_bits(reply, MAD_STATUS, 30, 16) != STATUS_OK)
        return true;
    if (!agent->ibsim_answers) {
        /* A directed SMP keeps its direction and its return path. */
        size_t start = is_directed ? MAD_ATTRIBUTE : 0;
        memcpy(reply + start, query->request + start,
               (is_directed ? DIRECTED_DATA_END : MAD_SIZE) - start);
        reply[MAD_METHOD] = METHOD_RESPONSE | METHOD_GET;
    }
    enum status status = agent->answer(query);
    put_bits(reply, MAD_STATUS, 30, 16, (uint32_t)status);
    return status != STATUS_SILENT;
}
