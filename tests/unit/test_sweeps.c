/* Counters and tables, read along with discovery. */
#include "mad/header.h"
#include "support/scripted_scan.h"

#include <fabricmap/pma.h>
#include <string.h>

static void offer(const char *name, unsigned mask, unsigned mask2)
{
    fm_field_set(rig_node(name)->pma_class_info, FM_CLASS_PORT_INFO_CAPABILITIES, mask);
    fm_field_set(rig_node(name)->pma_class_info, FM_CLASS_PORT_INFO_CAPABILITIES2, mask2);
}

static void assert_count(enum fm_counter counter, uint64_t value, unsigned bits, bool saturated)
{
    struct fm_count count = fm_port_counter(rig_found_port("leaf2", 3), counter);
    assert_int_equal(count.value, value);
    assert_int_equal(count.bits, bits);
    assert_int_equal(count.saturated, saturated);
}

TEST(narrow_counters_come_from_their_own_bytes)
{
    uint8_t *bytes = rig_node("leaf2")->ports[3].counters;
    memcpy(bytes + 4, (uint8_t[]){0x12, 0x34, 0xff, 7}, 4);
    memcpy(bytes + 19, (uint8_t[]){0xf3, 0, 5, 0, 6, 0, 0, 1, 0}, 9);
    offer("leaf2", FM_PMA_CAP_QP1_DROPPED, 0);
    rig.scan.parts = FM_PART_TRAFFIC;
    rig_discover();
    rig_assert_whole();
    assert_count(FM_COUNTER_SYMBOL_ERRORS, 0x1234, 16, false);
    assert_count(FM_COUNTER_LINK_ERROR_RECOVERIES, 255, 8, true);
    assert_count(FM_COUNTER_LINK_DOWNED, 7, 8, false);
    assert_count(FM_COUNTER_LINK_INTEGRITY_ERRORS, 15, 4, true);
    assert_count(FM_COUNTER_BUFFER_OVERRUNS, 3, 4, false);
    assert_count(FM_COUNTER_QP1_DROPPED, 5, 16, false);
    assert_count(FM_COUNTER_VL15_DROPPED, 6, 16, false);
    assert_count(FM_COUNTER_TRANSMIT_DATA, 256, 32, false);
    assert_count(FM_COUNTER_TRANSMIT_WAIT, 0, 0, false);
    assert_count(FM_COUNTER_UNICAST_RECEIVE_PACKETS, 0, 0, false);
    assert_int_equal(fm_port_counter(rig_found_port("leaf2", 6), FM_COUNTER_LINK_DOWNED).bits, 0);
    assert_int_equal(rig.wire->sets, 0);
}

TEST(wide_error_counters_are_used_where_offered)
{
    uint8_t *bytes = rig_node("leaf2")->ports[3].extended_counters;
    bytes[72] = 1;
    bytes[175] = 9;
    offer("leaf2", FM_PMA_CAP_EXTENDED | FM_PMA_CAP_TRANSMIT_WAIT, FM_PMA_CAP2_EXTENDED_ERRORS);
    rig.scan.parts = FM_PART_COUNTERS;
    rig_discover();
    assert_count(FM_COUNTER_SYMBOL_ERRORS, UINT64_C(1) << 56, 64, false);
    assert_count(FM_COUNTER_TRANSMIT_WAIT, 9, 64, false);
    assert_null(fm_port_attribute(rig_found_port("leaf2", 3), FM_ATTR_PORT_COUNTERS, NULL));
}

static void refuse_port_6(struct scripted_fabric *wire, struct exchange *exchange)
{
    (void)wire;
    if (exchange->attribute == FM_ATTR_PORT_COUNTERS &&
        fm_field_get(exchange->data, FM_PMA_PORT_SELECT) == 6)
        exchange_set_status(exchange, 0x001c);
}

TEST(a_port_that_is_down_is_asked_for_its_errors_only_and_may_refuse)
{
    rig_node("leaf2")->ports[6].counters[7] = 3;
    rig.scan.parts = FM_PART_COUNTERS | FM_PART_TRAFFIC;
    rig_discover();
    const struct fm_port *down = rig_found_port("leaf2", 6);
    assert_int_equal(fm_port_counter(down, FM_COUNTER_LINK_DOWNED).value, 3);
    assert_null(fm_port_attribute(down, FM_ATTR_PORT_COUNTERS_EXTENDED, NULL));
    rig.wire->script = refuse_port_6;
    rig_discover();
    rig_assert_whole();
}

