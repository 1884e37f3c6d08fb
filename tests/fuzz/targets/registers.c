/*
 * The physical layer of a healthy fabric, and then of the same one with registers that the input
 * changes. Four bytes make a change: in which register, at which ports, where, and to what.
 */
#include "mad/registers.h"
#include "fuzz/fuzzing.h"
#include "support/scripted_registers.h"

#include <private/phy_report.h>

enum { CHANGE_SIZE = 4, REGISTER_SIZE = 220, REFUSE = 255 };

static const uint8_t *changes, *changes_end;

static void bend(const struct register_read *read)
{
    static const uint32_t selectors[] = {PDDR_MODULE,    PPCNT_STATISTICS,
                                         PDDR_OPERATION, PDDR_STATUS,
                                         PDDR_LAST_DOWN, PMLP,
                                         PLIB,           MGIR,
                                         MSGI,           MTCAP,
                                         MTMP(0),        MTMP(2),
                                         MFCR,           MFSM(1),
                                         FORE,           MSPS};
    for (const uint8_t *change = changes; changes_end - change >= CHANGE_SIZE;
         change += CHANGE_SIZE) {
        if (read->selector != selectors[change[0] % 16] || !(change[1] >> read->port % 8 & 1))
            continue;
        if (change[2] == REFUSE)
            exchange_set_status(read->exchange, change[3] & 0x1c);
        else
            read->bytes[change[2] % REGISTER_SIZE] = change[3];
    }
}

static struct fm_fabric *discover(struct fm_context *context)
{
    unsigned parts = FM_PART_COUNTERS | FM_PART_PHY | FM_PART_CHASSIS;
    struct fm_fabric *fabric =
        fm_discover(context, &FM_INIT(fm_scan_options, .parts = parts), NULL);
    REQUIRE(fabric);
    return fabric;
}

static void judge(const struct fm_fabric *before, const struct fm_fabric *after)
{
    struct fm_findings *findings = fm_check(
        after,
        &FM_INIT(fm_check_options, .rules = FM_RULES_USUAL | FM_RULES_PHY, .baseline = before),
        NULL);
    REQUIRE(findings && write_phy_metrics(after, findings, fuzz_sink(), NULL));
    REQUIRE(fm_diff(before, after, findings, NULL));
    fm_findings_free(findings);
}

static void show(const struct fm_fabric *fabric)
{
    struct phy_listing *listing = phy_listing_new(fabric, NULL, NULL);
    REQUIRE(listing && phy_listing_write_details(listing, fuzz_sink(), NULL));
    static const enum fm_format formats[] = {FM_FORMAT_TEXT, FM_FORMAT_CSV, FM_FORMAT_JSON};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        REQUIRE(phy_listing_write(listing, formats[i], fuzz_sink(), NULL) &&
                write_switches(fabric, NULL, formats[i], true, fuzz_sink(), NULL));
    phy_listing_free(listing);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct scripted_registers registers = {0};
    struct scripted_fabric *wire = scripted_leaf_spine(1, 1, 2);
    wire->script = answer_registers;
    wire->user = &registers;
    struct fm_context *context = scripted_open(wire, NULL);
    struct fm_fabric *before = discover(context);
    changes = data;
    changes_end = data + size;
    registers.bend = bend;
    struct fm_fabric *after = discover(context);
    judge(before, after);
    show(after);
    exercise_fabric(after);
    fm_fabric_free(before);
    fm_context_close(context);
    scripted_free(wire);
    return 0;
}
