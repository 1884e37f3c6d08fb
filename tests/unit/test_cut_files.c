/* Whatever byte a saved fabric is cut at, it is refused or has lost nothing. */
#include "support/fabrics.h"

#include <stdlib.h>
#include <string.h>

#define HOST "CA Ports:01 SystemGUID:a0 NodeGUID:a0 PortGUID:a1 "
#define LEAF "SW Ports:28 SystemGUID:b0 NodeGUID:b0 PortGUID:b0 "

static char *links_of(struct fm_fabric *fabric)
{
    struct capture capture;
    assert_true(fm_report_links(fabric, NULL, NULL, FM_FORMAT_CSV, capture_start(&capture), NULL));
    fm_fabric_free(fabric);
    return capture_end(&capture);
}

static void assert_no_cut_misleads(const char *text)
{
    char *whole = links_of(fabric_from_text(text));
    for (size_t length = 0; length < strlen(text); length++) {
        struct fm_error error;
        struct fm_fabric *fabric = fm_fabric_read(file_with_bytes(text, length).text, &error);
        if (!fabric) {
            assert_int_equal(error.kind, FM_ERROR_INPUT);
            continue;
        }
        char *links = links_of(fabric);
        if (strcmp(links, whole) != 0)
            fail_msg("a cut at byte %zu gives:\n%s", length, links);
        free(links);
    }
    free(whole);
}

/* In the order of iblinkinfo, which lists each node before the one that led to it. */
TEST(iblinkinfo)
{
    assert_no_cut_misleads(
        "CA: n2 mlx5_0:\n"
        "0xc1 3 1[  ] ==( 4X 53.125 Gbps Active/ LinkUp)==> 1 2[  ] \"leaf\" ( )\n"
        "Switch: 0xb0 leaf:\n"
        "1 1[  ] ==( 4X 53.125 Gbps Active/ LinkUp)==> 2 1[  ] \"n1 mlx5_0\" ( )\n"
        "1 2[  ] ==( 4X 53.125 Gbps Active/ LinkUp)==> 3 1[  ] \"n2 mlx5_0\" ( )\n"
        "CA: n1 mlx5_0:\n"
        "0xa1 2 1[  ] ==( 4X 53.125 Gbps Active/ LinkUp)==> 1 1[  ] \"leaf\" ( )\n");
}

TEST(opensm_lst)
{
    assert_no_cut_misleads("{ " HOST "VenID:0002C9 DevID:1021 Rev:00 {n1} LID:0002 PN:01 } "
                           "{ " LEAF "VenID:000002C9 DevID:D2F20000 Rev:00 {leaf} LID:0001 PN:0A } "
                           "PHY=4x LOG=ACT SPD=100\n"
                           "{ " LEAF "VenID:0002C9 DevID:D2F2 Rev:00 {leaf} LID:0001 PN:0A } "
                           "{ " HOST "VenID:000002C9 DevID:10210000 Rev:00 {n1} LID:0002 PN:01 } "
                           "PHY=4x LOG=ACT SPD=100\n");
}

TEST(db_csv)
{
    assert_no_cut_misleads("START_NODES\nNodeDesc,NumPorts,NodeType,NodeGUID\n"
                           "n1,1,1,0xa0\nleaf,40,2,0xb0\nEND_NODES\n"
                           "START_PORTS\nNodeGuid,PortNum,LinkWidthActv,LinkSpeedActv\n"
                           "0xa0,1,2,2048\nEND_PORTS\n"
                           "START_LINKS\nNodeGuid1,PortNum1,NodeGuid2,PortNum2\n"
                           "0xa0,1,0xb0,12\nEND_LINKS\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(iblinkinfo),
        cmocka_unit_test(opensm_lst),
        cmocka_unit_test(db_csv),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
