/* Faults that ibsim cannot model. */
#include "support/verdicts.h"

#include "model/build.h"
#include <private/patterns.h>

enum { WIDTH_1X = 1, WIDTH_4X = 2, WIDTH_12X = 8, WIDTH_2X = 16, EDR = 2, HDR = 4 };
enum { DISCOVERING = 1, STANDBY = 2, MASTER = 3 };

static const char *verdict(enum fm_rules rules)
{
    return verdict_of(rig.fabric, &FM_INIT(fm_check_options, .rules = rules));
}

static void set_info(const struct fm_port *port, enum fm_field field, uint64_t value)
{
    plant_field(rig.fabric, port, FM_ATTR_PORT_INFO, field, value);
}

static void set_link(const char *node, unsigned number, enum fm_field field, uint64_t value)
{
    set_info(rig_found_port(node, number), field, value);
    set_info(rig_found_port(node, number)->peer, field, value);
}

static void discover_able_ports(void)
{
    assert_non_null(rig_discover());
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(rig.fabric, port));) {
        set_info(port, FM_PORT_INFO_WIDTH_SUPPORTED, WIDTH_1X | WIDTH_2X | WIDTH_4X | WIDTH_12X);
        set_info(port, FM_PORT_INFO_WIDTH_ENABLED, WIDTH_1X | WIDTH_2X | WIDTH_4X | WIDTH_12X);
        set_info(port, FM_PORT_INFO_EXT_SPEED_SUPPORTED, EDR | HDR);
        set_info(port, FM_PORT_INFO_EXT_SPEED_ENABLED, EDR | HDR);
    }
    assert_string_equal(verdict(FM_RULES_LINKS), "");
}

TEST(a_link_with_no_peers_is_judged_by_what_its_ends_can_do)
{
    rig_node("host4")->device_id = 0x1021;
    discover_able_ports();
    set_link("host4", 1, FM_PORT_INFO_EXT_SPEED_ACTIVE, EDR);
    assert_string_equal(verdict(FM_RULES_LINKS),
                        "error link-degraded: leaf2 port 1 to host4 runs at "
                        "4xEDR (100 Gb/s); both ends can do 4xHDR\n");
    set_info(rig_found_port("host4", 1), FM_PORT_INFO_EXT_SPEED_SUPPORTED, EDR);
    assert_string_equal(verdict(FM_RULES_LINKS), "");
}

TEST(the_end_that_holds_a_link_back_is_named)
{
    discover_able_ports();
    set_link("host4", 1, FM_PORT_INFO_WIDTH_ACTIVE, WIDTH_2X);
    set_info(rig_found_port("leaf2", 1), FM_PORT_INFO_WIDTH_ENABLED, WIDTH_2X);
    assert_contains(verdict(FM_RULES_LINKS),
                    "; 11 links like it run at 4xHDR, and leaf2 port 1 is set to at most 2xHDR\n");
}

TEST(a_class_on_slower_cables_is_one_note)
{
    discover_able_ports();
    for (unsigned host = 1; host <= 12; host++)
        set_link(fm_label_format("host%u", host).text, 1, FM_PORT_INFO_EXT_SPEED_ACTIVE, EDR);
    assert_string_equal(
        verdict(FM_RULES_LINKS),
        "info link-degraded: 12 links run at 4xEDR (100 Gb/s), such as leaf1 port 1 "
        "to host1; both ends can do 4xHDR\n");
}

TEST(a_rate_with_no_name_is_not_fine)
{
    discover_able_ports();
    set_link("host4", 1, FM_PORT_INFO_WIDTH_ACTIVE, 0x20);
    assert_string_equal(verdict(FM_RULES_LINKS),
                        "unread: the rate of 1 link: this release has no name for it\n");
}

TEST(a_switch_that_was_not_brought_up_is_one_finding)
{
    assert_non_null(rig_discover());
    set_info(rig_found_port("spine2", 0), FM_PORT_INFO_LID, 0);
    for (unsigned port = 1; port <= 4; port++)
        set_info(rig_found_port("spine2", port), FM_PORT_INFO_STATE, FM_PORT_ARMED);
    assert_string_equal(
        verdict(FM_RULES_LINKS | FM_RULES_IDENTITY),
        "error link-not-active: 4 links of spine2 are up, but not Active: leaf1 port "
        "5 to spine2 port 1 (Armed), leaf2 port 5 to spine2 port 2 (Armed), leaf3 "
        "port 5 to spine2 port 3 (Armed), leaf4 port 5 to spine2 port 4 (Armed)\n");
}

