#include "support/testing.h"

#include "check/check.h"
#include "model/build.h"

/*
 * A ring of switches s0, s1... Port 1 leads to the next one, port 2 to the one before, and port 3
 * to a host. Port 4 is down. Host n has LID 2n + 2, which leaves room for an LMC of 1.
 */
enum { NEXT = 1, BACK, HOST, SPARE, MAX_RING = 2000 };

static struct fm_fabric *fabric;
static struct fm_findings *findings;
static struct fm_node *switches[MAX_RING];
static struct fm_node *hosts[MAX_RING];
static unsigned ring_size;

static unsigned host_lid(unsigned n)
{
    return 2 * n + 2;
}

static unsigned switch_lid(unsigned n)
{
    return host_lid(ring_size) + n;
}

static struct fm_port *port_of(const struct fm_node *node, unsigned number)
{
    return port_edit(fm_node_port(node, number));
}

static void set_route(unsigned at, unsigned lid, unsigned port)
{
    ((uint8_t *)fm_node_attribute(switches[at], FM_ATTR_LINEAR_FORWARDING, NULL))[lid] =
        (uint8_t)port;
}

static struct fm_node *add_node(enum fm_node_type type, unsigned n, unsigned lid)
{
    bool is_switch = type == FM_NODE_SWITCH;
    struct fm_node *node = fabric_add_node(fabric, type, lid, is_switch ? SPARE : 1, NULL);
    assert_true(
        node_set_name(fabric, node, fm_label_format("%c%u", is_switch ? 's' : 'h', n).text));
    port_set_lid(port_of(node, 1), (int32_t)lid, 0);
    return node;
}

static unsigned shortest_way(unsigned from, unsigned to)
{
    return (to + ring_size - from) % ring_size <= ring_size / 2 ? NEXT : BACK;
}

/* Never crosses the link that closes the ring, so it has no credit loop. */
static unsigned along_the_line(unsigned from, unsigned to)
{
    return to > from ? NEXT : BACK;
}

static void make_ring(unsigned size, unsigned (*to_hosts)(unsigned from, unsigned to))
{
    static const uint8_t blank[3 * MAX_RING + 2];
    fabric = fabric_new(NULL);
    fabric->parts = FM_PART_ROUTES;
    ring_size = size;
    for (unsigned n = 0; n < size; n++) {
        switches[n] = add_node(FM_NODE_SWITCH, n, switch_lid(n));
        hosts[n] = add_node(FM_NODE_ADAPTER, n, host_lid(n));
    }
    for (unsigned n = 0; n < size; n++) {
        port_link(port_of(switches[n], NEXT), port_of(switches[(n + 1) % size], BACK));
        port_link(port_of(switches[n], HOST), port_of(hosts[n], 1));
        port_of(switches[n], SPARE)->physical_state = FM_PHYSICAL_POLLING;
        assert_true(
            node_store(fabric, switches[n], FM_ATTR_LINEAR_FORWARDING, blank, switch_lid(size)));
        for (unsigned to = 0; to < size; to++) {
            set_route(n, host_lid(to), to == n ? HOST : to_hosts(n, to));
            set_route(n, host_lid(to) + 1, FM_NO_ROUTE);
            set_route(n, switch_lid(to), to == n ? 0 : shortest_way(n, to));
        }
    }
}

static void pull_cable(struct fm_port *end)
{
    struct fm_port *other = port_edit(end->peer);
    end->peer = other->peer = NULL;
    end->physical_state = other->physical_state = FM_PHYSICAL_POLLING;
}

static void judge(size_t expected_findings)
{
    findings = fm_findings_new(NULL);
    check_routes(fabric, NULL, findings);
    assert_true(fm_findings_finish(findings, NULL));
    assert_null(fm_findings_get(findings, expected_findings));
    assert_true(!expected_findings || fm_findings_get(findings, expected_findings - 1));
}

static const struct fm_finding *only_finding(const char *code, enum fm_severity severity)
{
    judge(1);
    const struct fm_finding *finding = fm_findings_get(findings, 0);
    assert_string_equal(finding->code, code);
    assert_int_equal(finding->severity, severity);
    return finding;
}

static const char *broken(void)
{
    return only_finding("route-broken", FM_SEVERITY_ERROR)->message;
}

static struct fm_label places(void)
{
    struct fm_label text = {""};
    for (const struct fm_place *at = fm_findings_get(findings, 0)->places; at; at = at->next)
        text = fm_label_format("%s%s/%d ", text.text, at->node, at->port);
    return text;
}

