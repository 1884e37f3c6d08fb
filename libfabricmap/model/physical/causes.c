/* The vendor's codes for why a link is down, or went down, in plain words. */
#include "base/memory.h"
#include "model/physical/decoders.h"

struct meaning {
    uint16_t first, last;
    const char *text;
};

#define NEGOTIATION "the two ends cannot agree on a rate"
#define POOR_SIGNAL "the signal is too poor"
#define WRONG_CABLE "the cable is not of a kind that the port can use"
#define INTERNAL "the firmware has an internal error"
#define NO_POWER "the module needs more power than there is"

static const struct meaning statuses[] = {
    {1, 1, "the port was closed by a command"},
    {2, 2, "no far end answers"},
    {3, 4, NEGOTIATION},
    {5, 8, "link training fails"},
    {9, 13, "the two ends cannot lock on to each other's data"},
    {14, 14, "the far end reports a fault"},
    {15, 15, POOR_SIGNAL},
    {16, 16, WRONG_CABLE},
    {17, 17, POOR_SIGNAL},
    {18, 19, INTERNAL},
    {22, 23, INTERNAL},
    {24, 32, WRONG_CABLE},
    {34, 35, "the link cannot hold its speed"},
    {38, 39, NEGOTIATION},
    {42, 42, POOR_SIGNAL},
    {48, 49, POOR_SIGNAL},
    {50, 50, INTERNAL},
    {52, 52, POOR_SIGNAL},
    {55, 55, INTERNAL},
    {56, 56, "the module's lanes do not run at one frequency"},
    {57, 57, "no signal arrives"},
    {60, 60, "no far end has been seen for a long time"},
    {1024, 1024, "no cable is plugged in"},
    {1025, 1025, "the firmware allows no long-range module of this vendor"},
    {1026, 1026, "the module's I2C bus is stuck"},
    {1027, 1027, "the module's EEPROM is bad or unsupported"},
    {1028, 1029, "the firmware does not support this cable"},
    {1030, 1030, "the module shut down from heat"},
    {1031, 1031, "the cable has a short circuit"},
    {1032, 1032, NO_POWER},
    {1033, 1033, "management software holds the port down"},
    {1034, 1034, "the module was disabled by a command"},
    {1035, 1035, NO_POWER},
    {1036, 1036, "this type of module is not enabled"},
    {1040, 1040, "the PCIe slot gives too little power"},
    {1042, 1042, "the module has failed"},
    {1043, 1046, "the module cannot run at its rated speed"},
    {1047, 1048, "the module's data path has failed"},
    {1050, 1053, "the module did not start"},
    {1054, 1054, "a command holds the module at low power"},
    {1055, 1059, "the external laser has a fault"},
};

static const struct meaning downs[] = {
    {2, 2, "too many bits were in error"},
    {3, 6, "the receiver lost its lock on the signal"},
    {7, 9, "the receiver saw too many faults"},
    {10, 10, "retransmission timed out"},
    {11, 11, "heartbeats failed"},
    {12, 12, "no credits came from the far end"},
    {13, 13, "there were too many link integrity errors"},
    {14, 14, "the receive buffer overran"},
    {15, 15, "a command took it down"},
    {16, 16, "a command took it down while it had many errors"},
    {17, 17, "a command took it down"},
    {18, 18, "a command took it down while it had many errors"},
    {20, 20, "the far end reported a fault"},
    {21, 21, "the far end began to train again"},
    {22, 22, "a command took it down"},
    {23, 23, "the cable was unplugged"},
    {24, 24, "the module could not be read"},
    {25, 25, "the module shut down from heat"},
    {26, 26, "the module drew too much current"},
    {27, 27, NO_POWER},
    {28, 30, "the firmware restarted it for its error rate"},
    {31, 31, "the firmware restarted it for lack of credits"},
    {32, 32, "the far end went to sleep"},
    {33, 34, "the far end was disabled"},
    {35, 35, "the far end was too hot"},
    {36, 36, "the far end was forced down"},
    {37, 37, "the far end was reset"},
    {38, 38, "the device was reset"},
    {39, 39, "the firmware restarted it for its retransmissions"},
    {40, 40, "the hardware forced it down"},
};

static struct phy_cause look_up(const struct meaning *meanings, size_t count, uint32_t code)
{
    for (size_t i = 0; i < count; i++)
        if (code >= meanings[i].first && code <= meanings[i].last)
            return (struct phy_cause){(int32_t)code, meanings[i].text};
    return (struct phy_cause){(int32_t)code, ""};
}

struct phy_cause status_cause(uint32_t code)
{
    return look_up(statuses, COUNT_OF(statuses), code);
}

enum status_kind phy_status_kind(struct phy_cause status)
{
    switch (status.code) {
    case 1:
    case 1033:
    case 1034:
    case 1054:
        return STATUS_ON_PURPOSE;
    case 2:
    case 57:
    case 60:
    case 1024:
        return STATUS_NOBODY_THERE;
    default:
        return *status.text ? STATUS_FAULT : STATUS_UNKNOWN;
    }
}

struct phy_cause down_cause(uint32_t code)
{
    return look_up(downs, COUNT_OF(downs), code);
}