TEST(two_nodes_can_share_only_a_port_guid)
{
    assert_non_null(rig_discover());
    const struct fm_port *port = rig_found_port("host4", 1);
    port_set_guid(rig_found_port("host7", 1), port->guid);
    port_set_lid(rig_found_port("host7", 1), port->lid, 0);
    assert_string_equal(verdict(FM_RULES_IDENTITY),
                        "error duplicate-guid: The port GUID 0x0000000000004001 is used more than "
                        "once: by host4 (at leaf2 port 1), host7 (at leaf3 port 1)\n");
}

static void set_sm(const char *host, unsigned state, unsigned priority)
{
    const struct fm_port *port = rig_found_port(host, 1);
    set_info(port, FM_PORT_INFO_CAPABILITIES, FM_PORT_CAP_IS_SM);
    plant_field(rig.fabric, port, FM_ATTR_SM_INFO, FM_SM_INFO_STATE, state);
    plant_field(rig.fabric, port, FM_ATTR_SM_INFO, FM_SM_INFO_PRIORITY, priority);
    rig.fabric->parts |= FM_PART_SMS;
}

static void let_sa_refuse(uint16_t status)
{
    const struct fm_port *origin = rig.fabric->origin;
    set_info(origin, FM_PORT_INFO_SM_LID, (uint64_t)rig_found_port("host4", 1)->lid);
    rig.fabric->gaps.count = 0;
    assert_true(
        fabric_add_gap(rig.fabric, (struct fm_gap){origin->node, origin, FM_ATTR_PATH_RECORD,
                                                   FM_ERROR_REFUSED, .mad_status = status}));
}

TEST(priority_and_then_the_lower_guid_choose_the_master)
{
    assert_non_null(rig_discover());
    let_sa_refuse(FM_STATUS_SA_NO_RECORDS);
    set_sm("host4", MASTER, 5);
    set_sm("host7", STANDBY, 5);
    assert_string_equal(verdict(FM_RULES_SM), "");
    set_sm("host2", STANDBY, 5);
    assert_contains(verdict(FM_RULES_SM), "standby host2 (priority 5), which has the lower GUID\n");
    set_sm("host7", STANDBY, 6);
    assert_string_equal(verdict(FM_RULES_SM),
                        "warning sm-wrong-master: host4 (priority 5) is master, but should have "
                        "handed over to the standby host7 (priority 6)\n");
}

TEST(an_sm_that_is_still_discovering_is_no_master_and_no_standby)
{
    assert_non_null(rig_discover());
    let_sa_refuse(FM_STATUS_BUSY);
    set_sm("host7", DISCOVERING, 9);
    assert_contains(
        verdict(FM_RULES_SM),
        "error sm-missing: No subnet manager is master: host7 (priority 9) is discover");
    set_sm("host4", MASTER, 5);
    assert_contains(verdict(FM_RULES_SM), "error sa-unresponsive: The master host4 answers by "
                                          "directed route, but its SA refuses a path query");
    assert_contains(verdict(FM_RULES_SM), "info sm-no-standby: No standby would take over from the "
                                          "master host4; host7 is discovering\n");
}

TEST(a_scan_that_was_stopped_does_not_miss_the_sm)
{
    assert_non_null(rig_discover());
    rig.fabric->parts |= FM_PART_SMS;
    const struct fm_port *port = rig_found_port("leaf2", 6);
    assert_true(fabric_add_gap(rig.fabric, (struct fm_gap){port->node, port, FM_ATTR_PORT_INFO,
                                                           .cause = FM_ERROR_STOPPED}));
    assert_string_equal(verdict(FM_RULES_SM),
                        "unread: PortInfo of leaf2 port 6: the scan was stopped\n"
                        "unread: the subnet managers: the scan was stopped\n");
}

static void set_firmware(unsigned host, const char *psid, unsigned build)
{
    uint8_t info[FM_PMA_DATA_SIZE] = {[41] = 20, [42] = 31, [79] = 20, [83] = 31};
    memcpy(info + 56, psid, strlen(psid) + 1);
    fm_field_set(info, FM_FIELD(84, 0, 32), build);
    assert_true(node_store(rig.fabric,
                           rig_found_port(fm_label_format("host%u", host).text, 1)->node,
                           FM_ATTR_MELLANOX_GENERAL_INFO, info, sizeof info));
}

TEST(firmware_is_compared_within_a_psid)
{
    assert_non_null(rig_discover());
    rig.fabric->parts |= FM_PART_FIRMWARE;
    assert_string_equal(verdict(FM_RULES_FIRMWARE), "unread: the firmware version of any node\n");
    for (unsigned host = 1; host <= 12; host++)
        set_firmware(host, host < 12 ? "MT_0000000223" : "DEL0000000013", host < 12 ? 1014 : 2006);
    assert_string_equal(verdict(FM_RULES_FIRMWARE), "skipped: 6 nodes gave no version\n");
    set_firmware(2, "MT_0000000223", 2006);
    set_firmware(10, "MT_0000000223", 2006);
    assert_string_equal(verdict(FM_RULES_FIRMWARE),
                        "warning mixed-firmware: 2 adapters of model MT_0000000223 run firmware "
                        "20.31.2006, and 9 run 20.31.1014: host2, host10\n"
                        "skipped: 6 nodes gave no version\n");
}

