/* Counters that ibsim lacks, and periods that no test can wait for. */
#include "support/verdicts.h"

#include "model/build.h"

#define SYMBOL_ERRORS FM_FIELD(4, 0, 16)
#define LINK_DOWNED FM_FIELD(7, 0, 8)
#define DISCARDS FM_FIELD(14, 0, 16)
#define SENT_PACKETS FM_FIELD(32, 0, 32)
#define RECEIVED_PACKETS FM_FIELD(36, 0, 32)
#define WIDE_SYMBOL_ERRORS FM_FIELD(72, 0, 64)
#define FEC_UNCORRECTABLE FM_FIELD(144, 0, 32)
#define FEC_SYMBOLS FM_FIELD(148, 0, 32)

#define RESTART_NOTE                                                                               \
    "info host-restarted: the counters of 1 adapter show a restart between the two readings: "     \
    "host4\n"

enum { DAY = 86400 };

static struct fm_fabric *baseline;

static void discover(void)
{
    rig.scan.parts = FM_PART_COUNTERS;
    assert_non_null(rig_discover());
}

static void set(const char *node, unsigned port, unsigned field, uint64_t value)
{
    plant_field(rig.fabric, rig_found_port(node, port), FM_ATTR_PORT_COUNTERS, field, value);
}

static void set_fec(unsigned field, uint64_t value)
{
    const struct fm_port *port = rig_found_port("leaf2", 1);
    plant_field(rig.fabric, port, FM_ATTR_PORT_INFO_EXTENDED, FM_FIELD(3, 7, 1), 1);
    plant_field(rig.fabric, port, FM_ATTR_PORT_INFO_EXTENDED, FM_FIELD(4, 0, 16), 4);
    plant_field(rig.fabric, port, FM_ATTR_EXTENDED_SPEEDS_COUNTERS, field, value);
}

/* The fabric so far becomes the baseline. */
static void read_again_after(int64_t seconds)
{
    baseline = rig.fabric;
    rig.fabric = NULL;
    discover();
    rig.fabric->time = baseline->time + seconds * 1000000;
}

static const char *verdict(void)
{
    return verdict_of(rig.fabric,
                      &FM_INIT(fm_check_options, .rules = FM_RULES_COUNTERS, .baseline = baseline));
}

static int tear_down(void **state)
{
    fm_fabric_free(baseline);
    baseline = NULL;
    return rig_tear_down(state);
}

TEST(a_wide_counter_is_not_full_where_a_narrow_one_is)
{
    struct scripted_node *leaf = rig_node("leaf2");
    fm_field_set(leaf->pma_class_info, FM_CLASS_PORT_INFO_CAPABILITIES2,
                 FM_PMA_CAP2_EXTENDED_ERRORS);
    fm_field_set(leaf->ports[1].extended_counters, WIDE_SYMBOL_ERRORS, 65535);
    discover();
    assert_string_equal(verdict(), "error link-errors: leaf2 port 1 to host4 has physical errors: "
                                   "at leaf2 port 1, SymbolErrorCounter 65535\n");
}

TEST(corrected_errors_are_normal_up_to_a_rate)
{
    discover();
    set_fec(FEC_SYMBOLS, 4000000000);
    assert_string_equal(verdict(), "");
    set_fec(FEC_SYMBOLS, 1000);
    read_again_after(10);
    /* 4xHDR signals 212.5 Gb/s. */
    set_fec(FEC_SYMBOLS, 1000 + 212500);
    assert_string_equal(verdict(), "");
    set_fec(FEC_UNCORRECTABLE, 2);
    assert_string_equal(verdict(),
                        "error link-errors: leaf2 port 1 to host4 has physical errors: "
                        "at leaf2 port 1, PortFECUncorrectableBlockCounter up by 2 in 10 "
                        "s, bit error rate before FEC about 1.0e-07\n");
    set_fec(FEC_UNCORRECTABLE, 0);
    set_fec(FEC_SYMBOLS, 1000 + 42500000);
    assert_string_equal(verdict(),
                        "warning link-errors: leaf2 port 1 to host4 has physical errors: "
                        "at leaf2 port 1, bit error rate before FEC about 2.0e-05\n");
}

