/* Topology text that is whole, however it was kept. */
#include "support/fabrics.h"

#include <stdlib.h>
#include <string.h>

#define SWITCH_RECORD                                                                              \
    "vendid=0x2c9\ndevid=0xd2f0\nsysimgguid=0xa0\nswitchguid=0xa1(a2)\n"                           \
    "Switch\t41 \"S-00000000000000a1\"\t\t# \"leaf\" enhanced port 0 lid 13 lmc 0\n"               \
    "[3]\t\"H-00000000000000b0\"[2](b2) \t\t# \"host mlx5_0\" lid 8 4xFDR10\n\n"
#define ADAPTER_RECORD                                                                             \
    "vendid=0x2c9\ndevid=0x101b\ncaguid=0xb0\n"                                                    \
    "Ca\t2 \"H-00000000000000b0\"\t\t# \"host mlx5_0\"\n"                                          \
    "[2](b2) \t\"S-00000000000000a1\"[3]\t\t# lid 8 lmc 2 \"leaf\" lid 13 4xFDR10\n"

static const char dump[] =
    "# Initiated from node 00000000000000b0 port 00000000000000b2\n\n" SWITCH_RECORD ADAPTER_RECORD;

static void assert_rate(const struct fm_port *port, const char *rate)
{
    assert_string_equal(fm_rate_label(fm_link_rate(port)).text, rate);
}

/* Frees the fabric. */
static void assert_is_the_dump(struct fm_fabric *fabric)
{
    assert_non_null(fabric);
    assert_int_equal(fm_fabric_node_count(fabric), 2);
    const struct fm_port *host = port_named(fabric, "host mlx5_0", 2);
    assert_ptr_equal(host->peer, port_named(fabric, "leaf", 3));
    assert_int_equal(host->lid, 8);
    assert_int_equal(host->guid, 0xb2);
    assert_int_equal(host->peer->lid, 13);
    assert_int_equal(host->peer->node->guid, 0xa1);
    assert_rate(host, "4xFDR10");
    fm_fabric_free(fabric);
}

/* The dump with each `from` replaced. */
static struct fm_fabric *read_edited(const char *from, const char *to)
{
    struct capture capture;
    FILE *stream = capture_start(&capture);
    const char *at = dump;
    assert_non_null(strstr(at, from));
    for (const char *found; (found = strstr(at, from)); at = found + strlen(from))
        fprintf(stream, "%.*s%s", (int)(found - at), at, to);
    fputs(at, stream);
    struct fm_fabric *fabric = fabric_from_text(capture_end(&capture));
    free(capture.text);
    return fabric;
}

TEST(every_field_of_a_dump_is_read)
{
    struct fm_fabric *fabric = fabric_from_text(dump);
    const struct fm_node *leaf = fm_fabric_node(fabric, 0);
    const struct fm_node *host = fm_fabric_node(fabric, 1);
    assert_int_equal(leaf->type, FM_NODE_SWITCH);
    assert_int_equal(leaf->port_count, 41);
    assert_int_equal(leaf->vendor_id, 0x2c9);
    assert_int_equal(leaf->device_id, 0xd2f0);
    assert_int_equal(leaf->system_guid, 0xa0);
    assert_int_equal(leaf->enhanced_port0, 1);
    assert_string_equal(leaf->file_id, "S-00000000000000a1");
    assert_int_equal(fm_node_port(leaf, 41)->guid, 0xa2);
    assert_int_equal(host->system_guid, 0);
    assert_int_equal(fm_node_port(host, 2)->lmc, 2);
    assert_int_equal(fm_node_port(host, 2)->state, FM_PORT_UNKNOWN);
    assert_int_equal(fm_node_port(host, 1)->lid, FM_UNKNOWN);
    assert_ptr_equal(fm_fabric_origin(fabric), fm_node_port(host, 2));
    assert_int_equal(fm_fabric_parts(fabric), 0);
    assert_is_the_dump(fabric);
}

