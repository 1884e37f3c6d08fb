#include "rdma/bw/control/schema.h"

enum { MAX_24_BITS = 0xffffff };

const struct field no_fields[] = {{0}};

#define OWNER refusal
static const struct field refusal_fields[] = {
    TEXT(reason),
    {0},
};
#undef OWNER

#define OWNER plan
static const struct field plan_fields[] = {
    TEXT(host),
    NUMBER(operation, FM_BW_WRITE, FM_BW_SEND),
    FLAG(latency),
    FLAG(bidirectional),
    NUMBER(smallest, 1, FM_BW_MAX_MESSAGE_SIZE),
    NUMBER(largest, 1, FM_BW_MAX_MESSAGE_SIZE),
    NUMBER(queue_pairs, 1, FM_BW_MAX_QUEUE_PAIRS),
    NUMBER(depth, 1, FM_BW_MAX_DEPTH),
    ANY32(duration_s),
    TEXT(secret),
    NUMBER(deadline_ms, 1, MAX_MS),
    {0},
};
#undef OWNER

#define OWNER acceptance
static const struct field acceptance_fields[] = {
    TEXT(host),
    NUMBER(offer_count, 0, MAX_OFFERS),
    BITS(max_memory),
    NUMBER(deadline_ms, 1, MAX_MS),
    {0},
};
#undef OWNER

#define OWNER offer
const struct field offer_fields[] = {
    TEXT(device),
    NUMBER(port, 0, UINT8_MAX),
    NUMBER(gid_index, 0, UINT8_MAX),
    BITS(node_guid),
    BITS(port_guid),
    NUMBER(state, 0, UINT8_MAX),
    FLAG(ethernet),
    FLAG(roce_v2),
    FLAG(excluded),
    FLAG(on_route),
    ADDRESS(gid),
    ADDRESS(ip),
    TEXT(netdev),
    NUMBER(lid, 0, UINT16_MAX),
    NUMBER(sm_lid, 0, UINT16_MAX),
    NUMBER(mtu, 0, 4096),
    ANY32(mbps),
    ANY32(pcie_mbps),
    TEXT(pcie),
    NUMBER(numa_node, FM_UNKNOWN, INT32_MAX),
    NUMBER(pkey_index, 0, FM_BW_SET(UINT16_MAX)),
    {0},
};
#undef OWNER

#define OWNER checking
static const struct field checking_fields[] = {
    NUMBER(size, 0, FM_BW_MAX_MESSAGE_SIZE),
    NUMBER(places, 0, FM_BW_MAX_DEPTH),
    {0},
};
#undef OWNER

#define OWNER path
static const struct field path_fields[] = {
    STRUCT("client", client, offer_fields),
    NUMBER(server_offer, 0, MAX_OFFERS - 1),
    FLAG(rdma_cm),
    FLAG(with_grh),
    NUMBER(mtu, 256, 4096),
    NUMBER(service_level, FM_UNKNOWN, 15),
    NUMBER(traffic_class, FM_UNKNOWN, UINT8_MAX),
    NUMBER(ack_timeout, 1, 31),
    STRUCT("checking", checking, checking_fields),
    {0},
};
#undef OWNER

#define OWNER details
static const struct field details_fields[] = {
    BITS(address),
    ANY32(rkey),
    NUMBER(psn, 0, MAX_24_BITS),
    NUMBER(max_reads, 0, UINT8_MAX),
    FLAG(needs_grh),
    NUMBER(cm_port, 0, UINT16_MAX),
    BITS(token),
    NUMBER(pkey, 0, UINT16_MAX),
    FIELD(qp_numbers, FIELD_NUMBERS, 0, MAX_24_BITS, NULL),
    {0},
};
#undef OWNER

#define OWNER knock
static const struct field knock_fields[] = {
    NUMBER(wait_ms, 1, MAX_MS),
    {0},
};
#undef OWNER

#define OWNER proof
static const struct field proof_fields[] = {
    FLAG(failed),
    BITS(answer),
    {0},
};
#undef OWNER