TEST(a_full_fec_counter_gives_no_rate_and_says_so)
{
    discover();
    set_fec(FEC_SYMBOLS, UINT32_MAX);
    read_again_after(10);
    set_fec(FEC_SYMBOLS, UINT32_MAX);
    assert_string_equal(verdict(), "skipped: at 1 port, the FEC counter is full; reset it\n");
}

TEST(an_old_baseline_allows_for_reboots)
{
    discover();
    set("leaf2", 1, SYMBOL_ERRORS, 5000);
    read_again_after(INT64_C(30) * DAY);
    set("leaf2", 1, SYMBOL_ERRORS, 5010);
    set("leaf2", 1, LINK_DOWNED, 4);
    assert_string_equal(verdict(), RESTART_NOTE);
    set("leaf2", 1, SYMBOL_ERRORS, 5011);
    assert_contains(verdict(), "SymbolErrorCounter up by 11 in 30 days\n");
}

TEST(a_longer_test_is_no_laxer)
{
    discover();
    read_again_after(DAY);
    set("leaf2", 1, LINK_DOWNED, 9);
    assert_contains(verdict(), "error link-flapping: leaf2 port 1 to host4");
    set("leaf2", 1, LINK_DOWNED, 1);
    set("host4", 1, LINK_DOWNED, 1);
    assert_contains(verdict(), "error link-flapping: leaf2 port 1 to host4");
    set("leaf2", 1, LINK_DOWNED, 0);
    set("host4", 1, LINK_DOWNED, 0);
    set("leaf3", 4, SYMBOL_ERRORS, 1);
    assert_contains(verdict(), "error link-errors: leaf3 port 4");
}

TEST(an_adapters_counters_tell_a_restart_from_a_flap)
{
    discover();
    set("leaf2", 1, SENT_PACKETS, 9000);
    set("host4", 1, RECEIVED_PACKETS, 8000);
    read_again_after(60);
    set("leaf2", 1, LINK_DOWNED, 2);
    set("leaf2", 1, SENT_PACKETS, 9000 + 50000);
    set("host4", 1, RECEIVED_PACKETS, 30);
    assert_string_equal(verdict(), RESTART_NOTE);
    /* It has since received more than it had before. */
    set("host4", 1, RECEIVED_PACKETS, 50000);
    assert_string_equal(verdict(), RESTART_NOTE);
    set("host4", 1, RECEIVED_PACKETS, 8000 + 50000);
    assert_contains(verdict(), "warning link-flapping: leaf2 port 1 to host4");
    set("host4", 1, LINK_DOWNED, 2);
    assert_contains(verdict(), "error link-flapping: leaf2 port 1 to host4");
}

TEST(old_discards_are_a_note_unless_they_grow)
{
    discover();
    set("leaf2", 1, DISCARDS, 65535);
    set("leaf3", 1, DISCARDS, 5000);
    assert_null(strstr(verdict(), "warning"));
    assert_contains(verdict(),
                    "info congestion: PortXmitDiscards stands out at 1 port: leaf3 port 1 (5000)");
    read_again_after(DAY);
    set("leaf3", 1, DISCARDS, 5101);
    assert_contains(verdict(), "warning congestion: leaf3 port 1 to host7 is congested");
}

TEST(a_counter_that_was_reset_counts_from_zero)
{
    discover();
    set("leaf2", 1, SYMBOL_ERRORS, 5000);
    read_again_after(60);
    assert_string_equal(verdict(), "");
    set("leaf2", 1, SYMBOL_ERRORS, 7);
    assert_contains(verdict(), "SymbolErrorCounter up by 7 in 60 s\n");
}

TEST(a_full_counter_hides_growth)
{
    discover();
    set("leaf2", 1, SYMBOL_ERRORS, 65535);
    set("leaf3", 1, SYMBOL_ERRORS, 65000);
    read_again_after(60);
    set("leaf2", 1, SYMBOL_ERRORS, 65535);
    set("leaf3", 1, SYMBOL_ERRORS, 65535);
    assert_contains(verdict(), "link-errors: leaf3 port 1 to host7 has physical errors: at leaf3 "
                               "port 1, SymbolErrorCounter up by at least 535 in 60 s\n");
    assert_contains(verdict(), "counter-saturated: leaf2 port 1 to host4");
}

