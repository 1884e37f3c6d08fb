#include "support/fabrics.h"

static struct fm_name_map *map_from(const char *text)
{
    struct fm_error error;
    struct fm_name_map *map = fm_name_map_read(file_with(text).text, &error);
    if (!map)
        fail_msg("%s", error.message);
    return map;
}

static void assert_refused(const char *text, unsigned line, const char *cause)
{
    struct fm_error error;
    assert_null(fm_name_map_read(file_with(text).text, &error));
    assert_int_equal(error.line, line);
    assert_contains(error.message, cause);
}

TEST(names_are_read_as_people_write_them)
{
    struct fm_name_map *map = map_from("\xef\xbb\xbf# rack 4\r\n\r\n"
                                       "0xA1 \"leaf #1\" # top\r\n"
                                       "  0xa2\tbare name # comment\r\n"
                                       "0000000000000103 \"no prefix\"\r\n"
                                       "0xa1 \"second\"\r\n"
                                       "0xa4\"\033[2J\"");
    assert_string_equal(fm_name_map_find(map, 0xa1), "leaf #1");
    assert_string_equal(fm_name_map_find(map, 0xa2), "bare name");
    assert_string_equal(fm_name_map_find(map, 0x103), "no prefix");
    assert_string_equal(fm_name_map_find(map, 0xa4), "?[2J");
    assert_null(fm_name_map_find(map, 0xa5));
    fm_name_map_free(map);
}

TEST(a_bad_line_is_named)
{
    assert_refused("0x1 \"a\"\nleaf 0x2\n", 2, "'leaf' is not a GUID");
    assert_refused("0x1,leaf\n", 1, "not a GUID");
    assert_refused("0x1 \"leaf\n", 1, "closing quote");
    assert_refused("\n0x1 # leaf\n", 2, "no name");
}

TEST(a_map_renames_nodes_and_keeps_their_descriptions)
{
    struct fm_fabric *fabric = fabric_from_text("caguid=0xa1\nCa 1 \"a\" # \"old\"\nCa 1 \"b\"\n");
    struct fm_name_map *map = map_from("0xa1 \"new\"\n0x0 \"no GUID\"\n");
    assert_true(fm_name_map_apply(map, fabric, NULL));
    fm_name_map_free(map);
    assert_string_equal(fm_fabric_node(fabric, 0)->name, "new");
    assert_string_equal(fm_fabric_node(fabric, 0)->description, "old");
    assert_string_equal(fm_fabric_node(fabric, 1)->name, "b");
    fm_fabric_free(fabric);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_read_as_people_write_them),
        cmocka_unit_test(a_bad_line_is_named),
        cmocka_unit_test(a_map_renames_nodes_and_keeps_their_descriptions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
