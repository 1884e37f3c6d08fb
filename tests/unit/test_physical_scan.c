/* Which registers are asked for, and what becomes of refusals and silence. */
#include "mad/registers.h"
#include "support/scripted_registers.h"
#include "support/scripted_scan.h"

#include <math.h>
#include <private/phy.h>
#include <string.h>

static struct scripted_registers registers;
static unsigned counted;

static void discover(unsigned parts, void (*bend)(const struct register_read *read))
{
    registers = (struct scripted_registers){.bend = bend};
    counted = 0;
    rig.wire->script = answer_registers;
    rig.wire->user = &registers;
    rig.scan.parts = parts;
    assert_non_null(rig_discover());
}

static bool is_leaf2(const struct register_read *read)
{
    return read->node == rig_node("leaf2");
}

static struct phy phy_at(const char *node, unsigned port)
{
    struct phy phy;
    phy_of(rig_found_port(node, port), &phy);
    return phy;
}

static void number_modules(const struct register_read *read)
{
    if (read->selector == PDDR_MODULE)
        read->bytes[8 + 0x3c] = (uint8_t)('0' + read->port);
}

TEST(every_port_is_read_by_its_local_number_within_eight_reads)
{
    discover(FM_PART_PHY, number_modules);
    rig_assert_whole();
    unsigned ports = 0;
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(rig.fabric, port));) {
        struct phy phy;
        assert_int_equal(phy_of(port, &phy), port->number != 0);
        assert_int_equal(phy.module.serial[0], port->number ? '0' + port->number : 0);
        ports += port->number != 0;
    }
    assert_in_range(registers.reads, 5 * ports, 8 * ports);
    assert_int_equal(rig.wire->sets, 0);
}

static void refuse_general_info(const struct register_read *read)
{
    counted += is_leaf2(read);
    if (is_leaf2(read))
        exchange_set_status(read->exchange, 0x0c);
}

static void offer_nothing(const struct register_read *read)
{
    counted += is_leaf2(read);
    if (is_leaf2(read))
        put_word(read->exchange->reply, 0xa0, ~(1U << 20));
}

static void refuse_registers(const struct register_read *read)
{
    if (read->selector)
        refuse_general_info(read);
}

TEST(a_node_that_refuses_costs_one_mad_and_is_no_gap)
{
    void (*const ways[])(const struct register_read *) = {refuse_general_info, offer_nothing,
                                                          refuse_registers};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        discover(FM_PART_PHY | FM_PART_CHASSIS, ways[i]);
        rig_assert_whole();
        assert_int_equal(counted, 1);
        assert_false(phy_is_offered(rig_found_port("leaf2", 0)->node));
        assert_true(phy_is_offered(rig_found_port("leaf1", 0)->node));
    }
}

static void lack_error_counters(const struct register_read *read)
{
    if (read->selector == PPCNT_STATISTICS && is_leaf2(read)) {
        counted++;
        exchange_set_status(read->exchange, 0x14);
    }
}

TEST(a_register_that_a_node_lacks_is_not_asked_for_at_each_port)
{
    discover(FM_PART_PHY, lack_error_counters);
    rig_assert_whole();
    assert_int_equal(counted, 1);
    assert_true(isnan(phy_at("leaf2", 1).errors.raw_ber));
    assert_int_equal(phy_at("leaf2", 1).cage, CAGE_PLUGGED);
}

static void spoil_modules(const struct register_read *read)
{
    if (read->selector == PLIB && is_leaf2(read) && read->port == 5)
        read->bytes[3] = 0;
    if (read->selector != PDDR_MODULE || !is_leaf2(read))
        return;
    read->exchange->lost = read->port == 1;
    if (read->port == 2)
        exchange_set_status(read->exchange, FM_STATUS_BUSY);
    if (read->port == 3)
        read->bytes[1] += 2;
}