static int clean_up(void **state)
{
    (void)state;
    fm_findings_free(findings);
    fm_fabric_free(fabric);
    return 0;
}

TEST(a_cycle_of_management_routes_is_no_credit_loop)
{
    make_ring(5, along_the_line);
    judge(0);
    assert_true(fm_findings_pass(findings));
    assert_null(fm_findings_skipped(findings, 0));
}

TEST(shortest_paths_round_a_ring_are_one_credit_loop)
{
    make_ring(5, shortest_way);
    const char *message = only_finding("credit-loop", FM_SEVERITY_WARNING)->message;
    assert_contains(message, "5 links: s0 port 1 -> s1 port 1 -> s2 port 1 -> s3 port 1 -> "
                             "s4 port 1 -> s0. ");
    assert_contains(message, "virtual lanes");
    assert_string_equal(places().text, "s0/1 s1/2 s1/1 s2/2 s2/1 s3/2 s3/1 s4/2 s4/1 s0/2 ");
}

TEST(a_credit_loop_on_one_lane_is_certain)
{
    make_ring(5, shortest_way);
    uint8_t info[FM_SMP_DATA_SIZE] = {0};
    fm_field_set(info, FM_PORT_INFO_OPERATIONAL_VLS, 1);
    for (unsigned n = 0; n < 5; n++)
        assert_true(
            port_store(fabric, port_of(switches[n], NEXT), FM_ATTR_PORT_INFO, info, sizeof info));
    only_finding("credit-loop", FM_SEVERITY_ERROR);
}

TEST(a_switch_without_hosts_starts_no_route)
{
    make_ring(5, shortest_way);
    pull_cable(port_of(hosts[0], 1));
    set_route(0, host_lid(2), SPARE);
    judge(0);
}

TEST(an_aggregation_node_is_no_host)
{
    make_ring(5, shortest_way);
    hosts[0]->device_id = 0xcf09;
    judge(0);
}

TEST(a_long_cycle_is_cut_short_in_the_message)
{
    make_ring(MAX_RING, shortest_way);
    const char *message = only_finding("credit-loop", FM_SEVERITY_WARNING)->message;
    assert_contains(message, "2000 links");
    assert_contains(message, "s31 port 1 -> ... -> s0");
}

TEST(a_pulled_cable_is_one_finding_with_both_ends)
{
    make_ring(5, along_the_line);
    pull_cable(port_of(switches[1], NEXT));
    assert_string_equal(broken(), "Routes to 9 destinations end where the link is down, at "
                                  "s1 port 1, s2 port 2; that breaks 12 host-to-host paths. "
                                  "For example, to h0 (LID 2): h2 -> s2 port 2");
    assert_string_equal(places().text, "s1/1 s2/2 ");
}

TEST(a_link_in_init_passes_nothing)
{
    make_ring(3, shortest_way);
    port_of(switches[0], NEXT)->state = FM_PORT_INIT;
    assert_contains(broken(), "not Active, at s0 port 1, s1 port 2; that breaks 2 host");
}

TEST(a_forwarding_loop_is_not_also_a_credit_loop)
{
    make_ring(5, along_the_line);
    set_route(2, host_lid(4), BACK);
    assert_string_equal(broken(),
                        "Routes to 1 destination go round in a loop through s1 port 1, "
                        "s2 port 2; that breaks 3 host-to-host paths. For example, to h4 "
                        "(LID 10): h0 -> s0 port 1 -> s1 port 1 -> s2 port 2 -> s1 again");
}

TEST(a_missing_entry_and_an_impossible_port_blame_the_switch)
{
    make_ring(3, shortest_way);
    set_route(0, host_lid(1), FM_NO_ROUTE);
    set_route(2, host_lid(1), SPARE + 1);
    assert_contains(broken(), "no entry in the table of s0, s2; that breaks 2 host");
    assert_string_equal(places().text, "s0/-1 s2/-1 ");
}

TEST(a_lid_past_the_top_of_the_tables_has_no_route)
{
    make_ring(3, shortest_way);
    port_set_lid(port_of(hosts[1], 1), FM_MAX_UNICAST_LID, 7);
    assert_contains(broken(), "to h1 (LID 49151): h0 -> s0");
}

TEST(delivery_to_another_node_is_found)
{
    make_ring(5, along_the_line);
    set_route(1, host_lid(4), HOST);
    set_route(3, host_lid(0), 0);
    assert_contains(broken(), "wrong node at s1 port 3, s3; that breaks 4 host");
}