TEST(a_new_adapter_is_judged_by_its_totals)
{
    discover();
    rig_node("host4")->guid += 0x100;
    read_again_after(60);
    set("host4", 1, SYMBOL_ERRORS, 50);
    assert_string_equal(verdict(),
                        "warning link-errors: leaf2 port 1 to host4 has physical errors: "
                        "at host4, SymbolErrorCounter 50 in all\n"
                        "skipped: at 1 port with no earlier reading, totals were judged\n");
}

TEST(reboots_that_all_hosts_share_are_no_flapping)
{
    discover();
    for (unsigned host = 0; host < 12; host++)
        set(fm_label_format("leaf%u", 1 + host / 3).text, 1 + host % 3, LINK_DOWNED, 20 + host);
    assert_string_equal(verdict(), "");
    set("leaf2", 1, LINK_DOWNED, 120);
    set("leaf3", 4, LINK_DOWNED, 20);
    assert_string_equal(verdict(), "warning link-flapping: leaf2 port 1 to host4 has been going "
                                   "down: at leaf2 port 1, LinkDownedCounter 120\n"
                                   "warning link-flapping: leaf3 port 4 to spine1 port 3 has been "
                                   "going down: at leaf3 port 4, LinkDownedCounter 20\n");
}

TEST(a_switch_that_restarted_is_one_finding)
{
    discover();
    read_again_after(60);
    for (unsigned leaf = 1; leaf <= 4; leaf++)
        set(fm_label_format("leaf%u", leaf).text, 5, LINK_DOWNED, 1);
    assert_string_equal(verdict(),
                        "error link-flapping: 4 links of spine2 have been going down; the "
                        "worst is leaf1 port 5 to spine2 port 1: at leaf1 port 5, "
                        "LinkDownedCounter up by 1 in 60 s\n");
}

TEST(congestion_that_has_spread_is_one_finding)
{
    discover();
    read_again_after(60);
    for (unsigned leaf = 1; leaf <= 4; leaf++)
        set(fm_label_format("leaf%u", leaf).text, 1, DISCARDS, UINT64_C(1000) * leaf);
    assert_string_equal(verdict(),
                        "warning congestion: 4 links are congested; the worst is leaf4 "
                        "port 1 to host10: at leaf4 port 1, PortXmitDiscards up by 4000 in 60 s\n");
}

TEST(counters_that_are_missing_are_not_zero)
{
    discover();
    port_forget(rig_found_port("leaf2", 1), FM_ATTR_PORT_COUNTERS);
    assert_string_equal(verdict(), "unread: the counters of 1 port\n");
}

TEST(a_baseline_of_another_fabric_is_refused)
{
    discover();
    for (size_t i = 0; i < rig.wire->nodes.count; i++)
        rig.wire->nodes.items[i]->guid += 0x100;
    read_again_after(60);
    assert_null(fm_check(rig.fabric, &FM_INIT(fm_check_options, .baseline = baseline), &rig.error));
    assert_contains(rig.error.message, "no node in common");
}

#define COUNTER_TEST(name) cmocka_unit_test_setup_teardown(name, rig_set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        COUNTER_TEST(a_wide_counter_is_not_full_where_a_narrow_one_is),
        COUNTER_TEST(corrected_errors_are_normal_up_to_a_rate),
        COUNTER_TEST(a_full_fec_counter_gives_no_rate_and_says_so),
        COUNTER_TEST(an_old_baseline_allows_for_reboots),
        COUNTER_TEST(a_longer_test_is_no_laxer),
        COUNTER_TEST(an_adapters_counters_tell_a_restart_from_a_flap),
        COUNTER_TEST(old_discards_are_a_note_unless_they_grow),
        COUNTER_TEST(a_counter_that_was_reset_counts_from_zero),
        COUNTER_TEST(a_full_counter_hides_growth),
        COUNTER_TEST(a_new_adapter_is_judged_by_its_totals),
        COUNTER_TEST(reboots_that_all_hosts_share_are_no_flapping),
        COUNTER_TEST(a_switch_that_restarted_is_one_finding),
        COUNTER_TEST(congestion_that_has_spread_is_one_finding),
        COUNTER_TEST(counters_that_are_missing_are_not_zero),
        COUNTER_TEST(a_baseline_of_another_fabric_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