TEST(what_terminals_and_options_add_changes_nothing)
{
    static const char *const edits[][2] = {
        {"\n", "\r\n"},
        {"\n", "\r\r\n"},
        {"\n", "\r"},
        {"\n", "  \n\n    "},
        {"\t", ""},
        {"\t", "\xc2\xa0"},
        {"# Init", "\xef\xbb\xbf# Init"},
        {"# Init", "Switch 2 restarts at noon\ndo not log in\ninclude your ticket number\n"
                   "[12:03:44] [root@a ~]# ibnetdiscover &\n[1] 4711\n[1]+ Done\n# Init"},
        {"# Init", "\033]0;root@a\007\033[?2004hDR path slid 0; dlid 0; 0,1 -> new Switch "
                   "{00000000000000a1} portnum 0 lid 0-0 \"\"\n# Init"},
        {"Switch", "\033[01;31m\033[KSwitch\033[m\033(B"},
        {"\n[", "\n--More--(12%)["},
        {"\n[", "\n\033[7m--More--\033[27m\b\b\b\b\b\b\b\b        \b\b\b\b\b\b\b\b["},
        {"\n[", "\nlines 1-23 ["},
        {"\n[", "\n:\033[K["},
        {"FDR10", "FDR10 s=4 w=2 v=4"},
        {"[3]", "[3][ext 7]"},
        {"vendid", "Chassis 1 (guid 0xa0)\nHostname: x\n# Line Nodes\nNon-Chassis Nodes\nvendid"},
        {"(a2)\n", "(a2)\t# ISR9288 Line 1 Chip 2\n"},
        {"guid=", "guids="},
        {"(b2) \t\"S", " \"S"},
        {"switchguid=0xa1(a2)\n", ""},
        {"# \"leaf\" enhanced", "# leaf"},
    };
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++)
        assert_is_the_dump(read_edited(edits[i][0], edits[i][1]));
}

TEST(utf16_is_read)
{
    uint8_t bytes[2 * sizeof dump] = {0xff, 0xfe};
    for (size_t i = 0; dump[i]; i++)
        bytes[2 + 2 * i] = dump[i];
    assert_is_the_dump(fm_fabric_read(file_with_bytes(bytes, sizeof bytes).text, NULL));
}

TEST(a_description_may_hold_anything)
{
    static const char odd[] = "a \"b\" lid 9 # w=1 1xSDR [2] ";
    struct fm_fabric *fabric = read_edited("leaf", odd);
    const struct fm_node *node = fm_fabric_node(fabric, 0);
    assert_string_equal(node->description, odd);
    assert_int_equal(fm_node_port(node, 0)->lid, 13);
    assert_rate(fm_node_port(node, 3)->peer, "4xFDR10");
    fm_fabric_free(fabric);
}

TEST(a_speed_without_a_name_is_unknown)
{
    struct fm_fabric *fabric = read_edited("FDR10", "??? s=1 w=2 v=4");
    assert_rate(port_named(fabric, "leaf", 3), "4x?");
    fm_fabric_free(fabric);
}

TEST(ibsim_syntax_leaves_the_rest_unknown)
{
    struct fm_fabric *fabric = fabric_from_text("Switch 8 \"s\" # the core\n"
                                                "[1] \"h\"[1]\n"
                                                "[2] \"r\" [2] w=12 s=7\n"
                                                "[3] \"s\"[4] w=1 s=4 e=2\n"
                                                "[4] \"s\"[3] # 4xHDR\n"
                                                "Hca 2 \"h\"\n[1] \"s\"[1]\n"
                                                "Rt 2 \"r\"\n[2] \"s\"[2]");
    const struct fm_port *port = port_named(fabric, "s", 1);
    assert_null(port->node->description);
    assert_int_equal(port->node->guid, 0);
    assert_int_equal(port->node->vendor_id, FM_UNKNOWN);
    assert_int_equal(port->lid, FM_UNKNOWN);
    assert_int_equal(fm_link_rate(port).lanes, 0);
    assert_null(fm_fabric_origin(fabric));
    assert_int_equal(port_named(fabric, "r", 2)->node->type, FM_NODE_ROUTER);
    assert_rate(port_named(fabric, "r", 2), "12xQDR");
    assert_rate(port_named(fabric, "s", 4), "1xEDR");
    fm_fabric_free(fabric);
}

