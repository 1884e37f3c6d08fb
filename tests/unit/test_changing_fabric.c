/* A fabric that changes while it is scanned, at every moment of the scan. */
#include "mad/header.h"
#include "model/managers.h"
#include "support/verdicts.h"

#include <stdlib.h>
#include <string.h>

enum { SECOND = 1000000, STANDBY = 2, MASTER = 3 };

static struct {
    void (*set_up)(void);
    void (*change)(void);
    unsigned moment;
    const struct scripted_port *master;
} play;

static bool runs_sm(const struct scripted_port *port)
{
    return fm_field_get(port->info, FM_PORT_INFO_CAPABILITIES) & FM_PORT_CAP_IS_SM;
}

static void set_sm(const char *host, bool running)
{
    uint8_t *info = rig_node(host)->ports[1].info;
    uint64_t others = fm_field_get(info, FM_PORT_INFO_CAPABILITIES) & ~FM_PORT_CAP_IS_SM;
    fm_field_set(info, FM_PORT_INFO_CAPABILITIES, others | (running ? FM_PORT_CAP_IS_SM : 0));
}

static void make_master(const char *host)
{
    play.master = &rig_node(host)->ports[1];
    fm_field_set(rig.wire->origin->info, FM_PORT_INFO_SM_LID,
                 fm_field_get(play.master->info, FM_PORT_INFO_LID));
}

static void script(struct scripted_fabric *wire, struct exchange *exchange)
{
    bool is_sm_info = exchange->attribute == FM_ATTR_SM_INFO;
    if (!exchange->lost && (is_sm_info || exchange->attribute == FM_ATTR_PATH_RECORD)) {
        bool is_master = exchange->entry == play.master;
        exchange_set_status(exchange, 0);
        exchange->lost = !runs_sm(exchange->entry) || !(is_sm_info || is_master);
        if (is_sm_info) {
            fm_field_set(exchange->data, FM_SM_INFO_STATE, is_master ? MASTER : STANDBY);
            fm_field_set(exchange->data, FM_SM_INFO_PRIORITY, is_master);
        }
    }
    if (wire->sent == play.moment)
        play.change();
}

/* A change at moment 0 comes before the scan. */
static void scan_with_change_at(unsigned moment)
{
    rig_use(scripted_leaf_spine(4, 2, 3));
    set_sm("host5", true);
    set_sm("host11", true);
    make_master("host5");
    if (play.set_up)
        play.set_up();
    play.moment = moment;
    if (!moment)
        play.change();
    rig.wire->script = script;
    rig.scan.parts = FM_PART_SMS | FM_PART_COUNTERS;
    assert_non_null(rig_discover());
}

/* Every port's state, SM and peer, the gaps, and the verdict. The caller frees it. */
static char *result(void)
{
    struct capture capture;
    FILE *stream = capture_start(&capture);
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(rig.fabric, port));)
        fprintf(stream, "%s %u %u %s\n", fm_port_label(port).text, port->physical_state,
                sm_at(port).state, port->peer ? fm_port_label(port->peer).text : "");
    fprintf(stream, "%zu gaps\n%s", fm_fabric_gap_count(rig.fabric), verdict_of(rig.fabric, NULL));
    capture_end(&capture);
    return capture.text;
}

static void assert_before_or_after(void (*set_up)(void), void (*change)(void))
{
    play.set_up = set_up;
    play.change = change;
    scan_with_change_at(0);
    rig_assert_gaps("");
    char *after = result();
    scan_with_change_at(UINT32_MAX);
    char *before = result();
    assert_string_not_equal(before, after);
    for (unsigned moment = rig.wire->sent; moment; moment--) {
        scan_with_change_at(moment);
        char *now = result();
        if (strcmp(now, before) != 0 && strcmp(now, after) != 0)
            fail_msg("a change at MAD %u gave:\n%s", moment, strstr(now, " gaps"));
        if (rig.wire->now_us > 4 * SECOND)
            fail_msg("a change at MAD %u took %jd us", moment, (intmax_t)rig.wire->now_us);
        free(now);
    }
    free(before);
    free(after);
}

static void pull_first_uplink(void)
{
    scripted_unlink(&rig_node("leaf1")->ports[4]);
}

static void pull_far_uplink(void)
{
    scripted_unlink(&rig_node("leaf3")->ports[4]);
}

static void pull_spare_uplink(void)
{
    scripted_unlink(&rig_node("leaf4")->ports[5]);
}

static void pull_host(void)
{
    scripted_unlink(&rig_node("host8")->ports[1]);
}

