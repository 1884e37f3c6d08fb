#include "base/memory.h"
#include "support/testing.h"

TEST(every_width_and_speed_is_decoded_from_its_bytes)
{
    static const struct {
        uint8_t byte22, byte60, byte31, byte35, byte62, byte56, fdr10;
        const char *expected;
    } cases[] = {
        {0x00, 0, 1, 0x10, 0x00, 0x00, 0, "1xSDR"},
        {0x00, 0, 2, 0x20, 0x00, 0x00, 0, "4xDDR"},
        {0x00, 0, 4, 0x40, 0x00, 0x00, 0, "8xQDR"},
        {0x40, 0, 8, 0x40, 0x00, 0x00, 1, "12xFDR10"},
        {0x40, 0, 16, 0x40, 0x10, 0x00, 1, "2xFDR"},
        {0x40, 0, 2, 0x40, 0x20, 0x00, 0, "4xEDR"},
        {0x40, 0, 2, 0x40, 0x40, 0x00, 0, "4xHDR"},
        {0x40, 0, 2, 0x40, 0x80, 0x00, 0, "4xNDR"},
        {0xc0, 8, 2, 0x40, 0x80, 0x20, 0, "4xXDR"},
        /* Fields that the capabilities do not vouch for. */
        {0x80, 8, 2, 0x40, 0x80, 0x20, 0, "4xQDR"},
        {0x40, 8, 2, 0x40, 0x80, 0x20, 0, "4xNDR"},
        {0xc0, 0, 2, 0x40, 0x80, 0x20, 0, "4xNDR"},
        /* Codes from the future. */
        {0xc0, 8, 2, 0x40, 0x80, 0x40, 0, "4x(ext2 speed 0x2)"},
        {0x40, 0, 32, 0x40, 0x30, 0x00, 0, "(width 0x20)(ext speed 0x3)"},
        {0x00, 0, 0, 0x80, 0x00, 0x00, 0, "?(speed 0x8)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint8_t capabilities[64] = {[22] = cases[i].byte22, [60] = cases[i].byte60};
        uint8_t info[64] = {[31] = cases[i].byte31,
                            [35] = cases[i].byte35,
                            [56] = cases[i].byte56,
                            [62] = cases[i].byte62};
        uint8_t mellanox[64] = {[15] = cases[i].fdr10};
        assert_string_equal(fm_rate_label(fm_rate_active(info, capabilities, mellanox)).text,
                            cases[i].expected);
    }
}

TEST(without_capabilities_the_speed_is_unknown)
{
    uint8_t info[64] = {[31] = 2, [35] = 0x40, [62] = 0x40};
    assert_string_equal(fm_rate_label(fm_rate_active(info, NULL, NULL)).text, "4x?");
}

TEST(supported_and_enabled_rates_are_sets)
{
    uint8_t info[64] = {[22] = 0xc0, [29] = 3, [30] = 0x13, [32] = 0x10, [35] = 5,
                        [56] = 0x08, [60] = 8, [62] = 0x0c, [63] = 30};
    uint8_t mellanox[64] = {[11] = 1};
    struct fm_rate_set supported = fm_rates_supported(info, info, mellanox);
    assert_int_equal(supported.widths, 1 << 1 | 1 << 2 | 1 << 4);
    assert_int_equal(supported.speeds,
                     1 << FM_SPEED_SDR | 1 << FM_SPEED_HDR | 1 << FM_SPEED_NDR | 1 << FM_SPEED_XDR);
    struct fm_rate_set enabled = fm_rates_enabled(info, info, mellanox);
    assert_int_equal(enabled.widths, 1 << 1 | 1 << 4);
    assert_int_equal(enabled.speeds, 1 << FM_SPEED_SDR | 1 << FM_SPEED_QDR | 1 << FM_SPEED_FDR10);
}

TEST(rates_are_parsed)
{
    static const char *const good[][2] = {
        {"4xHDR", "4xHDR"}, {"12X fdr10", "12xFDR10"}, {"2x", "2x?"}, {"xdr", "?XDR"}};
    static const char *const bad[] = {"", "3xHDR", "4", "4xHD", "x", "260xSDR", "4xHDR1", "-4x"};
    struct fm_rate rate;
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        assert_true(fm_rate_parse(good[i][0], &rate));
        assert_string_equal(fm_rate_label(rate).text, good[i][1]);
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(fm_rate_parse(bad[i], &rate));
}

TEST(an_xdr_lane_carries_200_gigabits)
{
    struct fm_rate rate = {.lanes = 4, .speed = FM_SPEED_XDR};
    assert_true(fm_rate_data_gbps(rate) == 800);
    assert_true(fm_rate_signal_gbps(rate) == 850);
    assert_true(fm_rate_data_gbps((struct fm_rate){.lanes = 4}) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_width_and_speed_is_decoded_from_its_bytes),
        cmocka_unit_test(without_capabilities_the_speed_is_unknown),
        cmocka_unit_test(supported_and_enabled_rates_are_sets),
        cmocka_unit_test(rates_are_parsed),
        cmocka_unit_test(an_xdr_lane_carries_200_gigabits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
