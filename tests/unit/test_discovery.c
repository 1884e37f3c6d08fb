/* Discovery of healthy fabrics, however odd. */
#include "mad/header.h"
#include "support/scripted_scan.h"

#include <stdlib.h>
#include <string.h>

static struct scripted_node *add_switch(const char *name, uint8_t ports)
{
    return scripted_add(rig.wire, FM_NODE_SWITCH, name, ports);
}

static struct scripted_node *add_host(const char *name, uint8_t ports)
{
    return scripted_add(rig.wire, FM_NODE_ADAPTER, name, ports);
}

TEST(a_large_fabric_is_read_gently_and_in_parallel)
{
    rig_use(scripted_leaf_spine(12, 8, 10));
    rig_discover();
    rig_assert_whole();
    assert_int_equal(rig.wire->sets, 0);
    assert_int_equal(rig.wire->peak_smps, 8);
    assert_int_equal(rig.wire->peak_smps_at_node, 2);
    assert_true(rig.wire->now_us < rig.wire->sent * 200 / 6);
}

TEST(parallel_links_loops_routers_and_two_port_adapters)
{
    rig_use(scripted_new());
    struct scripted_node *local = add_host("local", 2);
    struct scripted_node *a = add_switch("a", 12);
    struct scripted_node *b = add_switch("b", 12);
    struct scripted_node *twice = add_host("twice", 2);
    scripted_link(local, 1, a, 1);
    scripted_link(local, 2, b, 1);
    for (unsigned port = 2; port <= 5; port++)
        scripted_link(a, port, b, 7 - port);
    scripted_link(a, 6, a, 7);
    scripted_link(b, 6, b, 6);
    scripted_link(twice, 2, a, 8);
    scripted_link(twice, 1, b, 8);
    scripted_link(scripted_add(rig.wire, FM_NODE_ROUTER, "router", 2), 2, b, 12);
    rig_discover();
    rig_assert_whole();
    assert_int_equal(rig_found_port("local", 2)->lid, 0x102);
    assert_int_equal(rig_found_port("twice", 1)->guid, 0x4001);
    assert_int_equal(rig_found_port("twice", 2)->lid, 0x402);
    assert_int_equal(rig_found_port("router", 1)->lid, FM_UNKNOWN);
    assert_int_equal(rig_found_port("b", 9)->lid, 0x300);

    struct fm_route route;
    assert_true(fm_fabric_route(rig.fabric, rig_found_port("twice", 1), &route));
    assert_string_equal(fm_route_label(&route).text, "0,1,5,8");
    assert_false(fm_fabric_route(rig.fabric, rig_found_port("router", 1), &route));
}

TEST(hosts_back_to_back_and_a_host_cabled_to_itself)
{
    rig_use(scripted_new());
    struct scripted_node *local = add_host("local", 1);
    scripted_link(local, 1, add_host("other", 2), 2);
    rig_discover();
    rig_assert_whole();

    rig_use(scripted_new());
    local = add_host("local", 2);
    scripted_link(local, 1, local, 2);
    rig_discover();
    rig_assert_whole();
}

TEST(it_starts_from_a_switch)
{
    rig.wire->origin = &rig_node("spine2")->ports[0];
    rig_discover();
    rig_assert_whole();
    assert_ptr_equal(fm_fabric_origin(rig.fabric), rig_found_port("spine2", 0));
}

TEST(every_speed_is_told_apart)
{
    for (enum fm_speed speed = FM_SPEED_SDR; speed <= FM_SPEED_XDR; speed++) {
        scripted_set_speed(&rig_node("leaf2")->ports[1], speed);
        rig_discover();
        assert_int_equal(rig_found_port("leaf2", 1)->rate.speed, speed);
        assert_int_equal(rig_found_port("host4", 1)->rate.speed, speed);
    }
    assert_int_equal(rig_found_port("leaf2", 6)->rate.lanes, 0);
}

static void hide_extended_speeds(struct scripted_fabric *wire, struct exchange *exchange)
{
    (void)wire;
    if (exchange->attribute == FM_ATTR_PORT_INFO && exchange->entry->node->type == FM_NODE_SWITCH &&
        !(fm_field_get(exchange->request, MAD_MODIFIER) >> 31))
        fm_field_set(exchange->data, FM_PORT_INFO_EXT_SPEED_ACTIVE, 0);
}

TEST(switches_are_asked_for_their_extended_speeds)
{
    rig.wire->script = hide_extended_speeds;
    rig_discover();
    assert_int_equal(rig_found_port("leaf2", 1)->rate.speed, FM_SPEED_HDR);
}

TEST(the_fdr10_query_can_be_turned_off)
{
    scripted_set_speed(&rig_node("leaf2")->ports[1], FM_SPEED_FDR10);
    rig.options.skip_fdr10 = true;
    rig_discover();
    assert_int_equal(rig_found_port("leaf2", 1)->rate.speed, FM_SPEED_QDR);
}

TEST(no_m_key_is_kept)
{
    fm_field_set(rig_node("host2")->ports[1].info, FM_PORT_INFO_M_KEY, 0x5ec2e7);
    rig_discover();
    const uint8_t *info = fm_port_attribute(rig_found_port("host2", 1), FM_ATTR_PORT_INFO, NULL);
    assert_int_equal(fm_field_get(info, FM_PORT_INFO_M_KEY), 0);
}

