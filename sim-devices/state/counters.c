/* A counter is the sum of what ibsim counts, what bit errors cause, and what actions add. */
#include "state/hardware.h"

/* A block that Reed-Solomon FEC cannot correct has more than 15 wrong symbols. */
enum { ERRORS_IN_A_LOST_BLOCK = 16 };

const struct counter_field hw_counter_fields[COUNTERS] = {
    [SYMBOL_ERRORS] = {"SymbolErrorCounter", 32, 16},
    [LINK_RECOVERIES] = {"LinkErrorRecoveryCounter", 48, 8},
    [LINK_DOWNED] = {"LinkDownedCounter", 56, 8},
    [RECEIVE_ERRORS] = {"PortRcvErrors", 64, 16},
    [REMOTE_ERRORS] = {"PortRcvRemotePhysicalErrors", 80, 16},
    [RELAY_ERRORS] = {"PortRcvSwitchRelayErrors", 96, 16},
    [TRANSMIT_DISCARDS] = {"PortXmitDiscards", 112, 16},
    [TRANSMIT_CONSTRAINTS] = {"PortXmitConstraintErrors", 128, 8},
    [RECEIVE_CONSTRAINTS] = {"PortRcvConstraintErrors", 136, 8},
    [INTEGRITY_ERRORS] = {"LocalLinkIntegrityErrors", 152, 4},
    [BUFFER_OVERRUNS] = {"ExcessiveBufferOverrunErrors", 156, 4},
    [VL15_DROPPED] = {"VL15Dropped", 176, 16},
    [TRANSMIT_WAIT] = {"PortXmitWait", 320, 32},
    [FEC_CORRECTED_BLOCKS] = {"PortFECCorrectableBlockCounter", 1120, 32},
    [FEC_LOST_BLOCKS] = {"PortFECUncorrectableBlockCounter", 1152, 32},
    [FEC_CORRECTED_SYMBOLS] = {"PortFECCorrectedSymbolCounter", 1184, 32},
    [FEC_LANE_SYMBOLS] = {"FECCorrectableSymbolCtrLane0", 352, 32},
    {"FECCorrectableSymbolCtrLane1", 384, 32},
    {"FECCorrectableSymbolCtrLane2", 416, 32},
    {"FECCorrectableSymbolCtrLane3", 448, 32},
};

uint64_t hw_counter_limit(enum counter counter)
{
    return (UINT64_C(1) << hw_counter_fields[counter].bits) - 1;
}

static uint64_t whole(double count)
{
    return count < 0x1p63 ? (uint64_t)ceil(count) : INT64_MAX;
}

uint64_t hw_counter_from_errors(const struct bit_errors *errors, enum counter counter)
{
    if (counter >= FEC_LANE_SYMBOLS)
        return whole(errors->raw[counter - FEC_LANE_SYMBOLS]);
    if (counter == SYMBOL_ERRORS)
        return whole(errors->symbol);
    if (counter == FEC_LOST_BLOCKS)
        return whole(errors->effective / ERRORS_IN_A_LOST_BLOCK);
    uint64_t corrected = 0;
    for (unsigned lane = 0; counter >= IBSIM_COUNTERS && lane < PORT_LANES; lane++)
        corrected += whole(errors->raw[lane]);
    return corrected;
}

uint64_t hw_counter_now(const struct port *port, const struct bit_errors *now, enum counter counter)
{
    return port->added[counter] + hw_counter_from_errors(now, counter);
}

void hw_counter_set(struct port *port, enum counter counter, uint64_t value)
{
    struct bit_errors now = hw_errors_now(port);
    port->added[counter] = value - hw_counter_from_errors(&now, counter);
}