TEST(silence_busy_and_a_wrong_port_are_gaps_until_a_later_reading_succeeds)
{
    discover(FM_PART_PHY, spoil_modules);
    rig_assert_gaps("the module (PDDR) of leaf2 port 1: no answer; "
                    "the module (PDDR) of leaf2 port 2: busy (status 0x0001); "
                    "the module (PDDR) of leaf2 port 3: the answer made no sense; "
                    "the port numbering (PLIB) of leaf2 port 5: the answer made no sense");
    assert_int_equal(phy_at("leaf2", 3).cage, CAGE_UNKNOWN);
    assert_false(isnan(phy_at("leaf2", 3).errors.raw_ber));

    registers.bend = NULL;
    assert_true(fm_read_physical(rig.context, rig.fabric, NULL, &rig.error));
    rig_assert_whole();
    assert_int_equal(phy_at("leaf2", 3).cage, CAGE_PLUGGED);

    registers.bend = spoil_modules;
    assert_true(fm_read_physical(rig.context, rig.fabric, NULL, &rig.error));
    assert_int_equal(phy_at("leaf2", 3).cage, CAGE_UNKNOWN);
}

static bool is_on_link(const struct fm_port *port, void *end)
{
    return port == end || port->peer == end;
}

static void count_strangers(const struct register_read *read)
{
    counted += !is_leaf2(read) && read->node != rig_node("host5");
}

TEST(one_link_can_be_read_afterwards_and_then_its_errors_alone)
{
    discover(0, count_strangers);
    struct fm_physical_options options =
        FM_INIT(fm_physical_options, .parts = FM_PART_PHY, .select = is_on_link,
                .select_user = (void *)rig_found_port("leaf2", 2));
    assert_true(fm_read_physical(rig.context, rig.fabric, &options, &rig.error));
    assert_int_equal(counted, 0);
    assert_int_equal(fm_fabric_parts(rig.fabric), FM_PART_PORT_INFO);
    assert_int_equal(phy_at("host5", 1).cage, CAGE_PLUGGED);
    assert_int_equal(phy_at("leaf2", 1).cage, CAGE_UNKNOWN);

    struct phy before = phy_at("leaf2", 2);
    rig.wire->now_us += 5000000;
    registers.reads = 0;
    options.only_errors = true;
    assert_true(fm_read_physical(rig.context, rig.fabric, &options, &rig.error));
    assert_int_equal(registers.reads, 4); /* MGIR and PPCNT, at each end */
    struct phy after = phy_at("leaf2", 2);
    assert_int_equal(after.cage, CAGE_PLUGGED);
    struct phy_errors window = phy_errors_between(&before.errors, &after.errors);
    assert_float_equal(window.seconds, 5, 0.1);
    assert_string_equal(phy_ber_label(window.raw_ber).text, "1e-08");
    assert_string_equal(phy_ber_label(window.lane_ber[0]).text, "4e-08");
    assert_string_equal(phy_ber_label(window.effective_ber).text, "0");
    assert_true(isnan(phy_errors_between(&after.errors, &before.errors).seconds));
}

TEST(a_lid_with_two_owners_is_not_asked)
{
    fm_field_set(rig_node("host5")->ports[1].info, FM_PORT_INFO_LID, 0x601);
    discover(FM_PART_PHY, NULL);
    rig_assert_gaps("the device's identity (MGIR) of host5: no LID or route reaches it; "
                    "the device's identity (MGIR) of host6: no LID or route reaches it");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(every_port_is_read_by_its_local_number_within_eight_reads),
        RIG_TEST(a_node_that_refuses_costs_one_mad_and_is_no_gap),
        RIG_TEST(a_register_that_a_node_lacks_is_not_asked_for_at_each_port),
        RIG_TEST(silence_busy_and_a_wrong_port_are_gaps_until_a_later_reading_succeeds),
        RIG_TEST(one_link_can_be_read_afterwards_and_then_its_errors_alone),
        RIG_TEST(a_lid_with_two_owners_is_not_asked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
