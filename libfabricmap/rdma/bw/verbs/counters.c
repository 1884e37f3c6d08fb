#include "rdma/bw/verbs/counters.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

static const struct {
    const char *file;
    enum counter_kind kind;
} known[] = {
    /* mlx5 */
    {"hw_counters/packet_seq_err", COUNTS_LOSS},
    {"hw_counters/out_of_sequence", COUNTS_LOSS},
    {"hw_counters/implied_nak_seq_err", COUNTS_LOSS},
    {"hw_counters/local_ack_timeout_err", COUNTS_LOSS},
    {"hw_counters/rx_icrc_encapsulated", COUNTS_LINK_ERRORS},
    {"hw_counters/roce_adp_retrans", COUNTS_RETRIES},
    {"hw_counters/rnr_nak_retry_err", COUNTS_NOT_READY},
    {"hw_counters/out_of_buffer", COUNTS_NOT_READY},
    {"hw_counters/req_cqe_error", COUNTS_RETRIES},
    {"hw_counters/resp_cqe_error", COUNTS_RETRIES},
    {"hw_counters/req_remote_access_errors", COUNTS_RETRIES},
    {"hw_counters/resp_remote_access_errors", COUNTS_RETRIES},
    {"hw_counters/np_cnp_sent", COUNTS_RETRIES},
    {"hw_counters/rp_cnp_handled", COUNTS_RETRIES},
    /* bnxt_re */
    {"hw_counters/seq_err_naks_rcvd", COUNTS_LOSS},
    {"hw_counters/oos_drop_count", COUNTS_LOSS},
    {"hw_counters/to_retransmits", COUNTS_LOSS},
    {"hw_counters/max_retry_exceeded", COUNTS_RETRIES},
    /* rxe */
    {"hw_counters/rcvd_seq_err", COUNTS_LOSS},
    {"hw_counters/out_of_seq_request", COUNTS_LOSS},
    {"hw_counters/duplicate_request", COUNTS_DUPLICATES},
    {"hw_counters/completer_retry_err", COUNTS_RETRIES},
    {"hw_counters/retry_exceeded_err", COUNTS_RETRIES},
    {"hw_counters/rcvd_rnr_err", COUNTS_NOT_READY},
    {"hw_counters/send_rnr_err", COUNTS_NOT_READY},
    {"hw_counters/retry_rnr_exceeded_err", COUNTS_RETRIES},
    {"hw_counters/send_err", COUNTS_RETRIES},
    /* PortCounters */
    {"counters/symbol_error", COUNTS_LINK_ERRORS},
    {"counters/link_error_recovery", COUNTS_LINK_ERRORS},
    {"counters/link_downed", COUNTS_LINK_ERRORS},
    {"counters/port_rcv_errors", COUNTS_LINK_ERRORS},
    {"counters/port_rcv_remote_physical_errors", COUNTS_LINK_ERRORS},
    {"counters/local_link_integrity_errors", COUNTS_LINK_ERRORS},
    {"counters/excessive_buffer_overrun_errors", COUNTS_LINK_ERRORS},
    {"counters/port_xmit_discards", COUNTS_LOSS},
    {"counters/port_rcv_constraint_errors", COUNTS_RETRIES},
};
_Static_assert(COUNT_OF(known) == COUNTER_COUNT, "COUNTER_COUNT is the length of the table");

const char *counter_name(size_t index)
{
    return strchr(known[index].file, '/') + 1;
}

static bool read_counter(const char *device, unsigned port, size_t index, uint64_t *value)
{
    struct fm_label path =
        fm_label_format("/sys/class/infiniband/%s/ports/%u/%s", device, port, known[index].file);
    FILE *file = fopen(path.text, "re");
    if (!file)
        return false;
    char digits[32];
    bool ok = fscanf(file, "%31s", digits) == 1 && fm_number_parse(digits, 10, 0, INT64_MAX, value);
    fclose(file);
    return ok;
}

struct counters counters_advance(struct counter_reading *last, const char *device, unsigned port)
{
    struct counters growth = {0};
    for (size_t i = 0; i < COUNTER_COUNT; i++) {
        uint64_t value;
        if (!read_counter(device, port, i, &value))
            continue;
        if (last->known[i] && value > last->counters.values[i])
            growth.values[i] = value - last->counters.values[i];
        last->counters.values[i] = value;
        last->known[i] = true;
    }
    return growth;
}

void counters_add(struct counters *sum, const struct counters *growth)
{
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        sum->values[i] = MIN(sum->values[i] + growth->values[i], INT64_MAX);
}

uint64_t counters_most(const struct counters *growth, unsigned kinds)
{
    uint64_t most = 0;
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        if (known[i].kind & kinds)
            most = MAX(most, growth->values[i]);
    return most;
}

uint64_t counters_lost_on_path(const struct counters *growth, unsigned kinds)
{
    uint64_t most = counters_most(growth, kinds);
    return most - MIN(most, counters_most(growth, COUNTS_NOT_READY));
}

struct fm_label counters_label(const struct counters *growth, unsigned kinds)
{
    struct fm_label label = {""};
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        if (known[i].kind & kinds && growth->values[i])
            label = fm_label_format("%s%s%s +%" PRIu64, label.text, *label.text ? ", " : "",
                                    counter_name(i), growth->values[i]);
    return label;
}
