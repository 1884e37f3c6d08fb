/* What real devices do and the simulator does not: old firmware, odd modules and half answers. */
#include "mad/registers.h"
#include "support/scripted_registers.h"
#include "support/scripted_scan.h"

#include <math.h>
#include <private/chassis.h>
#include <private/phy.h>

/* A word to put in a register, at the register's own offset. Offset REFUSE refuses it. */
struct change {
    uint32_t selector;
    unsigned offset;
    uint32_t value;
};

enum { REFUSE = 999 };
#define MODULE(offset, value)                                                                      \
    {                                                                                              \
        PDDR_MODULE, 8 + (offset), value                                                           \
    }
#define ERRORS(offset, value)                                                                      \
    {                                                                                              \
        PPCNT_STATISTICS, 8 + (offset), value                                                      \
    }
#define READ_WITH(...) read_with((const struct change[]){__VA_ARGS__, {0}})

static const struct change *changes;
static struct phy odd, even, down;
static struct chassis chassis;

static void bend(const struct register_read *read)
{
    for (const struct change *change = changes; change->selector; change++) {
        if (change->selector == read->selector && change->offset == REFUSE)
            exchange_set_status(read->exchange, 0x14);
        else if (change->selector == read->selector)
            put_word(read->bytes, change->offset, change->value);
    }
}

static void read_with(const struct change *list)
{
    static struct scripted_registers registers = {.bend = bend};
    changes = list;
    rig.wire->script = answer_registers;
    rig.wire->user = &registers;
    rig.scan.parts = FM_PART_PHY | FM_PART_CHASSIS;
    rig_discover();
    changes = NULL;
    rig_assert_whole();
    phy_of(rig_found_port("leaf2", 1), &odd);
    phy_of(rig_found_port("leaf2", 2), &even);
    phy_of(rig_found_port("leaf2", 6), &down);
    chassis_of(rig_found_port("leaf2", 0)->node, &chassis);
}

static void assert_lanes(const struct phy_lanes *lanes, const char *expected)
{
    struct fm_label text = {""};
    for (unsigned i = 0; i < lanes->count; i++)
        text = fm_label_format("%s%.1f ", text.text, lanes->values[i]);
    text = fm_label_format("%s[%.1f %.1f]", text.text, lanes->limits.low, lanes->limits.high);
    assert_string_equal(text.text, expected);
}

TEST(each_port_of_a_twin_module_has_its_own_lanes)
{
    READ_WITH({0});
    assert_lanes(&odd.module.rx_dbm, "0.0 0.0 0.0 0.0 [-10.0 7.0]");
    assert_lanes(&even.module.rx_dbm, "3.0 -3.0 3.0 -3.0 [-10.0 7.0]");
    assert_lanes(&even.module.bias_ma, "8.0 8.0 8.0 8.0 [nan nan]");
    assert_int_equal(even.module.module_lanes[0], 4);
    assert_string_equal(even.module.revision, "A2");
    assert_string_equal(even.module.date, "2023-04-17");
    assert_string_equal(even.fec, "RS(544,514)");
    assert_string_equal(down.fec, "");

    READ_WITH({PMLP, 0, 0x80000002}, {PMLP, 4, 0x05000000}, {PMLP, 8, 0x04010000});
    assert_lanes(&odd.module.rx_dbm, "-3.0 3.0 [-10.0 7.0]");
}

TEST(lanes_are_unknown_unless_the_map_or_the_form_is_sure_of_them)
{
    READ_WITH({PMLP, REFUSE, 0});
    assert_int_equal(even.module.rx_dbm.count, 0);
    READ_WITH({PMLP, REFUSE, 0}, MODULE(4, 0x20000000));
    assert_lanes(&even.module.rx_dbm, "0.0 0.0 0.0 0.0 [-10.0 7.0]");
    READ_WITH({PMLP, 8, 9 << 16});
    assert_int_equal(even.module.rx_dbm.count, 0);
}

TEST(firmware_that_gives_whole_dbm_is_understood)
{
    READ_WITH(MODULE(0x88, 0x0005fff6), MODULE(0x8c, 0x0004fff8), MODULE(0x50, 0x0001ffd8),
              MODULE(0x54, 0xfffd0000));
    assert_lanes(&odd.module.rx_dbm, "1.0 -40.0 -3.0 0.0 [-10.0 5.0]");
}

