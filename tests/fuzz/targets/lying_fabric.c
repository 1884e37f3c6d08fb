/*
 * Discovery and a later sweep, on a fabric whose replies the input bends. Four bytes make a lie:
 * how many replies pass first, what kind it is, where, and with which value.
 */
#include "fuzz/fuzzing.h"
#include "support/scripted_fabric.h"

#include <string.h>

enum { LIE_SIZE = 4, MOST_MADS = 200000 };

enum lie_kind {
    CHANGE_DATA,
    CHANGE_HEADER,
    CUT,
    LOSE,
    DELAY,
    FILL,
    CHANGE_NODE,
    SILENCE,
    LIE_KINDS
};

struct liar {
    const uint8_t *lies, *end;
    unsigned passed;
};

static void tell(struct exchange *exchange, enum lie_kind kind, uint8_t where, uint8_t value)
{
    struct scripted_node *node = exchange->entry ? exchange->entry->node : NULL;
    if (kind == CHANGE_DATA)
        exchange->data[where % FM_PMA_DATA_SIZE] = value;
    else if (kind == CHANGE_HEADER)
        exchange->reply[where % 24] = value;
    else if (kind == CUT)
        exchange->length = where;
    else if (kind == LOSE)
        exchange->lost = true;
    else if (kind == DELAY)
        exchange->delay_us = where * value * 30;
    else if (kind == FILL)
        memset(exchange->data + where % 128, value, FM_SMP_DATA_SIZE);
    else if (kind == CHANGE_NODE && node)
        node->guid = 0x1000 * (value % 10);
    else if (node)
        node->silent = true;
}

static void lie(struct scripted_fabric *fabric, struct exchange *exchange)
{
    struct liar *liar = fabric->user;
    REQUIRE(fabric->sent < MOST_MADS && !fabric->sets);
    /* Answer every attribute, so that every sweep has something to be misled by. */
    exchange_set_status(exchange, 0);
    for (; liar->end - liar->lies >= LIE_SIZE && liar->passed >= liar->lies[0];
         liar->lies += LIE_SIZE) {
        tell(exchange, liar->lies[1] % LIE_KINDS, liar->lies[2], liar->lies[3]);
        liar->passed = 0;
    }
    liar->passed++;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct liar liar = {data, data + size, 0};
    struct scripted_fabric *wire = scripted_leaf_spine(2, 2, 2);
    wire->script = lie;
    wire->user = &liar;
    struct fm_context *context = scripted_open(wire, NULL);
    unsigned parts =
        FM_PART_SMS | FM_PART_TRAFFIC | FM_PART_ROUTES | FM_PART_FIRMWARE | FM_PART_PARTITIONS;
    struct fm_fabric *fabric =
        fm_discover(context, &FM_INIT(fm_scan_options, .parts = parts), NULL);
    REQUIRE(wire->peak_smps <= 8);
    if (fabric)
        exercise_fabric(fabric);

    struct fm_monitor *monitor =
        fm_monitor_new(&FM_INIT(fm_monitor_options, .keep_growth = true), NULL, NULL);
    for (int sweep = 0; sweep < 3; sweep++) {
        if (fm_monitor_sweep(monitor, context, NULL))
            REQUIRE(fm_report_top(monitor, 5, fuzz_sink(), NULL));
        REQUIRE(fm_report_metrics(monitor, NULL, fuzz_sink(), NULL));
    }
    fm_monitor_free(monitor);
    fm_context_close(context);
    scripted_free(wire);
    return 0;
}
