#include "support/testing.h"

#include <fabricmap/pma.h>
#include <string.h>

#define FIELD(byte, bits) ((enum fm_field)FM_FIELD(byte, 0, bits))

static struct fm_dump_field field;

static bool find(enum fm_attribute attribute, unsigned flags, const uint8_t *data, const char *name)
{
    field = FM_INIT(fm_dump_field, .name = NULL);
    for (size_t i = 0; fm_dump_field(&(struct fm_dump){attribute, flags, data}, i, &field); i++)
        if (strcmp(field.name, name) == 0)
            return true;
    return false;
}

TEST(xdr_fields_appear_only_on_ports_that_have_them)
{
    uint8_t info[FM_SMP_DATA_SIZE] = {0};
    fm_field_set(info, FM_PORT_INFO_WIDTH_ACTIVE, 2);
    assert_false(find(FM_ATTR_PORT_INFO, 0, info, "LinkSpeedExtActive2"));

    /* A switch's external port, which has no capability mask. */
    fm_field_set(info, FM_PORT_INFO_EXT2_SPEED_SUPPORTED, 1);
    fm_field_set(info, FM_PORT_INFO_EXT2_SPEED_ACTIVE, 1);
    fm_field_set(info, FM_PORT_INFO_EXT2_SPEED_ENABLED, 5);
    assert_true(find(FM_ATTR_PORT_INFO, 0, info, "LinkSpeedExtActive2"));
    assert_string_equal(field.text, "212.5 Gbps");
    assert_true(find(FM_ATTR_PORT_INFO, 0, info, "LinkSpeedExtEnabled2"));
    assert_string_equal(field.text, "undefined (5)");

    fm_field_set(info, FM_PORT_INFO_CAPABILITIES2, 0x1800);
    assert_true(find(FM_ATTR_PORT_INFO, 0, info, "CapabilityMask2"));
    assert_string_equal(
        field.text, "0x1800\n\t\t\t\tIsExtendedSpeeds2Supported\n\t\t\t\tIsLinkSpeedXDRSupported");
}

TEST(a_key_is_hidden_unless_asked_for)
{
    uint8_t info[FM_SMP_DATA_SIZE] = {0};
    fm_field_set(info, FM_PORT_INFO_M_KEY, 0x1234);
    assert_true(find(FM_ATTR_PORT_INFO, 0, info, "Mkey"));
    assert_true(field.unknown);
    assert_int_equal(field.value, 0);
    assert_true(find(FM_ATTR_PORT_INFO, FM_DUMP_KEYS, info, "Mkey"));
    assert_string_equal(field.text, "0x0000000000001234");
}

TEST(error_counters_of_64_bits)
{
    uint8_t data[FM_PMA_DATA_SIZE] = {0};
    fm_field_set(data, FIELD(72, 64), UINT64_C(1) << 40);
    assert_false(find(FM_ATTR_PORT_COUNTERS_EXTENDED, 0, data, "SymbolErrorCounter"));
    assert_true(find(FM_ATTR_PORT_COUNTERS_EXTENDED, FM_DUMP_ERRORS, data, "SymbolErrorCounter"));
    assert_true(field.counter);
    assert_string_equal(field.text, "1099511627776");
}

TEST(rs_fec_has_its_own_layout)
{
    uint8_t data[FM_PMA_DATA_SIZE] = {0};
    fm_field_set(data, FIELD(44, 32), 5);
    fm_field_set(data, FIELD(144, 32), 9);
    enum fm_attribute attribute = FM_ATTR_EXTENDED_SPEEDS_COUNTERS;
    assert_true(find(attribute, 0, data, "FECCorrectableBlockCtrLane0"));
    assert_int_equal(field.value, 5);
    assert_false(find(attribute, FM_DUMP_RS_FEC, data, "FECCorrectableBlockCtrLane0"));
    assert_true(find(attribute, FM_DUMP_RS_FEC, data, "PortFECUncorrectableBlockCtr"));
    assert_int_equal(field.value, 9);
}

TEST(sums_stop_at_all_ones)
{
    struct fm_pma pma =
        FM_INIT(fm_pma, .attribute = FM_ATTR_PORT_COUNTERS_EXTENDED, .dump_flags = FM_DUMP_ERRORS);
    uint8_t data[FM_PMA_DATA_SIZE] = {0};
    uint8_t sum[FM_PMA_DATA_SIZE] = {0};
    fm_field_set(data, FIELD(8, 64), UINT64_MAX - 1);
    fm_field_set(data, FIELD(72, 64), 21);
    fm_pma_add(&pma, sum, data);
    fm_pma_add(&pma, sum, data);
    assert_int_equal(fm_field_get(sum, FIELD(8, 64)), UINT64_MAX);
    assert_int_equal(fm_field_get(sum, FIELD(72, 64)), 42);
}

TEST(an_attribute_without_names_has_no_fields)
{
    uint8_t data[FM_SMP_DATA_SIZE] = {0};
    field = FM_INIT(fm_dump_field, .name = NULL);
    assert_false(fm_dump_field(&(struct fm_dump){FM_ATTR_PKEY_TABLE, 0, data}, 0, &field));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(xdr_fields_appear_only_on_ports_that_have_them),
        cmocka_unit_test(a_key_is_hidden_unless_asked_for),
        cmocka_unit_test(error_counters_of_64_bits),
        cmocka_unit_test(rs_fec_has_its_own_layout),
        cmocka_unit_test(sums_stop_at_all_ones),
        cmocka_unit_test(an_attribute_without_names_has_no_fields),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
