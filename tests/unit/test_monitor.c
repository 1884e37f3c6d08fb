/* Sweeps over time: growth, flaps, and when discovery runs again. */
#include "support/scripted_scan.h"

#include <fabricmap/monitor.h>
#include <string.h>

#define TRANSMIT_DATA ((enum fm_field)FM_FIELD(8, 0, 64))
#define TRANSMIT_PACKETS ((enum fm_field)FM_FIELD(24, 0, 64))
#define SYMBOL_ERRORS ((enum fm_field)FM_FIELD(4, 0, 16))
#define LINK_DOWNED ((enum fm_field)FM_FIELD(7, 0, 8))

static struct fm_monitor *monitor;

static int set_up(void **state)
{
    rig_set_up(state);
    rig.context = scripted_open(rig.wire, NULL);
    monitor = fm_monitor_new(&FM_INIT(fm_monitor_options, .keep_growth = true), NULL, NULL);
    return 0;
}

static int tear_down(void **state)
{
    fm_monitor_free(monitor);
    return rig_tear_down(state);
}

static const struct fm_sweep *sweep_after(unsigned seconds)
{
    rig.wire->now_us += seconds * INT64_C(1000000);
    assert_true(fm_monitor_sweep(monitor, rig.context, &rig.error));
    return fm_monitor_latest(monitor);
}

static struct scripted_port *watched(void)
{
    return &rig_node("leaf2")->ports[1];
}

/* -1 if unknown. */
static int64_t growth_after(uint64_t words, uint64_t errors, enum fm_counter counter)
{
    fm_field_set(watched()->extended_counters, TRANSMIT_DATA, words);
    fm_field_set(watched()->counters, SYMBOL_ERRORS, errors);
    const struct fm_node *leaf = fm_fabric_find(sweep_after(10)->fabric, "leaf2", NULL, NULL);
    struct fm_growth growth = fm_monitor_growth(monitor, fm_node_port(leaf, 1), counter);
    if (growth.seconds == 0)
        return -1;
    assert_float_equal(growth.seconds, 10, 0.1);
    return (int64_t)growth.count;
}

TEST(growth_is_never_negative_or_giant)
{
    assert_int_equal(growth_after(1000, 5, FM_COUNTER_TRANSMIT_DATA), -1);
    assert_int_equal(growth_after(1500, 5, FM_COUNTER_TRANSMIT_DATA), 500);
    assert_int_equal(growth_after(200, 5, FM_COUNTER_TRANSMIT_DATA), -1);
    /* A reset that shows only in another counter. */
    assert_int_equal(growth_after(900, 0, FM_COUNTER_TRANSMIT_DATA), -1);
    assert_int_equal(growth_after(900, 3, FM_COUNTER_SYMBOL_ERRORS), 3);
    assert_int_equal(growth_after(900, 65535, FM_COUNTER_SYMBOL_ERRORS), -1);
    assert_int_equal(growth_after(900, 65535, FM_COUNTER_SYMBOL_ERRORS), -1);
    /* Ten seconds of 4xHDR are 62.5e9 words. */
    assert_int_equal(growth_after(62000000900, 65535, FM_COUNTER_TRANSMIT_DATA), 62000000000);
    assert_int_equal(growth_after(162000000900, 65535, FM_COUNTER_TRANSMIT_DATA), -1);
}

TEST(later_sweeps_send_few_smps_until_discovery_is_due)
{
    assert_true(sweep_after(0)->discovered);
    uint64_t smps = fm_context_statistics(rig.context)->smps;
    assert_false(sweep_after(30)->discovered);
    /* The local port, each node, and each link between switches, since all are idle. */
    assert_int_equal(fm_context_statistics(rig.context)->smps - smps, 1 + 18 + 8);
    assert_true(sweep_after(31)->discovered);
    assert_int_equal(rig.wire->sets, 0);
}

static void carry_traffic(void)
{
    for (size_t i = 0; i < rig.wire->nodes.count; i++) {
        struct scripted_node *node = rig.wire->nodes.items[i];
        for (struct scripted_port *port = node->ports; port <= node->ports + node->port_count;
             port++)
            if (port->peer)
                fm_field_set(port->extended_counters, TRANSMIT_PACKETS,
                             fm_field_get(port->extended_counters, TRANSMIT_PACKETS) + 10);
    }
}