TEST(a_monitor_that_a_module_lacks_is_not_a_dark_lane)
{
    READ_WITH(MODULE(0x50, 0), MODULE(0x54, 0x03e80000));
    assert_lanes(&odd.module.rx_dbm, "-40.0 -40.0 0.0 -40.0 [-10.0 7.0]");
    READ_WITH(MODULE(0x9c, 0x0300));
    assert_int_equal(odd.module.rx_dbm.count + odd.module.tx_dbm.count, 0);
    assert_float_equal(odd.module.temperature_c, 47.5, 0);
    READ_WITH(MODULE(0x9c, 0), MODULE(0x50, 0), MODULE(0x54, 0), MODULE(0x58, 0), MODULE(0x5c, 0));
    assert_int_equal(odd.module.rx_dbm.count, 0);
    assert_int_equal(odd.module.tx_dbm.count, 4);
}

TEST(media_and_lengths_go_by_the_modules_standard)
{
    READ_WITH(MODULE(4, 0x300f0800));
    assert_int_equal(odd.module.medium, MEDIUM_PASSIVE_COPPER);
    assert_float_equal(odd.module.length_m, 1.5, 0);
    assert_true(isnan(odd.module.temperature_c) && !odd.module.rx_dbm.count);
    READ_WITH(MODULE(4, 0x10640000));
    assert_int_equal(odd.module.medium, MEDIUM_ACTIVE_OPTICAL);
    assert_float_equal(odd.module.length_m, 100, 0);
    READ_WITH(MODULE(4, 0x10030000), MODULE(0, 0xc0000000));
    assert_int_equal(odd.module.medium, MEDIUM_ACTIVE_COPPER);
    assert_int_equal(odd.module.rx_dbm.count, 0);
    READ_WITH(MODULE(4, 0x40000000));
    assert_int_equal(down.cage, CAGE_EMPTY);
    assert_string_equal(down.module.serial, "");
    READ_WITH(MODULE(0x14, 0x1b5b3241), MODULE(0x20, 0xffffffff));
    assert_string_equal(odd.module.vendor, "?[2AIA");
}

TEST(a_rate_that_the_firmware_lacks_is_unknown_and_not_zero)
{
    READ_WITH(ERRORS(0x64, 0), ERRORS(0x68, 0x0e03), ERRORS(0x14, 7));
    assert_true(isnan(odd.errors.effective_ber) && odd.errors.effective == FM_UNKNOWN);
    assert_string_equal(phy_ber_label(odd.errors.symbol_ber).text, "3e-14");
    assert_int_equal(odd.errors.symbol, 7);
    READ_WITH({MGIR, 4, 2 << 11}, ERRORS(0x14, 7));
    assert_true(isnan(odd.errors.symbol_ber) && odd.errors.symbol == FM_UNKNOWN);
    assert_int_equal(odd.errors.effective, 7);
}

TEST(a_fan_has_failed_only_on_evidence)
{
    READ_WITH({MFSM(2), 4, 0});
    assert_int_equal(chassis.fan_count, 2);
    assert_true(!chassis.fans[0].failed && chassis.fans[0].rpm == 5401 && chassis.fans[1].failed);
    READ_WITH({MFSM(1), 4, 0}, {MFSM(2), 4, 0});
    assert_true(!chassis.fans[1].failed && chassis.fans[1].rpm == FM_UNKNOWN);
    READ_WITH({FORE, 0, 1 << 17});
    assert_true(chassis.fans[0].failed && !chassis.fans[1].failed);
}

TEST(a_supply_has_failed_only_if_the_other_carries_the_load)
{
    READ_WITH({MSPS, 0, 0x50000020}, {MSPS, 8, 0x80000000});
    assert_int_equal(chassis.supplies[0].state, SUPPLY_NO_POWER);
    assert_int_equal(chassis.supplies[1].state, SUPPLY_OK);
    READ_WITH({MSPS, 0, 0x50000020});
    assert_int_equal(chassis.supplies[0].state, SUPPLY_UNKNOWN);
    READ_WITH({MSPS, 0, 0x50000020}, {MSPS, 8, 0}, {MSPS, 0x58, 0});
    assert_int_equal(chassis.supplies[0].state, SUPPLY_UNKNOWN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(each_port_of_a_twin_module_has_its_own_lanes),
        RIG_TEST(lanes_are_unknown_unless_the_map_or_the_form_is_sure_of_them),
        RIG_TEST(firmware_that_gives_whole_dbm_is_understood),
        RIG_TEST(a_monitor_that_a_module_lacks_is_not_a_dark_lane),
        RIG_TEST(media_and_lengths_go_by_the_modules_standard),
        RIG_TEST(a_rate_that_the_firmware_lacks_is_unknown_and_not_zero),
        RIG_TEST(a_fan_has_failed_only_on_evidence),
        RIG_TEST(a_supply_has_failed_only_if_the_other_carries_the_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