static void set_pkey(const struct fm_port *port, unsigned index, uint16_t pkey)
{
    plant_field(rig.fabric, port, FM_ATTR_PKEY_TABLE, FM_FIELD(2 * index, 0, 16), pkey);
}

enum { NEITHER, OUTBOUND, INBOUND };

static void set_enforcement(const struct fm_port *port, unsigned directions)
{
    plant_field(rig.fabric, port, FM_ATTR_PORT_INFO, FM_FIELD(43, 4, 2), directions);
}

TEST(a_pkey_must_be_at_the_switch_in_any_place_and_membership)
{
    assert_non_null(rig_discover());
    rig.fabric->parts |= FM_PART_PARTITIONS;
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(rig.fabric, port));) {
        set_pkey(port, 0, 0xffff);
        set_enforcement(port, port->number == 2 ? INBOUND : OUTBOUND);
    }
    set_pkey(rig_found_port("host4", 1), 1, 0x0012);
    set_pkey(rig_found_port("host4", 1), 2, 0x8000);
    set_pkey(rig_found_port("leaf2", 1), 31, 0x8012);
    set_pkey(rig_found_port("leaf2", 2), 1, 0x8077);
    assert_string_equal(verdict(FM_RULES_PARTITIONS), "");
    set_pkey(rig_found_port("host5", 1), 3, 0x8012);
    set_pkey(rig_found_port("host9", 1), 3, 0x8012);
    port_forget(rig_found_port("leaf4", 1), FM_ATTR_PKEY_TABLE);
    assert_string_equal(verdict(FM_RULES_PARTITIONS),
                        "warning partition-mismatch: host5 has P_Key 0x0012, which the switch port "
                        "facing it, leaf2 port 2, lacks; so it is with 1 other adapter\n"
                        "skipped: on 1 link, an end has no P_Key table that an SM has set\n");
    set_enforcement(rig_found_port("leaf2", 2), NEITHER);
    assert_string_equal(verdict(FM_RULES_PARTITIONS),
                        "warning partition-mismatch: host9 has P_Key 0x0012, which the switch port "
                        "facing it, leaf3 port 3, lacks\n"
                        "skipped: on 1 link, the switch port enforces no partitions, so the P_Keys "
                        "that it lacks do no harm\n"
                        "skipped: on 1 link, an end has no P_Key table that an SM has set\n");
}

TEST(patterns_have_wildcards_and_sets_of_numbers)
{
    static const struct {
        const char *pattern, *text;
        bool matches;
    } cases[] = {
        {"Leaf01", "leaf01", true},
        {"leaf0", "leaf01", false},
        {"*0?", "leaf01", true},
        {"n[01-16,20]", "n20", true},
        {"n[01-16,20]", "n17", false},
        {"n[01-16]", "n1", false},
        {"n[1-16]", "n01", false},
        {"n[8-16]", "n12", true},
        {"r[1-2]n[1-9]0", "r2n30", true},
        {"n[a]", "n[a]", true},
        {"n[1-", "n1", false},
        {"", "n", false},
        {"*a*a*a*a*a*a*a*a*a*a*a*a*b", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
         false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (pattern_matches(cases[i].pattern, cases[i].text) != cases[i].matches)
            fail_msg("'%s' against '%s'", cases[i].pattern, cases[i].text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_link_with_no_peers_is_judged_by_what_its_ends_can_do),
        RIG_TEST(the_end_that_holds_a_link_back_is_named),
        RIG_TEST(a_class_on_slower_cables_is_one_note),
        RIG_TEST(a_rate_with_no_name_is_not_fine),
        RIG_TEST(a_switch_that_was_not_brought_up_is_one_finding),
        RIG_TEST(two_nodes_can_share_only_a_port_guid),
        RIG_TEST(priority_and_then_the_lower_guid_choose_the_master),
        RIG_TEST(an_sm_that_is_still_discovering_is_no_master_and_no_standby),
        RIG_TEST(a_scan_that_was_stopped_does_not_miss_the_sm),
        RIG_TEST(firmware_is_compared_within_a_psid),
        RIG_TEST(a_pkey_must_be_at_the_switch_in_any_place_and_membership),
        RIG_TEST(patterns_have_wildcards_and_sets_of_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
