/* An XDR adapter whose planes share one port GUID and one LID, which ibsim cannot model. */
#include "support/scripted_scan.h"

#define SYMBOL_ERRORS ((enum fm_field)FM_FIELD(4, 0, 16))

/* A MAD for the LID arrives on the first plane, and is answered for the one that it selects. */
static void answer_as_planes(struct scripted_fabric *wire, struct exchange *exchange)
{
    (void)wire;
    const struct scripted_node *node = exchange->entry ? exchange->entry->node : NULL;
    if (!node || node->port_count != FM_PLANES)
        return;
    if (exchange->attribute == FM_ATTR_NODE_INFO)
        fm_field_set(exchange->data, FM_NODE_INFO_PORT_GUID, node->guid + 1);
    if (exchange->attribute == FM_ATTR_PORT_COUNTERS)
        fm_field_set(exchange->data, SYMBOL_ERRORS,
                     fm_field_get(exchange->data, FM_PMA_PORT_SELECT));
}

static void add_planes(struct scripted_fabric *wire)
{
    struct scripted_node *before = scripted_add(wire, FM_NODE_ADAPTER, "admin", 1);
    struct scripted_node *gpu = scripted_add(wire, FM_NODE_ADAPTER, "gpu mlx5_0", FM_PLANES);
    for (unsigned plane = 1; plane <= FM_PLANES; plane++) {
        struct fm_label name = fm_label_format("MF0;leaf:Q3400_RA/U%u", plane);
        struct scripted_node *chip = scripted_add(wire, FM_NODE_SWITCH, name.text, 149);
        scripted_link(before, plane == 1 ? 1 : 147, chip, plane == 1 ? 145 : 146);
        scripted_link(gpu, plane, chip, 1);
        fm_field_set(gpu->ports[plane].info, FM_PORT_INFO_LID,
                     fm_field_get(gpu->ports[1].info, FM_PORT_INFO_LID));
        before = chip;
    }
    wire->script = answer_as_planes;
}

static void assert_counted(const struct fm_fabric *fabric)
{
    assert_int_equal(fm_fabric_gap_count(fabric), 0);
    struct fm_fabric *joined;
    assert_true(fm_fabric_join_planes(fabric, &joined, NULL));
    const struct fm_port *port = fm_node_port(fm_fabric_find(joined, "gpu", NULL, NULL), 1);
    assert_int_equal(fm_port_counter(port, FM_COUNTER_SYMBOL_ERRORS).value, 1 + 2 + 3 + 4);
    assert_int_equal(fm_port_counter(fm_port_plane(port, 2), FM_COUNTER_SYMBOL_ERRORS).value, 3);
    fm_fabric_free(joined);
}

TEST(planes_with_one_lid_are_one_owner_and_keep_their_counters)
{
    rig_use(scripted_new());
    add_planes(rig.wire);
    rig.context = scripted_open(rig.wire, NULL);
    struct fm_monitor *monitor = fm_monitor_new(NULL, NULL, NULL);
    const struct fm_sweep *sweep = fm_monitor_latest(monitor);
    for (int sweeps = 0; sweeps < 2; sweeps++) {
        rig.wire->now_us += 1000000;
        assert_true(fm_monitor_sweep(monitor, rig.context, &rig.error));
        assert_int_equal(sweep->discovered, sweeps == 0);
        assert_counted(sweep->fabric);
    }

    struct fm_address address;
    const struct fm_node *gpu = fm_fabric_find(sweep->fabric, "gpu", NULL, NULL);
    assert_true(fm_resolve_node(rig.context, sweep->fabric, gpu, FM_REACH_LID, &address, NULL));
    assert_int_equal(address.lid, fm_node_port(gpu, 1)->lid);
    assert_true(fm_resolve_node(rig.context, sweep->fabric, gpu, FM_REACH_SMP, &address, NULL));
    assert_true(address.directed && !address.lid);
    fm_monitor_free(monitor);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(planes_with_one_lid_are_one_owner_and_keep_their_counters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