TEST(each_kind_of_fault_has_its_own_finding_and_example)
{
    make_ring(5, along_the_line);
    port_set_lid(port_of(switches[4], 0), 0, 0);
    set_route(2, host_lid(0), FM_NO_ROUTE);
    set_route(3, host_lid(4), SPARE);
    judge(2);
    assert_contains(fm_findings_get(findings, 0)->message, "(LID 2): h2 -> s2");
    assert_contains(fm_findings_get(findings, 1)->message,
                    "(LID 10): h0 -> s0 port 1 -> s1 port 1 -> s2 port 1 -> s3 port 4");
}

TEST(a_broken_route_to_a_switch_is_a_warning)
{
    make_ring(3, shortest_way);
    set_route(0, switch_lid(1), FM_NO_ROUTE);
    assert_contains(only_finding("route-broken", FM_SEVERITY_WARNING)->message, "only management");
}

TEST(every_lid_of_an_lmc_range_is_followed)
{
    make_ring(3, shortest_way);
    port_set_lid(port_of(hosts[1], 1), (int32_t)host_lid(1), 1);
    set_route(0, host_lid(1), FM_NO_ROUTE);
    assert_contains(broken(), "1 destination have no entry in the table of s0, s2; that breaks 2 ");
}

TEST(duplicate_and_unassigned_lids_are_left_to_their_own_rules)
{
    make_ring(5, along_the_line);
    port_set_lid(port_of(hosts[1], 1), (int32_t)host_lid(3), 0);
    port_set_lid(port_of(hosts[2], 1), 0, 0);
    judge(0);
    assert_contains(fm_findings_skipped(findings, 0)->reason, "1 duplicate LID");
}

TEST(an_unread_table_makes_the_result_incomplete)
{
    make_ring(5, along_the_line);
    node_forget(switches[2], FM_ATTR_LINEAR_FORWARDING);
    judge(0);
    assert_contains(fm_findings_unread(findings, 0), "routes to 10 destinations");
}

TEST(a_silent_peer_is_no_dead_end)
{
    make_ring(3, shortest_way);
    port_of(switches[0], SPARE)->physical_state = FM_PHYSICAL_LINK_UP;
    set_route(0, host_lid(1), SPARE);
    judge(0);
    assert_false(fm_findings_pass(findings));
}

TEST(switches_that_may_route_adaptively_are_mentioned)
{
    make_ring(3, shortest_way);
    switches[1]->vendor_id = 0x2c9;
    switches[1]->device_id = 0xd2f0;
    judge(0);
    assert_string_equal(fm_findings_skipped(findings, 0)->rule, "adaptive-routing");
}

TEST(a_fabric_without_tables_is_skipped)
{
    make_ring(5, shortest_way);
    fabric->parts = 0;
    struct fm_check_options options = {sizeof options, .rules = FM_RULES_ROUTES};
    findings = fm_check(fabric, &options, NULL);
    assert_null(fm_findings_get(findings, 0));
    assert_string_equal(fm_findings_skipped(findings, 0)->rule, "routes");
}

#define RING_TEST(name) cmocka_unit_test_teardown(name, clean_up)

int main(void)
{
    const struct CMUnitTest tests[] = {
        RING_TEST(a_cycle_of_management_routes_is_no_credit_loop),
        RING_TEST(shortest_paths_round_a_ring_are_one_credit_loop),
        RING_TEST(a_credit_loop_on_one_lane_is_certain),
        RING_TEST(a_switch_without_hosts_starts_no_route),
        RING_TEST(an_aggregation_node_is_no_host),
        RING_TEST(a_long_cycle_is_cut_short_in_the_message),
        RING_TEST(a_pulled_cable_is_one_finding_with_both_ends),
        RING_TEST(a_link_in_init_passes_nothing),
        RING_TEST(a_forwarding_loop_is_not_also_a_credit_loop),
        RING_TEST(a_missing_entry_and_an_impossible_port_blame_the_switch),
        RING_TEST(a_lid_past_the_top_of_the_tables_has_no_route),
        RING_TEST(delivery_to_another_node_is_found),
        RING_TEST(each_kind_of_fault_has_its_own_finding_and_example),
        RING_TEST(a_broken_route_to_a_switch_is_a_warning),
        RING_TEST(every_lid_of_an_lmc_range_is_followed),
        RING_TEST(duplicate_and_unassigned_lids_are_left_to_their_own_rules),
        RING_TEST(an_unread_table_makes_the_result_incomplete),
        RING_TEST(a_silent_peer_is_no_dead_end),
        RING_TEST(switches_that_may_route_adaptively_are_mentioned),
        RING_TEST(a_fabric_without_tables_is_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
