/* Plans, alone and against a fabric. */
#include "fuzz/fuzzing.h"

static const struct fm_fabric *small_fabric(void)
{
    static const char text[] =
        "Switch 8 \"leaf1\"\n[1] \"node1 mlx5_0\"[1]\n[2] \"node2 mlx5_0\"[1]\n"
        "[3] \"MT4123 ConnectX6 Mellanox Technologies\"[1]\n[8] \"spine1\"[1]\n"
        "[4] \"node1 mlx5_1\"[1]\n[5] \"node2 mlx5_1\"[1]\n[6] \"SwitchX -  Mellanox "
        "Technologies\"[1]\n\n"
        "Switch 8 \"SwitchX -  Mellanox Technologies\"\n[1] \"leaf1\"[6]\n\n"
        "Hca 1 \"node1 mlx5_1\"\n[1] \"leaf1\"[4]\n\n"
        "Hca 1 \"node2 mlx5_1\"\n[1] \"leaf1\"[5]\n\n"
        "Switch 8 \"spine1\"\n[1] \"leaf1\"[8]\n\n"
        "Hca 1 \"node1 mlx5_0\"\n[1] \"leaf1\"[1]\n\n"
        "Hca 1 \"node2 mlx5_0\"\n[1] \"leaf1\"[2]\n\n"
        "Hca 1 \"MT4123 ConnectX6 Mellanox Technologies\"\n[1] \"leaf1\"[3]\n";
    static struct fm_fabric *fabric;
    if (!fabric)
        fabric = fm_fabric_read(fuzz_file(text, sizeof text - 1), NULL);
    REQUIRE(fabric);
    return fabric;
}

static void check_against(const struct fm_plan *plan, const struct fm_fabric *fabric)
{
    struct fm_error error;
    struct fm_findings *findings = fm_findings_new(NULL);
    struct fm_cabling *cabling = fm_cabling_check(plan, fabric, NULL, findings, &error);
    if (cabling)
        REQUIRE(fm_report_cabling_csv(cabling, fuzz_sink(), NULL));
    else
        require_clear_refusal(&error);
    fm_cabling_free(cabling);
    fm_findings_free(findings);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct fm_fabric *fabric = small_fabric();
    struct fm_error error;
    struct fm_plan *plan = fm_plan_new(NULL);
    if (fm_plan_read(plan, fuzz_file(data, size), NULL, &error)) {
        check_against(plan, NULL);
        check_against(plan, fabric);
    } else {
        require_clear_refusal(&error);
    }
    fm_plan_free(plan);
    return 0;
}