static uint64_t links_read_in_a_sweep(void)
{
    const struct fm_sweep *sweep = sweep_after(1);
    assert_false(sweep->discovered);
    return sweep->smps - 1 - 18;
}

static size_t links_down(void)
{
    size_t down = 0;
    for (const struct fm_seen_link *link = NULL; (link = fm_monitor_next_link(monitor, link));)
        down += link->up == 0;
    return down;
}

TEST(a_busy_link_is_read_only_if_its_counters_leave_doubt)
{
    struct scripted_port *uplinks = rig_node("spine2")->ports;
    sweep_after(0);
    carry_traffic();
    assert_int_equal(links_read_in_a_sweep(), 0);

    carry_traffic();
    fm_field_set(uplinks[1].counters, SYMBOL_ERRORS, 1);
    fm_field_set(uplinks[2].peer->extended_counters, TRANSMIT_PACKETS, 3);
    fm_field_set(uplinks[3].counters, LINK_DOWNED, 255);
    assert_int_equal(links_read_in_a_sweep(), 3);
    /* A counter at its top would not tell of another drop. */
    carry_traffic();
    assert_int_equal(links_read_in_a_sweep(), 1);
    assert_int_equal(links_down(), 0);
}

TEST(a_busy_link_that_goes_down_shows_at_once_whichever_end_counts_it)
{
    struct scripted_port *uplinks = rig_node("spine2")->ports;
    sweep_after(0);
    carry_traffic();
    fm_field_set(uplinks[2].counters, LINK_DOWNED, 1);
    fm_field_set(uplinks[3].peer->counters, LINK_DOWNED, 1);
    for (unsigned number = 2; number <= 4; number++)
        scripted_unlink(&uplinks[number]);
    assert_int_equal(links_read_in_a_sweep(), 2);
    assert_int_equal(links_down(), 2);
    /* One that neither end counted falls still. */
    carry_traffic();
    sweep_after(1);
    assert_int_equal(links_down(), 3);
}

TEST(an_idle_link_is_read_once_and_again_when_an_end_counts_a_drop)
{
    struct scripted_port *uplinks = rig_node("spine2")->ports;
    sweep_after(0);
    assert_int_equal(links_read_in_a_sweep(), 8);
    assert_int_equal(links_read_in_a_sweep(), 0);
    fm_field_set(uplinks[2].counters, LINK_DOWNED, 1);
    fm_field_set(uplinks[3].peer->counters, LINK_DOWNED, 1);
    scripted_unlink(&uplinks[2]);
    scripted_unlink(&uplinks[3]);
    assert_int_equal(links_read_in_a_sweep(), 2);
    assert_int_equal(links_down(), 2);
}

TEST(an_idle_link_that_counts_no_drop_shows_when_the_sm_crosses_the_others)
{
    sweep_after(0);
    sweep_after(1);
    scripted_unlink(&rig_node("spine2")->ports[2]);
    carry_traffic();
    assert_int_equal(links_read_in_a_sweep(), 1);
    assert_int_equal(links_down(), 1);
}

TEST(a_host_link_that_comes_back_narrower_brings_discovery)
{
    sweep_after(0);
    fm_field_set(watched()->counters, LINK_DOWNED, 1);
    fm_field_set(watched()->info, FM_PORT_INFO_WIDTH_ACTIVE, 1);
    assert_string_equal(sweep_after(1)->change, "the link at leaf2 port 1 has changed");
}

TEST(a_lid_with_a_new_owner_brings_discovery)
{
    sweep_after(0);
    rig_node("host5")->guid = 0xabc000;
    const struct fm_sweep *sweep = sweep_after(1);
    assert_true(sweep->discovered);
    assert_string_equal(sweep->change,
                        "LID 1281 belongs to 0x0000000000abc000, no longer to host5");
}

static void leave_old_lid_of_host5(struct scripted_fabric *wire, struct exchange *exchange)
{
    (void)wire;
    exchange->lost |= exchange->envelope.lid == 1281;
}