static void answer_fec(struct scripted_fabric *wire, struct exchange *exchange)
{
    if (exchange->attribute == FM_ATTR_PORT_INFO_EXTENDED) {
        exchange->data[3] = 1;
        exchange->data[5] = *(uint8_t *)wire->user;
    } else if (exchange->attribute == FM_ATTR_EXTENDED_SPEEDS_COUNTERS) {
        for (unsigned byte = 47; byte < 152; byte += 4)
            exchange->data[byte] = (uint8_t)byte;
    } else {
        return;
    }
    exchange_set_status(exchange, 0);
}

TEST(fec_counters_follow_the_layout_of_the_mode)
{
    uint8_t mode = 4;
    offer("leaf2", FM_PMA_CAP_RS_FEC, 0);
    rig_node("leaf2")->ports[0].info[61] |= 2;
    rig.wire->script = answer_fec;
    rig.wire->user = &mode;
    rig.scan.parts = FM_PART_COUNTERS;
    rig_discover();
    assert_count(FM_COUNTER_FEC_CORRECTED_BLOCKS, 143, 32, false);
    assert_count(FM_COUNTER_FEC_UNCORRECTABLE_BLOCKS, 147, 32, false);
    assert_count(FM_COUNTER_FEC_CORRECTED_SYMBOLS, 151, 32, false);
    mode = 1;
    rig_discover();
    assert_count(FM_COUNTER_FEC_CORRECTED_BLOCKS, 12 * (47 + 91) / 2, 32, false);
    assert_count(FM_COUNTER_FEC_CORRECTED_SYMBOLS, 0, 0, false);
    mode = 3;
    rig_discover();
    assert_count(FM_COUNTER_FEC_UNCORRECTABLE_BLOCKS, 0, 0, false);
}

enum sum { SUMS, REFUSES, IS_SILENT, GIVES_ZEROS, GIVES_PORT_1, SUM_KINDS };

/* On leaf2, FEC corrects errors at every port, and may have lost blocks at port 3. */
struct fec_switch {
    enum sum sum;
    uint8_t lost;
    bool port_3_is_per_lane; /* and so is not in the sum */
    unsigned sums, singles, modes;
};

static void answer_as_fec_switch(struct scripted_fabric *wire, struct exchange *exchange)
{
    struct fec_switch *leaf = wire->user;
    if (exchange->attribute == FM_ATTR_PORT_INFO_EXTENDED) {
        leaf->modes++;
        exchange->data[3] = 1;
        exchange->data[5] = leaf->port_3_is_per_lane ? 1 : 4;
        exchange_set_status(exchange, 0);
    }
    if (exchange->attribute != FM_ATTR_EXTENDED_SPEEDS_COUNTERS)
        return;
    uint64_t port = fm_field_get(exchange->data, FM_PMA_PORT_SELECT);
    bool is_sum = port == FM_PMA_ALL_PORTS;
    ++*(is_sum ? &leaf->sums : &leaf->singles);
    exchange_set_status(exchange, is_sum && leaf->sum == REFUSES ? 0x1c : 0);
    exchange->lost = is_sum && leaf->sum == IS_SILENT;
    if (is_sum && leaf->sum == GIVES_PORT_1)
        fm_field_set(exchange->data, FM_PMA_PORT_SELECT, 1);
    if (port == 3 && leaf->port_3_is_per_lane) {
        exchange->data[99] = leaf->lost;
    } else if (!is_sum || leaf->sum != GIVES_ZEROS) {
        exchange->data[143] = 200;
        if (port == 3 || (is_sum && leaf->sum == SUMS && !leaf->port_3_is_per_lane))
            exchange->data[147] = leaf->lost;
    }
}

static struct fec_switch scan_for_fec_losses(struct fec_switch leaf)
{
    offer("leaf2", FM_PMA_CAP_RS_FEC | FM_PMA_CAP_ALL_PORTS, 0);
    rig_node("leaf2")->ports[0].info[61] |= 2;
    rig.wire->script = answer_as_fec_switch;
    rig.wire->user = &leaf;
    rig.scan.parts = FM_PART_COUNTERS;
    rig.scan.only_fec_losses = true;
    rig_discover();
    rig.wire->user = NULL;
    rig_assert_whole();
    return leaf;
}

TEST(one_sum_shows_that_a_switch_has_lost_no_block)
{
    struct fec_switch leaf = scan_for_fec_losses((struct fec_switch){SUMS, .lost = 0});
    assert_int_equal(leaf.sums, 1);
    assert_int_equal(leaf.singles + leaf.modes, 0);
}

