/* Numbers, names, settings, and the writers that keep text as text. */
#include "base/memory.h"
#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

static struct fm_error error;

TEST(a_number_is_the_whole_text)
{
    static const char *const bad[] = {
        "", "12x", "-1", "+1", " 1", "1 ", "0x", "70000", "0", "1e3", "18446744073709551617"};
    uint64_t value;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(fm_number_parse(bad[i], 10, 1, 49151, &value));
    assert_true(fm_number_parse("010", 10, 1, 99, &value) && value == 10);
    assert_true(fm_number_parse("010", 0, 1, 99, &value) && value == 8);
    assert_true(fm_number_parse("0X1f", 10, 1, 99, &value) && value == 31);
}

TEST(cleaning_keeps_letters_and_drops_controls)
{
    char text[] = "n\xc3\xb8"
                  "de\033[1m\x7f\xc2\x9b\xe2\x80\xae\xe2\x80\xac\xc3";
    assert_string_equal(fm_text_clean(text), "n\xc3\xb8"
                                             "de?[1m??????????");
}

TEST(names_sort_as_people_sort_them)
{
    static const char *const sorted[] = {
        "",      "a", "leaf", "Leaf02", "leaf2", "leaf2 x", "leaf10", "leaf99999999999999999999999",
        "spine1"};
    for (size_t a = 0; a < COUNT_OF(sorted); a++)
        for (size_t b = 0; b < COUNT_OF(sorted); b++)
            assert_int_equal(COMPARE(fm_name_compare(sorted[a], sorted[b]), 0), COMPARE(a, b));
}

TEST(the_configuration_sets_what_it_names)
{
    struct fm_options options = FM_INIT(fm_options, .smp_window = 3);
    const char *text =
        "\xef\xbb\xbf# site\r\nCA = mlx5_1\r\nport=2\ntimeout=50 # ms\nMLX_EPI=False\n"
        "m_key=0x12\nsa_key=3\nnd_format=\"%h %d\"\nlater=1";
    assert_true(fm_options_load(&options, file_with(text).text, &error));
    assert_string_equal(options.device, "mlx5_1");
    assert_true(options.port == 2 && options.timeout_ms == 50 && options.smp_window == 3);
    assert_true(options.m_key == 0x12 && options.sa_key == 3);
    assert_true(options.skip_fdr10);

    assert_false(fm_options_load(&options, file_with("Port=1\nm_key=0xsecret\n").text, &error));
    assert_int_equal(error.line, 2);
    assert_null(strstr(error.message, "secret"));
    assert_int_equal(options.port, 2);
}

TEST(thresholds_name_their_mistakes)
{
    struct fm_thresholds limits = {0};
    assert_true(
        fm_thresholds_load(&limits, file_with("#PortXmitWait=1\nvl15dropped=7\n").text, &error));
    assert_true(limits.given[FM_COUNTER_VL15_DROPPED] && !limits.given[FM_COUNTER_TRANSMIT_WAIT]);
    assert_int_equal(limits.limit[FM_COUNTER_VL15_DROPPED], 7);
    assert_false(fm_thresholds_load(&limits, file_with("\nSymbolErrors=1\n").text, &error));
    assert_contains(error.message, ":2: no counter is called 'SymbolErrors'");
}

TEST(json_follows_the_conventions)
{
    struct capture capture;
    struct fm_json *json = fm_json_open(capture_start(&capture), &error);
    fm_json_array(json, "list");
    fm_json_object(json, NULL);
    fm_json_text(json, "text", "\"a\\\xff\n");
    fm_json_integer(json, "unread", FM_UNKNOWN);
    fm_json_counter(json, "count", UINT64_MAX);
    fm_json_guid(json, "guid", 0x2c9);
    assert_true(fm_json_close(json, &error));
    assert_string_equal(capture_end(&capture),
                        "{\n  \"schema\": 1,\n  \"list\": [\n    {\"text\": \"\\\"a\\\\??\", "
                        "\"unread\": null, \"count\": \"18446744073709551615\", "
                        "\"guid\": \"0x00000000000002c9\"}\n  ]\n}\n");
    free(capture.text);
}

TEST(json_holds_long_text_that_is_all_escapes)
{
    enum { LENGTH = 100000 };
    static char quotes[LENGTH + 1];
    memset(quotes, '"', LENGTH);
    struct capture capture;
    struct fm_json *json = fm_json_open(capture_start(&capture), &error);
    fm_json_text(json, "text", quotes);
    assert_true(fm_json_close(json, &error));
    assert_int_equal(strlen(capture_end(&capture)),
                     strlen("{\n  \"schema\": 1,\n  \"text\": \"\"\n}\n") + 2 * strlen(quotes));
    free(capture.text);
}

TEST(tables_align_and_hold_no_formulas)
{
    struct fm_table *table = fm_table_new((const char *[]){"A", "B", NULL}, &error);
    static const char *const cells[] = {"\xc3\xa9t\xc3\xa9", "", "=1+1", "a,\"b\""};
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        fm_table_add(table, "%s", cells[i]);
    struct capture capture;
    assert_true(fm_table_write_text(table, capture_start(&capture), &error));
    assert_true(fm_table_write_csv(table, capture.stream, &error));
    assert_string_equal(capture_end(&capture), "A     B\n\xc3\xa9t\xc3\xa9   -\n=1+1  a,\"b\"\n"
                                               "A,B\n\xc3\xa9t\xc3\xa9,\n'=1+1,\"a,\"\"b\"\"\"\n");
    free(capture.text);
    fm_table_free(table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_number_is_the_whole_text),
        cmocka_unit_test(cleaning_keeps_letters_and_drops_controls),
        cmocka_unit_test(names_sort_as_people_sort_them),
        cmocka_unit_test(the_configuration_sets_what_it_names),
        cmocka_unit_test(thresholds_name_their_mistakes),
        cmocka_unit_test(json_follows_the_conventions),
        cmocka_unit_test(json_holds_long_text_that_is_all_escapes),
        cmocka_unit_test(tables_align_and_hold_no_formulas),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
