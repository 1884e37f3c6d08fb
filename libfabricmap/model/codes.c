#include "model/codes.h"

#include <string.h>

const struct code check_codes[] = {
    {"sm-missing", FM_RULES_SM, FM_SEVERITY_UNKNOWN},
    {"sm-multiple-masters", FM_RULES_SM, FM_SEVERITY_UNKNOWN},
    {"sm-unresponsive", FM_RULES_SM, FM_SEVERITY_UNKNOWN},
    {"sm-wrong-master", FM_RULES_SM, FM_SEVERITY_UNKNOWN},
    {"sm-unexpected", FM_RULES_SM, FM_SEVERITY_UNKNOWN},
    {"sm-no-standby", FM_RULES_SM, FM_SEVERITY_UNKNOWN},
    {"sa-unresponsive", FM_RULES_SM, FM_SEVERITY_UNKNOWN},
    {"link-degraded", FM_RULES_LINKS, FM_SEVERITY_ERROR},
    {"link-down", FM_RULES_LINKS, FM_SEVERITY_WARNING},
    {"adapter-missing", FM_RULES_LINKS, FM_SEVERITY_WARNING},
    {"link-not-active", FM_RULES_LINKS, FM_SEVERITY_WARNING},
    {"port-disabled", FM_RULES_LINKS, FM_SEVERITY_WARNING},
    {"peer-silent", FM_RULES_LINKS, FM_SEVERITY_WARNING},
    {"link-loopback", FM_RULES_LINKS, FM_SEVERITY_WARNING},
    {"duplicate-guid", FM_RULES_IDENTITY, FM_SEVERITY_UNKNOWN},
    {"duplicate-lid", FM_RULES_IDENTITY, FM_SEVERITY_UNKNOWN},
    {"lid-unassigned", FM_RULES_IDENTITY, FM_SEVERITY_UNKNOWN},
    {"duplicate-name", FM_RULES_IDENTITY, FM_SEVERITY_UNKNOWN},
    {"factory-name", FM_RULES_IDENTITY, FM_SEVERITY_UNKNOWN},
    {"link-flapping", FM_RULES_COUNTERS, FM_SEVERITY_ERROR},
    {"link-errors", FM_RULES_COUNTERS, FM_SEVERITY_ERROR},
    {"counter-saturated", FM_RULES_COUNTERS, FM_SEVERITY_ERROR},
    {"host-restarted", FM_RULES_COUNTERS, FM_SEVERITY_UNKNOWN},
    {"congestion", FM_RULES_COUNTERS, FM_SEVERITY_UNKNOWN},
    {"packets-dropped", FM_RULES_COUNTERS, FM_SEVERITY_UNKNOWN},
    {"uneven-uplinks", FM_RULES_SHAPE, FM_SEVERITY_UNKNOWN},
    {"rail-mismatch", FM_RULES_SHAPE, FM_SEVERITY_WARNING},
    {"mixed-firmware", FM_RULES_FIRMWARE, FM_SEVERITY_UNKNOWN},
    {"partition-mismatch", FM_RULES_PARTITIONS, FM_SEVERITY_UNKNOWN},
    {"route-broken", FM_RULES_ROUTES, FM_SEVERITY_UNKNOWN},
    {"credit-loop", FM_RULES_ROUTES, FM_SEVERITY_UNKNOWN},
    {"ber-high", FM_RULES_PHY, FM_SEVERITY_ERROR},
    {"optics-power", FM_RULES_PHY, FM_SEVERITY_WARNING},
    {"module-hot", FM_RULES_PHY, FM_SEVERITY_ERROR},
    {"cable-underrated", FM_RULES_PHY, FM_SEVERITY_UNKNOWN},
    {"switch-hot", FM_RULES_PHY, FM_SEVERITY_UNKNOWN},
    {"adapter-hot", FM_RULES_PHY, FM_SEVERITY_ERROR},
    {"fan-failed", FM_RULES_PHY, FM_SEVERITY_UNKNOWN},
    {"psu-failed", FM_RULES_PHY, FM_SEVERITY_UNKNOWN},
    {"node-absent", FM_RULES_LINKS | OF_DIFF, FM_SEVERITY_UNKNOWN},
    {"node-lost", FM_RULES_LINKS | OF_DIFF, FM_SEVERITY_ERROR},
    {"cable-lost", FM_RULES_LINKS | OF_DIFF, FM_SEVERITY_ERROR},
    {"node-added", OF_DIFF, FM_SEVERITY_UNKNOWN},
    {"node-replaced", OF_DIFF, FM_SEVERITY_UNKNOWN},
    {"node-renamed", OF_DIFF, FM_SEVERITY_UNKNOWN},
    {"cable-added", OF_DIFF, FM_SEVERITY_UNKNOWN},
    {"cable-moved", OF_DIFF, FM_SEVERITY_UNKNOWN},
    {"rate-changed", OF_DIFF, FM_SEVERITY_ERROR},
    {"master-changed", OF_DIFF, FM_SEVERITY_UNKNOWN},
    {"sm-added", OF_DIFF, FM_SEVERITY_UNKNOWN},
    {"sm-lost", OF_DIFF, FM_SEVERITY_UNKNOWN},
    {"errors-grew", OF_DIFF, FM_SEVERITY_WARNING},
    {"adapter-missing", OF_LOCAL, FM_SEVERITY_UNKNOWN},
    {"port-missing", OF_LOCAL, FM_SEVERITY_UNKNOWN},
    {"port-down", OF_LOCAL, FM_SEVERITY_UNKNOWN},
    {"port-unused", OF_LOCAL, FM_SEVERITY_UNKNOWN},
    {"guid-missing", OF_LOCAL, FM_SEVERITY_UNKNOWN},
    {"pcie-slow", OF_LOCAL, FM_SEVERITY_UNKNOWN},
    {"pcie-degraded", OF_LOCAL, FM_SEVERITY_UNKNOWN},
    {"verbs-unusable", OF_LOCAL, FM_SEVERITY_UNKNOWN},
    {"memlock-low", OF_LOCAL, FM_SEVERITY_UNKNOWN},
    {"roce-no-address", OF_LOCAL, FM_SEVERITY_UNKNOWN},
    {0},
};

_Static_assert(sizeof check_codes / sizeof *check_codes <= CODE_LIMIT, "raise CODE_LIMIT");

size_t code_index(const char *name)
{
    size_t index = 0;
    while (check_codes[index].name && strcmp(check_codes[index].name, name) != 0)
        index++;
    return index;
}
