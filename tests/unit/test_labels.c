#include "support/testing.h"

#include "model/build.h"

#include <private/panel.h>

enum { QUANTUM = 0xd2f0, QUANTUM_2 = 0xd2f2, QUANTUM_3 = 0xd2f4, SWITCH_IB = 0xcb20 };

static const struct fm_node *add(struct fm_fabric *fabric, enum fm_node_type type, uint64_t guid,
                                 const char *name, unsigned ports)
{
    struct fm_node *node = fabric_add_node(fabric, type, guid, ports, NULL);
    assert_true(node && node_set_description(fabric, node, name, strlen(name)));
    return node;
}

static const struct fm_node *add_model(struct fm_fabric *fabric, int32_t device, unsigned ports)
{
    size_t count = fm_fabric_node_count(fabric);
    const struct fm_node *node =
        add(fabric, FM_NODE_SWITCH, count + 1, fm_label_format("sw%zu", count).text, ports);
    node_edit(node)->device_id = device;
    return node;
}

static void a_name_has_its_guid_only_while_it_is_shared(void **state)
{
    (void)state;
    struct fm_fabric *fabric = fabric_new(NULL);
    const struct fm_node *first = add(fabric, FM_NODE_SWITCH, 0x10, "same", 8);
    assert_string_equal(fm_node_label(first).text, "same");
    const struct fm_node *second = add(fabric, FM_NODE_SWITCH, 0x20, "same", 8);
    assert_string_equal(fm_node_label(first).text, "same [0x0000000000000010]");
    assert_string_equal(fm_port_label(fm_node_port(second, 3)).text,
                        "same [0x0000000000000020] port 3");
    assert_true(node_set_name(fabric, second, "mapped"));
    assert_string_equal(fm_node_label(first).text, "same");
    fm_fabric_free(fabric);
}

static void nodes_with_one_name_and_one_guid_are_told_by_their_cables(void **state)
{
    (void)state;
    struct fm_fabric *fabric = fabric_new(NULL);
    const struct fm_node *leaf = add(fabric, FM_NODE_SWITCH, 0x10, "leaf", 8);
    const struct fm_node *first = add(fabric, FM_NODE_ADAPTER, 0x20, "clone", 1);
    const struct fm_node *second = add(fabric, FM_NODE_ADAPTER, 0x20, "clone", 1);
    port_link(fm_node_port(leaf, 4), fm_node_port(first, 1));
    port_link(fm_node_port(leaf, 5), fm_node_port(second, 1));
    assert_string_equal(fm_node_label(first).text, "clone [at leaf port 4]");
    assert_string_equal(fm_node_label(second).text, "clone [at leaf port 5]");
    fm_fabric_free(fabric);
}

static void ports_have_their_panel_labels(void **state)
{
    (void)state;
    struct fm_fabric *fabric = fabric_new(NULL);
    const struct fm_node *ndr = add_model(fabric, QUANTUM_2, 65);
    assert_string_equal(fm_port_label(fm_node_port(ndr, 37)).text, "sw0 port 37 (panel 19/1)");
    assert_string_equal(fm_port_label(fm_node_port(ndr, 65)).text, "sw0 port 65");
    assert_string_equal(panel_text(fm_node_port(add_model(fabric, QUANTUM, 41), 37)).text, "");
    assert_string_equal(panel_text(fm_node_port(add_model(fabric, QUANTUM, 81), 38)).text, "19/2");
    assert_string_equal(panel_text(fm_node_port(add_model(fabric, QUANTUM_2, 129), 8)).text,
                        "2/2/2");
    assert_string_equal(panel_text(fm_node_port(add_model(fabric, QUANTUM_3, 149), 73)).text,
                        "37/1");
    fm_fabric_free(fabric);
}

static void every_label_that_is_shown_is_read_back_as_its_port(void **state)
{
    (void)state;
    struct fm_fabric *fabric = fabric_new(NULL);
    add_model(fabric, QUANTUM, 81);
    add_model(fabric, QUANTUM_2, 65);
    add_model(fabric, QUANTUM_2, 129);
    add_model(fabric, QUANTUM_3, 149);
    unsigned labels = 0;
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));) {
        for (uint8_t lanes = 2; lanes <= 4 && *panel_text(port).text; lanes += 2, labels++) {
            unsigned number;
            port_edit(port)->rate.lanes = lanes;
            assert_true(port_number_parse(port->node, panel_text(port).text, 1, &number, NULL));
            assert_int_equal(number, port->number);
        }
    }
    assert_int_equal(labels, 2 * (80 + 64 + 128 + 144));
    fm_fabric_free(fabric);
}

static void a_label_that_a_model_lacks_is_refused(void **state)
{
    (void)state;
    struct fm_fabric *fabric = fabric_new(NULL);
    const struct fm_node *ndr = add_model(fabric, QUANTUM_2, 65);
    unsigned number;
    assert_true(port_number_parse(ndr, "sw19p2", 1, &number, NULL));
    assert_int_equal(number, 38);
    static const char *const wrong[] = {"33/1", "19/3", "0/1",   "19/1/1", "19/",
                                        "66",   "0",    "275/1", ""};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(port_number_parse(ndr, wrong[i], 1, &number, NULL));
    assert_false(port_number_parse(add_model(fabric, SWITCH_IB, 36), "1/2", 1, &number, NULL));
    assert_false(port_number_parse(add_model(fabric, QUANTUM, 41), "1/2", 1, &number, NULL));
    fm_fabric_free(fabric);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_has_its_guid_only_while_it_is_shared),
        cmocka_unit_test(nodes_with_one_name_and_one_guid_are_told_by_their_cables),
        cmocka_unit_test(ports_have_their_panel_labels),
        cmocka_unit_test(every_label_that_is_shown_is_read_back_as_its_port),
        cmocka_unit_test(a_label_that_a_model_lacks_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
