/* Discovery of fabrics that lose MADs, fall silent, change or lie. */
#include "mad/header.h"
#include "support/scripted_scan.h"

#include <stdlib.h>
#include <string.h>

TEST(a_silent_host_is_one_gap)
{
    rig_node("host5")->silent = true;
    rig_discover();
    rig_assert_gaps("the node beyond leaf2 port 2: no answer");
    assert_int_equal(fm_fabric_node_count(rig.fabric), 17);
    assert_int_equal(fm_context_statistics(rig.context)->timeouts, 4);
}

TEST(a_link_that_carries_nothing_is_a_gap_at_both_ends)
{
    rig_node("leaf1")->ports[4].drops_all = true;
    rig_discover();
    rig_assert_gaps("the node beyond leaf1 port 4: no answer; "
                    "the node beyond spine1 port 1: no answer");
    assert_int_equal(fm_fabric_node_count(rig.fabric), 18);
}

TEST(a_lossy_spine_loses_nothing)
{
    rig_node("spine1")->loss_percent = 30;
    for (int run = 0; run < 300; run++) {
        rig_discover();
        rig_assert_whole();
    }
    assert_int_equal(rig.wire->peak_smps, 8);
    assert_int_equal(rig.wire->peak_smps_at_node, 2);
}

static void lose_first_port_infos(struct scripted_fabric *wire, struct exchange *exchange)
{
    unsigned *to_lose = wire->user;
    if (exchange->attribute == FM_ATTR_PORT_INFO && exchange->entry &&
        exchange->entry->node == rig_node("spine1") && *to_lose) {
        exchange->lost = true;
        --*to_lose;
    }
}

TEST(a_run_of_losses_at_a_node_that_is_new_loses_nothing)
{
    unsigned to_lose = 20;
    rig.wire->script = lose_first_port_infos;
    rig.wire->user = &to_lose;
    rig_discover();
    assert_int_equal(to_lose, 0);
    rig_assert_whole();
}

static void cut_uplink_later(struct scripted_fabric *wire, struct exchange *exchange)
{
    (void)exchange;
    if (wire->sent == *(unsigned *)wire->user)
        rig_node("leaf1")->ports[4].drops_all = true;
}

TEST(when_a_route_dies_another_is_tried)
{
    for (unsigned moment = 1; moment < 110; moment++) {
        rig_use(scripted_leaf_spine(4, 2, 3));
        rig.wire->script = cut_uplink_later;
        rig.wire->user = &moment;
        rig_discover();
        assert_int_equal(fm_fabric_node_count(rig.fabric), 18);
        for (size_t i = 0; i < fm_fabric_gap_count(rig.fabric); i++)
            assert_int_equal(fm_fabric_gap(rig.fabric, i)->attribute, FM_ATTR_NODE_INFO);
        assert_in_range(fm_fabric_gap_count(rig.fabric), 0, 2);
    }
}

static void withhold_description(struct scripted_fabric *wire, struct exchange *exchange)
{
    (void)wire;
    exchange->lost |= exchange->attribute == FM_ATTR_NODE_DESCRIPTION &&
                      exchange->entry->node == rig_node("leaf2");
}

TEST(one_silent_attribute_hides_nothing_else)
{
    rig.wire->script = withhold_description;
    rig_discover();
    rig_assert_gaps("NodeDescription of 0x0000000000010000: no answer");
    assert_int_equal(fm_fabric_node_count(rig.fabric), 18);
}

static void die_after_node_info(struct scripted_fabric *wire, struct exchange *exchange)
{
    (void)wire;
    if (exchange->entry && exchange->entry->node == rig_node("leaf2"))
        exchange->entry->node->silent = true;
}

TEST(a_switch_that_dies_is_given_up_in_bounded_time)
{
    rig.wire->script = die_after_node_info;
    rig_discover();
    assert_int_equal(fm_fabric_node_count(rig.fabric), 15);
    assert_true(fm_fabric_gap_count(rig.fabric) >= 9);
    assert_in_range(rig.wire->now_us / 1000000, 1, 15);
}

static void refuse_vendor_smp(struct scripted_fabric *wire, struct exchange *exchange)
{
    (void)wire;
    if (exchange->attribute != FM_ATTR_MELLANOX_PORT_INFO)
        return;
    exchange->lost = exchange->entry->node->type == FM_NODE_SWITCH;
    exchange_set_status(exchange, 0x000c);
}

TEST(a_failed_fdr10_query_keeps_the_link)
{
    scripted_set_speed(&rig_node("leaf2")->ports[1], FM_SPEED_FDR10);
    rig.wire->script = refuse_vendor_smp;
    rig_discover();
    rig_assert_gaps("MlnxExtPortInfo of leaf2 port 1: no answer");
    assert_int_equal(fm_link_rate(rig_found_port("host4", 1)).speed, FM_SPEED_QDR);
}

TEST(a_slow_fabric_causes_no_retries)
{
    for (size_t i = 0; i < rig.wire->nodes.count; i++)
        rig.wire->nodes.items[i]->delay_us = 120000;
    rig_discover();
    rig_assert_whole();
    assert_int_equal(fm_context_statistics(rig.context)->timeouts, 0);
}

TEST(one_very_slow_switch_is_still_read)
{
    rig_node("leaf3")->delay_us = 900000;
    rig_discover();
    rig_assert_whole();
}