TEST(a_lid_that_moved_to_a_free_number_brings_discovery)
{
    sweep_after(0);
    fm_field_set(rig_node("host5")->ports[1].info, FM_PORT_INFO_LID, 1280);
    rig.wire->script = leave_old_lid_of_host5;
    const struct fm_sweep *sweep = sweep_after(1);
    assert_string_equal(sweep->change, "host5 has LID 1280, no longer 1281");
    assert_int_equal(fm_fabric_gap_count(sweep->fabric), 0);
}

TEST(many_silent_lids_bring_discovery_and_are_not_waited_for)
{
    rig_use(scripted_leaf_spine(10, 2, 17));
    rig.context = scripted_open(rig.wire, NULL);
    sweep_after(0);
    for (size_t host = 17; host < 170; host++) {
        struct scripted_port *port = &rig.wire->nodes.items[host]->ports[1];
        port->node->silent = true;
        fm_field_set(port->peer->info, FM_PORT_INFO_PHYSICAL_STATE, FM_PHYSICAL_POLLING);
    }
    const struct fm_sweep *sweep = sweep_after(1);
    assert_true(sweep->discovered && sweep->seconds < 6);
    assert_int_equal(links_down(), 153);
}

static const struct fm_seen_link *seen_link(void)
{
    for (const struct fm_seen_link *link = NULL; (link = fm_monitor_next_link(monitor, link));)
        if (strcmp(link->ends[1].node, "host4") == 0)
            return link;
    return NULL;
}

TEST(each_flap_counts_once_and_a_link_long_down_is_kept)
{
    sweep_after(0);
    fm_field_set(watched()->counters, LINK_DOWNED, 2);
    fm_field_set(watched()->peer->counters, LINK_DOWNED, 2);
    sweep_after(1);
    assert_int_equal(seen_link()->flaps, 2);

    fm_field_set(watched()->counters, LINK_DOWNED, 3);
    fm_field_set(watched()->info, FM_PORT_INFO_PHYSICAL_STATE, FM_PHYSICAL_POLLING);
    rig_node("host4")->silent = true;
    assert_int_equal(fm_fabric_gap_count(sweep_after(1)->fabric), 0);
    assert_true(seen_link()->up == 0 && seen_link()->flaps == 3);
    assert_true(sweep_after(3600)->discovered && seen_link()->up == 0);

    rig_node("host4")->silent = false;
    scripted_link(rig_node("leaf2"), 1, rig_node("host4"), 1);
    sweep_after(1);
    assert_true(seen_link()->up == 1 && seen_link()->flaps == 3);
}

TEST(an_agent_that_falls_silent_leaves_no_old_counts)
{
    sweep_after(0);
    rig_node("host4")->silent = true;
    const struct fm_fabric *fabric = sweep_after(1)->fabric;
    const struct fm_port *port = fm_node_port(fm_fabric_find(fabric, "host4", NULL, NULL), 1);
    assert_int_equal(fm_port_counter(port, FM_COUNTER_SYMBOL_ERRORS).bits, 0);
    assert_int_equal(fm_fabric_gap_count(fabric), 1);
    rig_node("host4")->silent = false;
    assert_int_equal(fm_fabric_gap_count(sweep_after(1)->fabric), 0);
}

#define MONITOR_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        MONITOR_TEST(growth_is_never_negative_or_giant),
        MONITOR_TEST(later_sweeps_send_few_smps_until_discovery_is_due),
        MONITOR_TEST(a_busy_link_is_read_only_if_its_counters_leave_doubt),
        MONITOR_TEST(a_busy_link_that_goes_down_shows_at_once_whichever_end_counts_it),
        MONITOR_TEST(an_idle_link_is_read_once_and_again_when_an_end_counts_a_drop),
        MONITOR_TEST(an_idle_link_that_counts_no_drop_shows_when_the_sm_crosses_the_others),
        MONITOR_TEST(a_host_link_that_comes_back_narrower_brings_discovery),
        MONITOR_TEST(a_lid_with_a_new_owner_brings_discovery),
        MONITOR_TEST(a_lid_that_moved_to_a_free_number_brings_discovery),
        MONITOR_TEST(many_silent_lids_bring_discovery_and_are_not_waited_for),
        MONITOR_TEST(each_flap_counts_once_and_a_link_long_down_is_kept),
        MONITOR_TEST(an_agent_that_falls_silent_leaves_no_old_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