TEST(lost_blocks_are_found_whatever_a_switch_makes_of_the_sum)
{
    for (enum sum sum = SUMS; sum < SUM_KINDS; sum++) {
        assert_int_equal(scan_for_fec_losses((struct fec_switch){sum, .lost = 77}).modes, 1);
        assert_count(FM_COUNTER_FEC_UNCORRECTABLE_BLOCKS, 77, 32, false);
    }
}

TEST(a_port_whose_fec_may_be_of_another_kind_is_not_left_to_the_sum)
{
    scripted_set_speed(&rig_node("leaf2")->ports[3], FM_SPEED_EDR);
    scan_for_fec_losses((struct fec_switch){SUMS, .lost = 77, .port_3_is_per_lane = true});
    assert_count(FM_COUNTER_FEC_UNCORRECTABLE_BLOCKS, 77, 32, false);
}

static void misbehave(struct scripted_fabric *wire, struct exchange *exchange)
{
    (void)wire;
    if (FM_ATTRIBUTE_CLASS(exchange->attribute) != FM_CLASS_PMA)
        return;
    exchange->lost = exchange->entry->node == rig_node("spine1");
    if (exchange->attribute == FM_ATTR_PORT_COUNTERS && exchange->entry->node == rig_node("host2"))
        fm_field_set(exchange->data, FM_PMA_PORT_SELECT, 2);
}

TEST(counters_that_cannot_be_read_are_gaps)
{
    fm_field_set(rig_node("host3")->ports[1].info, FM_PORT_INFO_LID, 0);
    rig.wire->script = misbehave;
    rig.scan.parts = FM_PART_COUNTERS;
    rig_discover();
    rig_assert_gaps("PortCounters of host2: the answer made no sense; "
                    "PMAClassPortInfo of host3: no LID or route reaches it; "
                    "PMAClassPortInfo of spine1 port 0: no answer");
}

TEST(without_an_sm_no_counter_is_asked_for)
{
    fm_field_set(rig.wire->origin->info, FM_PORT_INFO_STATE, FM_PORT_INIT);
    rig.scan.parts = FM_PART_COUNTERS;
    rig_discover();
    rig_assert_gaps("PortCounters of any node: no subnet manager has set up the local port");
    assert_int_equal(fm_fabric_parts(rig.fabric), FM_PART_PORT_INFO);
    assert_int_equal(rig.wire->peak_gmps, 0);
}

static void answer_tables(struct scripted_fabric *wire, struct exchange *exchange)
{
    (void)wire;
    if (exchange->attribute != FM_ATTR_LINEAR_FORWARDING)
        return;
    uint64_t block = fm_field_get(exchange->request, MAD_MODIFIER);
    memset(exchange->data, (int)block, FM_SMP_DATA_SIZE);
    exchange_set_status(exchange,
                        exchange->entry->node == rig_node("leaf3") && block == 3 ? 0x1c : 0);
}

TEST(a_forwarding_table_is_whole_or_unknown)
{
    fm_field_set(rig_node("leaf2")->switch_info, FM_SWITCH_INFO_LINEAR_TOP, 300);
    fm_field_set(rig_node("leaf3")->switch_info, FM_SWITCH_INFO_LINEAR_TOP, 300);
    rig.wire->script = answer_tables;
    rig.scan.parts = FM_PART_ROUTES;
    rig_discover();
    rig_assert_gaps("LinearForwardingTable of leaf3: invalid field or modifier (status 0x001c)");
    const struct fm_node *leaf = rig_found_port("leaf2", 0)->node;
    assert_int_equal(fm_switch_route(leaf, 64), 1);
    assert_int_equal(fm_switch_route(leaf, 300), 4);
    assert_int_equal(fm_switch_route(leaf, 301), FM_NO_ROUTE);
    assert_int_equal(fm_switch_route(rig_found_port("leaf3", 0)->node, 64), FM_UNKNOWN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(narrow_counters_come_from_their_own_bytes),
        RIG_TEST(wide_error_counters_are_used_where_offered),
        RIG_TEST(a_port_that_is_down_is_asked_for_its_errors_only_and_may_refuse),
        RIG_TEST(fec_counters_follow_the_layout_of_the_mode),
        RIG_TEST(one_sum_shows_that_a_switch_has_lost_no_block),
        RIG_TEST(lost_blocks_are_found_whatever_a_switch_makes_of_the_sum),
        RIG_TEST(a_port_whose_fec_may_be_of_another_kind_is_not_left_to_the_sum),
        RIG_TEST(counters_that_cannot_be_read_are_gaps),
        RIG_TEST(without_an_sm_no_counter_is_asked_for),
        RIG_TEST(a_forwarding_table_is_whole_or_unknown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