TEST(a_cable_is_pulled)
{
    assert_before_or_after(NULL, pull_first_uplink);
    assert_before_or_after(NULL, pull_far_uplink);
    assert_before_or_after(NULL, pull_spare_uplink);
    assert_before_or_after(NULL, pull_host);
}

static void plug_far_uplink(void)
{
    scripted_link(rig_node("leaf3"), 4, rig_node("spine1"), 3);
}

static void plug_host(void)
{
    scripted_link(rig_node("leaf3"), 2, rig_node("host8"), 1);
}

TEST(a_cable_is_plugged_in)
{
    assert_before_or_after(pull_far_uplink, plug_far_uplink);
    assert_before_or_after(pull_host, plug_host);
}

static void switch_off(const char *name)
{
    struct scripted_node *node = rig_node(name);
    for (unsigned number = 1; number <= node->port_count; number++)
        if (node->ports[number].peer)
            scripted_unlink(&node->ports[number]);
}

static void switch_off_spine(void)
{
    switch_off("spine1");
}

static void switch_off_leaf(void)
{
    switch_off("leaf3");
}

TEST(a_switch_loses_power)
{
    assert_before_or_after(NULL, switch_off_spine);
    assert_before_or_after(NULL, switch_off_leaf);
}

static void move_host(void)
{
    scripted_unlink(&rig_node("host2")->ports[1]);
    scripted_link(rig_node("leaf4"), 6, rig_node("host2"), 1);
}

TEST(a_moved_host_is_not_its_own_twin)
{
    assert_before_or_after(NULL, move_host);
}

static void share_a_guid(void)
{
    rig_node("leaf4")->guid = rig_node("leaf2")->guid;
}

TEST(a_cable_is_pulled_during_a_careful_scan)
{
    assert_before_or_after(share_a_guid, pull_far_uplink);
    assert_before_or_after(share_a_guid, pull_first_uplink);
}

static void hand_over(void)
{
    make_master("host11");
}

static void fail_over(void)
{
    set_sm("host5", false);
    hand_over();
}

static void fail_over_with_the_host(void)
{
    switch_off("host5");
    hand_over();
}

static void stop_master(void)
{
    set_sm("host5", false);
}

TEST(the_master_changes)
{
    assert_before_or_after(NULL, hand_over);
    assert_before_or_after(NULL, fail_over);
    assert_before_or_after(NULL, fail_over_with_the_host);
}

static void take_over_without_telling(void)
{
    stop_master();
    play.master = &rig_node("host11")->ports[1];
}

TEST(a_new_master_is_not_blamed_for_the_silence_of_the_old_one)
{
    play.set_up = NULL;
    play.change = take_over_without_telling;
    scan_with_change_at(0);
    assert_string_equal(
        verdict_of(rig.fabric, &FM_INIT(fm_check_options, .rules = FM_RULES_SM)),
        "info sm-no-standby: No standby would take over from the master host11\n"
        "unread: a path from the SA: the local port still asks host5, since the new master host11 "
        "has not set it up yet; if this lasts, read that SM's log\n");
}

/* Whenever a scan has just found the spine, the link that it came by goes down. */
static void flap_for_ever(struct scripted_fabric *wire, struct exchange *exchange)
{
    (void)wire;
    struct scripted_port *uplink = &rig_node("leaf1")->ports[4];
    if (exchange->attribute == FM_ATTR_NODE_INFO && !fm_field_get(exchange->request, SMP_HOP_COUNT))
        scripted_link(uplink->node, 4, rig_node("spine1"), 1);
    else if (uplink->peer && exchange->entry == uplink->peer)
        scripted_unlink(uplink);
}

TEST(a_link_that_keeps_changing_is_a_gap_and_hides_nothing)
{
    rig.wire->script = flap_for_ever;
    rig_discover();
    rig_assert_gaps("PortInfo of leaf1 port 4: it changed during the scan");
    assert_int_equal(fm_fabric_node_count(rig.fabric), 18);
    assert_in_range(rig.wire->now_us, 1, 8 * SECOND);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_cable_is_pulled),
        RIG_TEST(a_cable_is_plugged_in),
        RIG_TEST(a_switch_loses_power),
        RIG_TEST(a_moved_host_is_not_its_own_twin),
        RIG_TEST(a_cable_is_pulled_during_a_careful_scan),
        RIG_TEST(the_master_changes),
        RIG_TEST(a_new_master_is_not_blamed_for_the_silence_of_the_old_one),
        RIG_TEST(a_link_that_keeps_changing_is_a_gap_and_hides_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