TEST(nodes_with_one_guid_are_told_apart_by_their_links)
{
    struct fm_fabric *fabric = fabric_from_text(
        "Switch 2 \"s\"\n[1] \"H-00000000000000b0\"[1]\n[2] \"H-00000000000000b0\"[1]\n"
        "Ca 1 \"H-00000000000000b0\" # \"second\"\n[1] \"s\"[2]\n"
        "Ca 1 \"H-00000000000000b0\" # \"first\"\n[1] \"s\"[1]\n");
    assert_string_equal(port_named(fabric, "s", 1)->peer->node->name, "first");
    assert_string_equal(port_named(fabric, "s", 2)->peer->node->name, "second");
    assert_int_equal(port_named(fabric, "first", 1)->node->guid, 0xb0);
    assert_int_equal(port_named(fabric, "second", 1)->node->guid, 0xb0);
    fm_fabric_free(fabric);
}

TEST(a_port_list_joins_the_ports_of_one_adapter)
{
    struct fm_fabric *fabric = fabric_from_text(
        "CA 5 2 0x00000000000000b2 4x QDR - SW 9 2 0x00000000000000a0 ( 'it's' - 'sw # 1' )\n"
        "CA 4 1 0x00000000000000b1 1x DDR - SW 9 1 0x00000000000000a0 ( 'it's' - 'sw # 1' )\n"
        "SW 9 3 0x00000000000000a0 4x ???                                    'sw # 1'\n"
        "SW 9 2 0x00000000000000a0 4x QDR - CA 5 2 0x00000000000000b2 ( 'sw # 1' - 'it's' )\n"
        "SW 9 1 0x00000000000000a0 1x DDR - CA 4 1 0x00000000000000b1 ( 'sw # 1' - 'it's' )\n");
    assert_int_equal(fm_fabric_node_count(fabric), 2);
    const struct fm_port *port = port_named(fabric, "it's", 1);
    assert_int_equal(port->node->guid, 0);
    assert_int_equal(port->guid, 0xb1);
    assert_int_equal(port->lid, 4);
    assert_rate(port, "1xDDR");
    assert_int_equal(port->peer->node->guid, 0xa0);
    assert_int_equal(port_named(fabric, "sw # 1", 3)->rate.lanes, 0);
    fm_fabric_free(fabric);
}

#define FAILED(query) "query_smp.c:186; umad (DR path slid 0; dlid 0; " query ") bad status 110\n"

TEST(failures_in_a_log_become_gaps)
{
    struct fm_fabric *fabric = read_edited(
        "# Init", FAILED("0,2,7 Attr 0x11:0") FAILED("0,2 Attr 0x15:9") FAILED("0,2,3 Attr 0x11:0")
                      FAILED("0,2 Attr 0xff90:5") FAILED("0,2,99 Attr 0x11:0") "# Init");
    assert_int_equal(fm_fabric_gap_count(fabric), 2);
    assert_string_equal(fm_gap_label(fm_fabric_gap(fabric, 0)).text,
                        "the node beyond leaf port 7: no answer");
    assert_string_equal(fm_gap_label(fm_fabric_gap(fabric, 1)).text,
                        "PortInfo of leaf port 9: no answer");
    assert_is_the_dump(fabric);
}

TEST(a_dump_cut_anywhere_is_refused)
{
    size_t whole = strlen(dump) - strlen("\n");
    for (size_t length = 0; length < whole; length++) {
        struct fm_error error;
        if (fm_fabric_read(file_with_bytes(dump, length).text, &error))
            fail_msg("read after a cut at byte %zu", length);
        assert_int_equal(error.kind, FM_ERROR_INPUT);
        if (length >= strlen("vendid=") + (size_t)(strstr(dump, "vendid=") - dump))
            assert_contains(error.message, "cut off");
    }
    assert_is_the_dump(fm_fabric_read(file_with_bytes(dump, whole).text, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_of_a_dump_is_read),
        cmocka_unit_test(what_terminals_and_options_add_changes_nothing),
        cmocka_unit_test(utf16_is_read),
        cmocka_unit_test(a_description_may_hold_anything),
        cmocka_unit_test(a_speed_without_a_name_is_unknown),
        cmocka_unit_test(ibsim_syntax_leaves_the_rest_unknown),
        cmocka_unit_test(nodes_with_one_guid_are_told_apart_by_their_links),
        cmocka_unit_test(a_port_list_joins_the_ports_of_one_adapter),
        cmocka_unit_test(failures_in_a_log_become_gaps),
        cmocka_unit_test(a_dump_cut_anywhere_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