#define OWNER trial
static const struct field trial_fields[] = {
    NUMBER(size, 1, FM_BW_MAX_MESSAGE_SIZE),
    NUMBER(depth, 1, FM_BW_MAX_DEPTH),
    NUMBER(count, 1, INT64_MAX),
    NUMBER(duration_ms, 0, MAX_MS),
    NUMBER(stall_ms, 1, MAX_MS),
    NUMBER(limit_ms, 1, MAX_MS),
    ANY32(seed),
    {0},
};
#undef OWNER

#define OWNER done
static const struct field done_fields[] = {
    FLAG(failed),
    NUMBER(messages, 0, INT64_MAX),
    ANY32(fewest),
    {0},
};
#undef OWNER

#define OWNER settings
static const struct field settings_fields[] = {
    NUMBER(gid_index, 0, UINT8_MAX),
    NUMBER(mtu, 0, 4096),
    NUMBER(hop_limit, 0, UINT8_MAX),
    NUMBER(service_level, 0, 15),
    NUMBER(traffic_class, 0, UINT8_MAX),
    NUMBER(pkey, 0, UINT16_MAX),
    {0},
};
#undef OWNER

#define OWNER outcome
static const struct field outcome_fields[] = {
    NUMBER(fault, 0, FAULT_KINDS - 1),
    TEXT(detail),
    STRUCT("settings", settings, settings_fields),
    NUMBER(messages, 0, INT64_MAX),
    NUMBER(nanoseconds, 0, INT64_MAX),
    NUMBER(checked, 0, UINT32_MAX),
    REAL(peak_gbps),
    NUMBER(cpu_node, FM_UNKNOWN, INT32_MAX),
    COUNTERS("growth", growth),
    {0},
};
#undef OWNER

#define OWNER summary
static const struct field summary_fields[] = {
    FLAG(passed),
    FLAG(chosen),
    FLAG(connected),
    FLAG(rdma_cm),
    ANY32(largest_passed),
    STRUCT("client", ends[CLIENT], offer_fields),
    STRUCT("server", ends[SERVER], offer_fields),
    STRUCT("settings", settings, settings_fields),
    COUNTERS("client_growth", growth[CLIENT]),
    COUNTERS("server_growth", growth[SERVER]),
    {0},
};
#undef OWNER

#define OWNER fm_bw_measurement
static const struct field measurement_fields[] = {
    ANY32(message_size),
    ANY32(depth),
    NUMBER(messages, 0, INT64_MAX),
    NUMBER(bytes, 0, INT64_MAX),
    REAL(seconds),
    REAL(gbps),
    REAL(peak_gbps),
    REAL(percent),
    REAL(min_us),
    REAL(median_us),
    REAL(p99_us),
    REAL(p999_us),
    REAL(max_us),
    REAL(mean_us),
    REAL(deviation_us),
    NUMBER(checked, 0, INT64_MAX),
    ANY32(checked_depth),
    {0},
};
#undef OWNER

#define OWNER shared_finding
static const struct field finding_fields[] = {
    TEXT(code), NUMBER(severity, FM_SEVERITY_INFO, FM_SEVERITY_ERROR), TEXT(message), TEXT(advice),
    {0},
};
#undef OWNER

const struct field *schema_of(unsigned type)
{
    static const struct field *const schemas[MESSAGE_TYPES] = {
        [MESSAGE_REFUSAL] = refusal_fields,
        [MESSAGE_HEARTBEAT] = no_fields,
        [MESSAGE_PLAN] = plan_fields,
        [MESSAGE_ACCEPT] = acceptance_fields,
        [MESSAGE_OFFER] = offer_fields,
        [MESSAGE_PATH] = path_fields,
        [MESSAGE_DETAILS] = details_fields,
        [MESSAGE_TRIAL] = trial_fields,
        [MESSAGE_READY] = no_fields,
        [MESSAGE_DONE] = done_fields,
        [MESSAGE_OUTCOME] = outcome_fields,
        [MESSAGE_SUMMARY] = summary_fields,
        [MESSAGE_MEASUREMENT] = measurement_fields,
        [MESSAGE_FINDING] = finding_fields,
        [MESSAGE_BYE] = no_fields,
        [MESSAGE_KNOCK] = knock_fields,
        [MESSAGE_PROOF] = proof_fields,
    };
    return type < MESSAGE_TYPES ? schemas[type] : NULL;
}