struct lie {
    enum fm_field field;
    uint64_t value;
};

static void lie_in_node_info(struct scripted_fabric *wire, struct exchange *exchange)
{
    const struct lie *lie = wire->user;
    if (exchange->attribute == FM_ATTR_NODE_INFO && exchange->entry->node == rig_node("host5"))
        fm_field_set(exchange->data, lie->field, lie->value);
}

TEST(an_impossible_node_info_is_a_gap)
{
    struct lie lies[] = {{FM_NODE_INFO_TYPE, 0},       {FM_NODE_INFO_TYPE, 9},
                         {FM_NODE_INFO_PORT_COUNT, 0}, {FM_NODE_INFO_PORT_COUNT, 255},
                         {FM_NODE_INFO_LOCAL_PORT, 0}, {FM_NODE_INFO_LOCAL_PORT, 2}};
    rig.wire->script = lie_in_node_info;
    for (size_t i = 0; i < COUNT_OF(lies); i++) {
        rig.wire->user = &lies[i];
        rig_discover();
        rig_assert_gaps("the node beyond leaf2 port 2: the answer made no sense");
    }
}

TEST(a_port_with_an_impossible_state_is_still_probed)
{
    fm_field_set(rig_node("leaf2")->ports[2].info, FM_PORT_INFO_PHYSICAL_STATE, 15);
    rig_discover();
    rig_assert_gaps("PortInfo of leaf2 port 2: the answer made no sense");
    assert_ptr_equal(rig_found_port("leaf2", 2)->peer, rig_found_port("host5", 1));
}

struct flapping {
    unsigned number, reads;
};

/* One end reads as down at first, in the quick scan and in the careful one. */
static void flap(struct scripted_fabric *wire, struct exchange *exchange)
{
    struct flapping *port = wire->user;
    if (exchange->attribute == FM_ATTR_PORT_INFO && exchange->entry->node == rig_node("leaf3") &&
        (fm_field_get(exchange->request, MAD_MODIFIER) & 0xff) == port->number &&
        ++port->reads <= 2)
        memcpy(exchange->data, rig_node("leaf3")->ports[6].info, FM_SMP_DATA_SIZE);
}

TEST(a_link_that_comes_up_meanwhile_makes_no_phantom_switch)
{
    struct flapping uplinks[] = {{4, 0}, {5, 0}};
    rig.wire->script = flap;
    for (size_t i = 0; i < COUNT_OF(uplinks); i++) {
        rig.wire->user = &uplinks[i];
        rig_discover();
        rig_assert_whole();
    }
    /* The leaf is found by one uplink; the other contradicts it, and is read a third time. */
    assert_int_equal(uplinks[0].reads + uplinks[1].reads, 2 + 3);
}

static void stop_later(struct scripted_fabric *wire, struct exchange *exchange)
{
    (void)exchange;
    if (wire->sent == *(unsigned *)wire->user)
        fm_context_stop(rig.context);
}

TEST(a_stopped_scan_never_looks_whole)
{
    rig.wire->script = stop_later;
    for (unsigned moment = 2; moment < 90; moment++) {
        rig.wire->sent = 0;
        rig.wire->user = &moment;
        assert_non_null(rig_discover());
        assert_true(fm_fabric_gap_count(rig.fabric) > 0);
        assert_int_equal(fm_fabric_gap(rig.fabric, 0)->cause, FM_ERROR_STOPPED);
    }
}

static void unplug_later(struct scripted_fabric *wire, struct exchange *exchange)
{
    (void)exchange;
    wire->unplugged = wire->sent == 40;
}

TEST(a_local_failure_gives_no_fabric)
{
    rig.wire->script = unplug_later;
    assert_null(rig_discover());
    assert_string_equal(rig.error.message, "the device is gone");
}

TEST(a_local_port_that_is_down_gives_no_fabric)
{
    fm_field_set(rig.wire->origin->info, FM_PORT_INFO_PHYSICAL_STATE, FM_PHYSICAL_POLLING);
    assert_null(rig_discover());
    assert_contains(rig.error.message, "test0 port 1 is down (Polling)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_silent_host_is_one_gap),
        RIG_TEST(a_link_that_carries_nothing_is_a_gap_at_both_ends),
        RIG_TEST(a_lossy_spine_loses_nothing),
        RIG_TEST(a_run_of_losses_at_a_node_that_is_new_loses_nothing),
        RIG_TEST(when_a_route_dies_another_is_tried),
        RIG_TEST(one_silent_attribute_hides_nothing_else),
        RIG_TEST(a_switch_that_dies_is_given_up_in_bounded_time),
        RIG_TEST(a_failed_fdr10_query_keeps_the_link),
        RIG_TEST(a_slow_fabric_causes_no_retries),
        RIG_TEST(one_very_slow_switch_is_still_read),
        RIG_TEST(an_impossible_node_info_is_a_gap),
        RIG_TEST(a_port_with_an_impossible_state_is_still_probed),
        RIG_TEST(a_link_that_comes_up_meanwhile_makes_no_phantom_switch),
        RIG_TEST(a_stopped_scan_never_looks_whole),
        RIG_TEST(a_local_failure_gives_no_fabric),
        RIG_TEST(a_local_port_that_is_down_gives_no_fabric),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
