#include "support/fabrics.h"

#include <fabricmap/html.h>
#include <stdlib.h>
#include <string.h>

static const char topology[] = "switchguid=0x10\n"
                               "Switch 4 \"leaf\"\n"
                               "[1] \"host\"[1]\n"
                               "\n"
                               "caguid=0x20\n"
                               "Ca 1 \"host\"\n"
                               "[1] \"leaf\"[1]\n";

/* Frees the findings. */
static char *page_of(struct fm_findings *findings, const struct fm_fabric *fabric)
{
    struct capture page;
    assert_true(fm_findings_finish(findings, NULL));
    assert_true(fm_report_html(findings, fabric, "test", capture_start(&page), NULL));
    fm_findings_free(findings);
    return capture_end(&page);
}

TEST(no_text_can_end_the_data_element)
{
    struct fm_findings *findings = fm_findings_new(NULL);
    fm_findings_add(findings, "code", FM_SEVERITY_ERROR, "</script><!--<script>");
    char *page = page_of(findings, NULL);
    assert_contains(page, "\"\\u003c/script>\\u003c!--\\u003cscript>\"");
    assert_null(strstr(page, "<!--"));
    free(page);
}

TEST(a_place_from_another_fabric_is_found_by_its_guid)
{
    struct fm_fabric *old = fabric_from_text("caguid=0x20\nCa 1 \"host\"\n[1] \"lost\"[1]\n\n"
                                             "caguid=0x30\nCa 1 \"lost\"\n[1] \"host\"[1]\n");
    struct fm_fabric *fabric = fabric_from_text(topology);
    struct fm_findings *findings = fm_findings_new(NULL);
    fm_findings_add(findings, "code", FM_SEVERITY_ERROR, "message");
    fm_findings_at_link(findings, port_named(old, "host", 1));
    fm_findings_at(findings, "planned", 0, 0, 1);
    fm_findings_at_node(findings, fm_fabric_node(fabric, 0));
    char *page = page_of(findings, fabric);
    assert_contains(page, "\"places\": [\n    [[1, 1, false], [\"lost\", 1, false], [\"planned\", "
                          "1, false], [0, null, false]]\n");
    free(page);
    fm_fabric_free(fabric);
    fm_fabric_free(old);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_text_can_end_the_data_element),
        cmocka_unit_test(a_place_from_another_fabric_is_found_by_its_guid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
