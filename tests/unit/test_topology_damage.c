/* Topology text that must be refused, with its line and the cause. */
#include "support/testing.h"

#define PAIR "Switch 2 \"s\"\n[1] \"h\"[1]\nHca 1 \"h\"\n[1] \"s\"[1]\n"
#define TWIN_PAIR                                                                                  \
    "Ca 1 \"H-00000000000000a0\"\n[1] \"H-00000000000000b0\"[1]\n"                                 \
    "Ca 1 \"H-00000000000000b0\"\n[1] \"H-00000000000000a0\"[1]\n"
#define ROW "CA 1 1 0x00000000000000b1 4x QDR - CA 2 1 0x00000000000000c1 ( 'b' - 'c' )\n"

static void assert_refused(const char *text, unsigned line, const char *cause)
{
    struct fm_error error;
    if (fm_fabric_read(file_with(text).text, &error))
        fail_msg("read: %s", text);
    assert_int_equal(error.kind, FM_ERROR_INPUT);
    assert_contains(error.message, cause);
    assert_int_equal(error.line, line);
}

TEST(a_file_needs_nodes)
{
    assert_refused("", 0, "empty");
    assert_refused("# nothing\nibnetdiscover: command not found\n", 0, "no nodes");
    assert_refused("Switch\t : 0x00000000000000a0 ports 8 devid 0x0 vendid 0x0 \"s\"\n", 0,
                   "a list of nodes");
}

TEST(ibsim_commands_are_not_obeyed)
{
    assert_refused(PAIR "include \"/dev/null\"\n", 5, "never obeyed");
    assert_refused("include more.topo\n" PAIR, 1, "never obeyed");
    assert_refused(PAIR "do Unlink \"s\"[1]\n", 5, "never obeyed");
    assert_refused(PAIR "do Wait 100\n", 5, "never obeyed");
}

TEST(a_missing_part_is_named)
{
    assert_refused("Switch 2 \"s\"\n[1] \"h\"[1]\n", 2, "\"h\", which it never describes");
    assert_refused("[1] \"h\"[1]\n" PAIR, 1, "lost its start");
    assert_refused(PAIR "vendid=0x2c9\n[2] \"s\"[2]\n", 6, "belongs to no node");
    assert_refused(PAIR "vendid=0x2c9\n", 5, "cut off");
    assert_refused(ROW, 1, "cut off");
    assert_refused(ROW "CA 2 1 0x00000000000000c1 4x QDR - CA 1 1 0x00000000000000b1 ( 'c' - 'b'",
                   2, "cut off");
}

TEST(a_contradiction_is_named)
{
    assert_refused("Hca 1 \"h\"\nSwitch 2 \"s\"\n[1] \"h\"[1]\n", 3, "lists no such link");
    assert_refused("Hca 1 \"h\"\nSwitch 2 \"s\"\n[1] \"h\"[2]\n", 3, "last port is 1");
    assert_refused("Switch 2 \"s\"\n[3] \"s\"[1]\n", 2, "no port 3");
    assert_refused("Switch 2 \"s\"\n[1] \"s\"[1]\n", 2, "the same port");
    assert_refused("Switch 2 \"s\"\n[1] \"s\"[2]\n[1] \"h\"[1]\n", 3, "line 2 already lists");
    assert_refused(PAIR "Hca 1 \"i\"\n[1] \"s\"[1]\n", 6, "line 2 links to another port");
    assert_refused(PAIR "Hca 1 \"h\"\n", 5, "its own ID");
}

TEST(two_dumps_of_one_fabric_are_not_merged)
{
    assert_refused(TWIN_PAIR TWIN_PAIR, 6, "two dumps");
    assert_refused(ROW ROW, 2, "two dumps");
    assert_refused(PAIR ROW, 5, "keep only one");
}

TEST(numbers_and_quotes_are_checked)
{
    static const char *const lines[] = {
        "Switch 0 \"t\"",
        "Switch 255 \"t\"",
        "Switch \"t\"",
        "Switch 8 t",
        "Switch 8 \"t",
        "Switch 8 \"t\" # \"wrapped na",
        "Switch 8 \"t\" # \"t\" base port 0 lid 70000 lmc 0",
        "Switch 8 \"t\" # \"t\" base port 0 lid 7 lmc 8",
        "devid=0x10000",
        "caguid=0x10000000000000000",
        "caguid=0x12g4",
        "[0] \"s\"[2]",
        "[257] \"s\"[2]",
        "[2] \"s\"",
        "[2] s[1]",
        "[2] \"s\"[1] w=fast",
        "[2] \"s\"[1] w=0",
        "SW 70000 1 0x00000000000000a0 4x QDR 's'",
    };
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++)
        assert_refused(fm_label_format("Switch 2 \"s\"\n%s\n", lines[i]).text, 2, "damaged");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_needs_nodes),
        cmocka_unit_test(ibsim_commands_are_not_obeyed),
        cmocka_unit_test(a_missing_part_is_named),
        cmocka_unit_test(a_contradiction_is_named),
        cmocka_unit_test(two_dumps_of_one_fabric_are_not_merged),
        cmocka_unit_test(numbers_and_quotes_are_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
