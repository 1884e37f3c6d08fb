#include <private/counter_table.h>

#include "base/memory.h"
#include "model/planes.h"

#include <sys/param.h>

#define NOTE FM_SEVERITY_INFO
#define WARNING FM_SEVERITY_WARNING

/* clang-format off */
static const struct counter_facts table[] = {
    [FM_COUNTER_SYMBOL_ERRORS] = {"SymbolErrorCounter", "symbol_error",
        COUNTS_ERRORS, {WARNING, 10, 0}, FM_FIELD(4, 0, 16), .extended = 72,
        .sysfs = "symbol_error"},
    [FM_COUNTER_LINK_ERROR_RECOVERIES] = {"LinkErrorRecoveryCounter", "link_error_recovery",
        COUNTS_ERRORS, {WARNING, 3, 0}, FM_FIELD(6, 0, 8), .extended = 80,
        .sysfs = "link_error_recovery"},
    [FM_COUNTER_LINK_DOWNED] = {"LinkDownedCounter", "link_downed",
        COUNTS_DOWNS, {WARNING, 9, 0}, FM_FIELD(7, 0, 8), .extended = 88, .sysfs = "link_downed"},
    [FM_COUNTER_RECEIVE_ERRORS] = {"PortRcvErrors", "receive_errors",
        COUNTS_ERRORS, {WARNING, 10, 0}, FM_FIELD(8, 0, 16), .extended = 96,
        .sysfs = "port_rcv_errors"},
    [FM_COUNTER_REMOTE_PHYSICAL_ERRORS] = {"PortRcvRemotePhysicalErrors",
        "receive_remote_physical_errors",
        COUNTS_DROPS, {NOTE, 100, 0}, FM_FIELD(10, 0, 16), .extended = 104,
        .sysfs = "port_rcv_remote_physical_errors"},
    [FM_COUNTER_SWITCH_RELAY_ERRORS] = {"PortRcvSwitchRelayErrors", "receive_switch_relay_errors",
        COUNTS_DROPS, {NOTE, 100, 100}, FM_FIELD(12, 0, 16), .extended = 112},
    [FM_COUNTER_TRANSMIT_DISCARDS] = {"PortXmitDiscards", "transmit_discards",
        COUNTS_DISCARDS, {WARNING, 100, 0}, FM_FIELD(14, 0, 16), .extended = 120,
        .sysfs = "port_xmit_discards"},
    [FM_COUNTER_TRANSMIT_CONSTRAINT_ERRORS] = {"PortXmitConstraintErrors",
        "transmit_constraint_errors",
        COUNTS_DROPS, {WARNING, 100, 0}, FM_FIELD(16, 0, 8), .extended = 128,
        .sysfs = "port_xmit_constraint_errors"},
    [FM_COUNTER_RECEIVE_CONSTRAINT_ERRORS] = {"PortRcvConstraintErrors",
        "receive_constraint_errors",
        COUNTS_DROPS, {WARNING, 100, 0}, FM_FIELD(17, 0, 8), .extended = 136,
        .sysfs = "port_rcv_constraint_errors"},
    [FM_COUNTER_LINK_INTEGRITY_ERRORS] = {"LocalLinkIntegrityErrors",
        "local_link_integrity_errors",
        COUNTS_ERRORS, {WARNING, 0, 0}, FM_FIELD(19, 0, 4), .extended = 144,
        .sysfs = "local_link_integrity_errors"},
    [FM_COUNTER_BUFFER_OVERRUNS] = {"ExcessiveBufferOverrunErrors",
        "excessive_buffer_overrun_errors",
        COUNTS_ERRORS, {WARNING, 0, 0}, FM_FIELD(19, 4, 4), .extended = 152,
        .sysfs = "excessive_buffer_overrun_errors"},
    [FM_COUNTER_VL15_DROPPED] = {"VL15Dropped", "vl15_dropped",
        COUNTS_DISCARDS, {NOTE, 100, 100}, FM_FIELD(22, 0, 16), .extended = 160,
        .sysfs = "VL15_dropped"},
    [FM_COUNTER_QP1_DROPPED] = {"QP1Dropped", "qp1_dropped",
        COUNTS_DISCARDS, {NOTE, 100, 100}, FM_FIELD(20, 0, 16), .extended = 176,
        .needs = FM_PMA_CAP_QP1_DROPPED},
    [FM_COUNTER_TRANSMIT_WAIT] = {"PortXmitWait", "transmit_wait",
        COUNTS_WAITS, {NOTE, 1000000, 1000000}, FM_FIELD(40, 0, 32), .extended = 168,
        .needs = FM_PMA_CAP_TRANSMIT_WAIT},
    [FM_COUNTER_TRANSMIT_DATA] = {"PortXmitData", "transmit_data_bytes",
        COUNTS_WORDS, .basic = FM_FIELD(24, 0, 32), .extended = 8},
    [FM_COUNTER_RECEIVE_DATA] = {"PortRcvData", "receive_data_bytes",
        COUNTS_WORDS, .basic = FM_FIELD(28, 0, 32), .extended = 16},
    [FM_COUNTER_TRANSMIT_PACKETS] = {"PortXmitPkts", "transmit_packets",
        COUNTS_PACKETS, .basic = FM_FIELD(32, 0, 32), .extended = 24},
    [FM_COUNTER_RECEIVE_PACKETS] = {"PortRcvPkts", "receive_packets",
        COUNTS_PACKETS, .basic = FM_FIELD(36, 0, 32), .extended = 32},
    [FM_COUNTER_UNICAST_TRANSMIT_PACKETS] = {"PortUnicastXmitPkts", "unicast_transmit_packets",
        COUNTS_PACKETS, .extended = 40, .needs = FM_PMA_CAP_EXTENDED},
    [FM_COUNTER_UNICAST_RECEIVE_PACKETS] = {"PortUnicastRcvPkts", "unicast_receive_packets",
        COUNTS_PACKETS, .extended = 48, .needs = FM_PMA_CAP_EXTENDED},
    [FM_COUNTER_MULTICAST_TRANSMIT_PACKETS] = {"PortMulticastXmitPkts",
        "multicast_transmit_packets",
        COUNTS_PACKETS, .extended = 56, .needs = FM_PMA_CAP_EXTENDED},
    [FM_COUNTER_MULTICAST_RECEIVE_PACKETS] = {"PortMulticastRcvPkts", "multicast_receive_packets",
        COUNTS_PACKETS, .extended = 64, .needs = FM_PMA_CAP_EXTENDED},
    [FM_COUNTER_FEC_CORRECTED_BLOCKS] = {"PortFECCorrectableBlockCounter", "fec_corrected_blocks",
        COUNTS_CORRECTIONS, .per_lane = 44, .reed_solomon = 140},
    [FM_COUNTER_FEC_UNCORRECTABLE_BLOCKS] = {"PortFECUncorrectableBlockCounter",
        "fec_uncorrectable_blocks",
        COUNTS_ERRORS, {WARNING, 10, 0}, .per_lane = 92, .reed_solomon = 144},
    [FM_COUNTER_FEC_CORRECTED_SYMBOLS] = {"PortFECCorrectedSymbolCounter", "fec_corrected_symbols",
        COUNTS_CORRECTIONS, .reed_solomon = 148},
};
/* clang-format on */

_Static_assert(COUNT_OF(table) <= FM_COUNTER_LIMIT, "counters.h promises this limit");

const struct counter_facts *counter_facts(enum fm_counter counter)
{
    return counter && (size_t)counter < COUNT_OF(table) ? &table[counter] : NULL;
}

unsigned counter_end(void)
{
    return COUNT_OF(table);
}

void count_add_plane(struct fm_count *sum, struct fm_count plane, enum fm_counter counter)
{
    /* A cable that is pulled takes all its planes down at once. */
    if (counter == FM_COUNTER_LINK_DOWNED)
        sum->value = MAX(sum->value, plane.value);
    else if (__builtin_add_overflow(sum->value, plane.value, &sum->value))
        *sum = (struct fm_count){UINT64_MAX, .saturated = true};
    sum->bits = MAX(sum->bits, plane.bits);
    sum->saturated |= plane.saturated;
}