TEST(a_description_need_not_end_or_be_text)
{
    memset(rig_node("host2")->description, 'x', FM_SMP_DATA_SIZE);
    strcpy(rig_node("host3")->description, " \033[2J\xff\xc3\xa9 ");
    rig_discover();
    assert_int_equal(strlen(rig_found_port("leaf1", 2)->peer->node->name), FM_SMP_DATA_SIZE);
    assert_string_equal(rig_found_port("leaf1", 3)->peer->node->name, "?[2J?\xc3\xa9");
}

TEST(any_nodes_may_share_a_guid)
{
    static const char *const groups[][4] = {
        {"host1", "host7"},
        {"host2", "host3", "host12"},
        {"leaf2", "leaf3"},
        {"leaf1", "leaf4"},
        {"leaf1", "leaf2", "leaf3", "leaf4"},
        {"spine1", "spine2"},
        {"leaf2", "spine1"},
        {"leaf2", "host9"},
    };
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        rig_use(scripted_leaf_spine(4, 2, 3));
        for (size_t member = 0; member < 4 && groups[i][member]; member++)
            rig_node(groups[i][member])->guid = i % 2 ? 0xabc000 : 0;
        rig_discover();
        rig_assert_whole();
    }
}

/* The twin's only link arrives at the port number where the first has a host. */
TEST(a_twin_switch_is_found_even_where_nothing_contradicts_it)
{
    rig_use(scripted_new());
    struct scripted_node *local = add_host("local", 1);
    struct scripted_node *spine = add_switch("spine", 4);
    struct scripted_node *first = add_switch("first", 4);
    struct scripted_node *twin = add_switch("twin", 4);
    twin->guid = first->guid;
    scripted_link(local, 1, spine, 1);
    scripted_link(spine, 2, first, 4);
    scripted_link(spine, 3, twin, 1);
    scripted_link(first, 1, add_host("a", 1), 1);
    scripted_link(twin, 4, add_host("b", 1), 1);
    rig_discover();
    rig_assert_whole();
}

TEST(a_twin_switch_is_found_among_the_hosts_between_two_rows_of_uplinks)
{
    rig_use(scripted_new());
    struct scripted_node *local = add_host("local", 1);
    struct scripted_node *spine = add_switch("spine", 5);
    struct scripted_node *first = add_switch("first", 6);
    struct scripted_node *twin = add_switch("twin", 6);
    twin->guid = first->guid;
    first->delay_us = 5000; /* so that its links are all found from the spine */
    scripted_link(local, 1, spine, 1);
    scripted_link(spine, 2, first, 1);
    scripted_link(spine, 3, first, 2);
    scripted_link(spine, 4, first, 6);
    scripted_link(spine, 5, twin, 4);
    twin->delay_us = 6000;
    for (unsigned port = 3; port <= 5; port++)
        scripted_link(first, port, add_host(fm_label_format("host%u", port).text, 1), 1);
    rig_discover();
    rig_assert_whole();
}

static void jitter(struct scripted_fabric *wire, struct exchange *exchange)
{
    exchange->delay_us = 100 + nrand48(wire->seed) % 3000;
}

TEST(timing_leaves_no_trace_in_the_order_of_nodes)
{
    rig_discover();
    struct fm_fabric *steady = rig.fabric;
    rig.fabric = NULL;
    rig.wire->script = jitter;
    for (int run = 0; run < 20; run++) {
        rig_discover();
        for (size_t i = 0; i < fm_fabric_node_count(steady); i++)
            assert_string_equal(fm_fabric_node(rig.fabric, i)->name,
                                fm_fabric_node(steady, i)->name);
    }
    fm_fabric_free(steady);
}

TEST(a_partial_scan_stops_at_its_last_hop)
{
    rig.scan.start = (struct fm_route){3, {1, 4, 3}};
    rig.scan.max_hops = 1;
    rig_discover();
    rig_assert_gaps("");
    assert_string_equal(fm_fabric_origin(rig.fabric)->node->name, "leaf3");
    assert_int_equal(fm_fabric_node_count(rig.fabric), 1 + 3 + 2);
    rig.scan.max_hops = 2;
    assert_int_equal(fm_fabric_node_count(rig_discover()), 1 + 3 + 2 + 3);
}

TEST(what_lies_beyond_63_hops_is_a_gap)
{
    rig_use(scripted_new());
    struct scripted_node *previous = add_host("local", 1);
    for (unsigned i = 1; i <= 70; i++) {
        struct scripted_node *next = add_switch(fm_label_format("s%u", i).text, 2);
        scripted_link(previous, previous->port_count, next, 1);
        previous = next;
    }
    rig_discover();
    rig_assert_gaps("the node beyond s63 port 2: no LID or route reaches it");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_large_fabric_is_read_gently_and_in_parallel),
        RIG_TEST(parallel_links_loops_routers_and_two_port_adapters),
        RIG_TEST(hosts_back_to_back_and_a_host_cabled_to_itself),
        RIG_TEST(it_starts_from_a_switch),
        RIG_TEST(every_speed_is_told_apart),
        RIG_TEST(switches_are_asked_for_their_extended_speeds),
        RIG_TEST(the_fdr10_query_can_be_turned_off),
        RIG_TEST(no_m_key_is_kept),
        RIG_TEST(a_description_need_not_end_or_be_text),
        RIG_TEST(any_nodes_may_share_a_guid),
        RIG_TEST(a_twin_switch_is_found_even_where_nothing_contradicts_it),
        RIG_TEST(a_twin_switch_is_found_among_the_hosts_between_two_rows_of_uplinks),
        RIG_TEST(timing_leaves_no_trace_in_the_order_of_nodes),
        RIG_TEST(a_partial_scan_stops_at_its_last_hop),
        RIG_TEST(what_lies_beyond_63_hops_is_a_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
