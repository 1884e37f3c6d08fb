/* Hot chips, failed fans and dead power supplies. */
#include "check/groups.h"
#include "model/planes.h"

#include <private/chassis.h>

/* A chip that is too hot counts as cool again only this far below its limit. */
#define CHIP_MARGIN_C 10.0

/* "leaf1 (MQM8790-HS2F, serial MT2301)" */
static struct fm_label unit_label(const struct fm_node *node, const struct chassis *chassis)
{
    if (!*chassis->serial)
        return fm_node_label(node);
    return fm_label_format("%s (%s%sserial %s)", fm_node_label(node).text, chassis->part,
                           *chassis->part ? ", " : "", chassis->serial);
}

static unsigned failed_fans_of(const struct chassis *chassis)
{
    unsigned failed = 0;
    for (unsigned i = 0; i < chassis->fan_count; i++)
        failed += chassis->fans[i].failed;
    return failed;
}

static void judge_fans(struct check *check, const struct fm_node *node,
                       const struct chassis *chassis)
{
    unsigned failed = failed_fans_of(chassis);
    if (!failed)
        return;
    fm_findings_add(check->findings, "fan-failed",
                    2 * failed >= chassis->fan_count ? FM_SEVERITY_ERROR : FM_SEVERITY_WARNING,
                    "%u of the %u fans of %s %s failed:", failed, chassis->fan_count,
                    unit_label(node, chassis).text, failed == 1 ? "has" : "have");
    const char *separator = " ";
    for (const struct chassis_fan *fan = chassis->fans; fan < chassis->fans + chassis->fan_count;
         fan++) {
        if (!fan->failed)
            continue;
        fm_findings_append(check->findings, "%sfan %u %s", separator, fan->number,
                           fan->rpm == 0 ? "stands still" : "is too slow");
        if (fan->rpm > 0)
            fm_findings_append(check->findings, " (%d rpm)", fan->rpm);
        separator = ", ";
    }
    fm_findings_advise(check->findings,
                       "Replace the fan unit whose light is not green. A unit often holds two "
                       "fans, so its number may differ.");
    fm_findings_at_node(check->findings, node);
}

static enum fm_severity heat_of(const struct chassis_sensor *sensor)
{
    if (sensor->celsius >= sensor->limit_celsius)
        return FM_SEVERITY_ERROR;
    return !sensor->number && sensor->celsius >= sensor->limit_celsius - CHIP_MARGIN_C
               ? FM_SEVERITY_WARNING
               : FM_SEVERITY_UNKNOWN;
}

static const struct chassis_sensor *hottest_of(const struct chassis *chassis)
{
    const struct chassis_sensor *worst = &chassis->chip;
    for (unsigned i = 0; i < chassis->sensor_count; i++)
        if (heat_of(&chassis->sensors[i]) > heat_of(worst))
            worst = &chassis->sensors[i];
    return worst;
}

static void judge_heat(struct check *check, const struct fm_node *node,
                       const struct chassis *chassis, unsigned failed_fans)
{
    const struct chassis_sensor *worst = hottest_of(chassis);
    if (!heat_of(worst))
        return;
    fm_findings_add(check->findings, is_switch(node) ? "switch-hot" : "adapter-hot", heat_of(worst),
                    "%s is hot: its %s is at %.0f C, and its own limit is %.0f",
                    unit_label(node, chassis).text, sensor_label(worst).text, worst->celsius,
                    worst->limit_celsius);
    fm_findings_advise(check->findings, "%s",
                       !is_switch(node) ? "Check the host's fans, and the air that passes the slot."
                       : failed_fans    ? "Replace its failed fans first."
                                        : "Check the direction of its airflow, and the air that it "
                                          "takes in. A switch that gets hotter shuts down.");
    fm_findings_at_node(check->findings, node);
}

static bool judge_supply(struct check *check, const struct fm_node *node,
                         const struct chassis *chassis, unsigned index)
{
    const struct chassis_supply *supply = &chassis->supplies[index];
    if (supply->state != SUPPLY_NO_POWER)
        return false;
    fm_findings_add(check->findings, "psu-failed", FM_SEVERITY_WARNING,
                    "power supply %u%s%s%s of %s delivers nothing, and the other delivers %d W",
                    index + 1, *supply->serial ? " (serial " : "", supply->serial,
                    *supply->serial ? ")" : "", fm_node_label(node).text,
                    chassis->supplies[!index].watts);
    fm_findings_advise(check->findings,
                       "Check its cord and its circuit. If they are good, replace it.");
    fm_findings_at_node(check->findings, node);
    return true;
}

/* Each chip of an XDR switch tells of the same case, so the one that sees the worst is heard. */
static void judge_case(struct check *check, const struct fm_node *node)
{
    const struct fm_node *chips[FM_PLANES];
    struct chassis seen[FM_PLANES];
    unsigned count = 0;
    for (unsigned plane = 0; plane < FM_PLANES; plane++)
        if ((chips[count] = chip_of(node, plane)) && chassis_of(chips[count], &seen[count]))
            count++;
    if (!count)
        return;
    unsigned by_fans = 0;
    unsigned by_heat = 0;
    for (unsigned i = 1; i < count; i++) {
        by_fans = failed_fans_of(&seen[i]) > failed_fans_of(&seen[by_fans]) ? i : by_fans;
        by_heat = heat_of(hottest_of(&seen[i])) > heat_of(hottest_of(&seen[by_heat])) ? i : by_heat;
    }
    judge_fans(check, node, &seen[by_fans]);
    judge_heat(check, chips[by_heat], &seen[by_heat], failed_fans_of(&seen[by_fans]));
    for (unsigned supply = 0; supply < CHASSIS_SUPPLIES; supply++)
        for (unsigned i = 0; i < count; i++)
            if (judge_supply(check, node, &seen[i], supply))
                break;
}

void check_chassis(struct check *check)
{
    FOR_EACH_NODE (node, check->fabric)
        judge_case(check, node);
}
