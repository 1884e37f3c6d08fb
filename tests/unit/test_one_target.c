/* Batches, counter resets and port changes, where MADs get lost. */
#include "mad/header.h"
#include "support/scripted_fabric.h"
#include "support/testing.h"

#include <fabricmap/pma.h>
#include <fabricmap/port_control.h>
#include <fabricmap/resolve.h>
#include <fabricmap/scan.h>
#include <string.h>

#define TRANSMITTED ((enum fm_field)FM_FIELD(24, 0, 32))

enum { PORTS = 40 };

static struct scripted_fabric *wire;
static struct scripted_node *leaf;
static struct fm_address leaf_address;
static struct fm_context *context;
static struct fm_error error;
/* The first Sets are lost: on the way there, or after they were carried out. */
static unsigned lost_sets;
static bool lost_on_the_way_back;
static uint8_t info_before[FM_SMP_DATA_SIZE];

static void lose_sets(struct scripted_fabric *fabric, struct exchange *exchange)
{
    if (fm_field_get(exchange->request, MAD_METHOD) != FM_METHOD_SET)
        return;
    struct scripted_port *port = &leaf->ports[2];
    exchange->lost = fabric->sets <= lost_sets;
    bool carried_out = !exchange->lost || lost_on_the_way_back;
    /* A port in use has counted on by the time it is read again. */
    if (exchange->attribute == FM_ATTR_PORT_COUNTERS)
        fm_field_set(port->counters, TRANSMITTED, carried_out ? 7 : 2000);
    else if (!carried_out)
        memcpy(port->info, info_before, sizeof info_before);
}

static int set_up(void **state)
{
    (void)state;
    wire = scripted_new();
    struct scripted_node *host = scripted_add(wire, FM_NODE_ADAPTER, "host", 1);
    leaf = scripted_add(wire, FM_NODE_SWITCH, "leaf", PORTS);
    scripted_link(host, 1, leaf, 1);
    scripted_link(scripted_add(wire, FM_NODE_ADAPTER, "other", 1), 1, leaf, 2);
    leaf_address.lid = (uint16_t)fm_field_get(leaf->ports[0].info, FM_PORT_INFO_LID);
    fm_field_set(leaf->ports[2].counters, TRANSMITTED, 1000);
    memcpy(info_before, leaf->ports[2].info, sizeof info_before);
    wire->script = lose_sets;
    context = scripted_open(wire, NULL);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    fm_context_close(context);
    scripted_free(wire);
    return 0;
}

static void lose(unsigned count, bool on_the_way_back)
{
    lost_sets = count;
    lost_on_the_way_back = on_the_way_back;
}

static struct fm_batch *read_all_ports(void)
{
    uint8_t ports[PORTS];
    for (unsigned i = 0; i < PORTS; i++)
        ports[i] = (uint8_t)(PORTS - i);
    struct fm_pma pma = FM_INIT(fm_pma, .to = leaf_address, .attribute = FM_ATTR_PORT_COUNTERS);
    return fm_pma_read(context, &pma, ports, PORTS, &error);
}

TEST(ports_are_read_several_at_a_time_and_come_in_order)
{
    struct fm_batch *batch = read_all_ports();
    for (unsigned i = 0; i < PORTS; i++)
        assert_int_equal(fm_field_get(fm_batch_reply(batch, i, &error)->data, FM_PMA_PORT_SELECT),
                         PORTS - i);
    assert_int_equal(wire->peak_gmps, 4);
    assert_null(fm_batch_reply(batch, PORTS, &error));
    fm_batch_free(batch);
}

TEST(a_silent_node_is_not_asked_for_every_port)
{
    leaf->silent = true;
    struct fm_batch *batch = read_all_ports();
    assert_null(fm_batch_reply(batch, PORTS - 1, &error));
    assert_int_equal(error.kind, FM_ERROR_NO_ANSWER);
    assert_in_range(wire->sent, 4, 16);
    fm_batch_free(batch);
}

static bool reset_port(void)
{
    struct fm_pma pma = FM_INIT(fm_pma, .to = leaf_address, .attribute = FM_ATTR_PORT_COUNTERS);
    return fm_pma_reset(context, &pma, (uint8_t[]){2}, 1, 0xffff, &error);
}

TEST(a_reset_that_was_carried_out_is_not_repeated)
{
    lose(1, true);
    assert_true(reset_port());
    assert_int_equal(wire->sets, 1);
}

TEST(a_reset_that_never_arrived_is_repeated)
{
    lose(1, false);
    assert_true(reset_port());
    assert_int_equal(wire->sets, 2);
}

TEST(a_reset_is_given_up_on)
{
    lose(100, false);
    assert_false(reset_port());
    assert_int_equal(wire->sets, 3);
    assert_contains(error.message, "resetting port 2");
}

static bool change_port(enum fm_field field, uint64_t value)
{
    struct fm_port_status status = FM_INIT(fm_port_status, .to = leaf_address, .port = 2);
    bool read_back;
    assert_true(fm_port_status_read(context, &status, &error));
    return fm_port_change(context, &status, &(struct fm_port_setting){field, value}, 1, &read_back,
                          &error);
}

TEST(a_change_that_was_carried_out_is_not_repeated)
{
    lose(1, true);
    assert_true(change_port(FM_PORT_INFO_WIDTH_ENABLED, 16));
    assert_int_equal(wire->sets, 1);
}

TEST(a_change_that_never_arrived_is_repeated)
{
    lose(1, false);
    assert_true(change_port(FM_PORT_INFO_WIDTH_ENABLED, 16));
    assert_int_equal(wire->sets, 2);
}

TEST(a_link_is_never_restarted_twice)
{
    lose(1, false);
    assert_false(change_port(FM_PORT_INFO_PHYSICAL_STATE, FM_PHYSICAL_POLLING));
    assert_int_equal(wire->sets, 1);
    assert_contains(error.message, "may still have been carried out");
}

TEST(a_lid_within_the_range_of_another_port_is_no_address)
{
    struct scripted_node *wide = scripted_add(wire, FM_NODE_ADAPTER, "wide", 1);
    struct scripted_node *within = scripted_add(wire, FM_NODE_ADAPTER, "within", 1);
    scripted_link(wide, 1, leaf, 3);
    scripted_link(within, 1, leaf, 4);
    fm_field_set(wide->ports[1].info, FM_PORT_INFO_LID, 64);
    fm_field_set(wide->ports[1].info, FM_PORT_INFO_LMC, 2);
    fm_field_set(within->ports[1].info, FM_PORT_INFO_LID, 66);
    struct fm_fabric *fabric = fm_discover(context, NULL, &error);
    const struct fm_node *node = fm_fabric_find(fabric, "within", NULL, &error);

    struct fm_address address;
    assert_false(fm_resolve_node(context, fabric, node, FM_REACH_LID, &address, &error));
    assert_contains(error.message, "shares LID 66");
    fm_fabric_free(fabric);
}

#define WITH_FABRIC(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FABRIC(ports_are_read_several_at_a_time_and_come_in_order),
        WITH_FABRIC(a_silent_node_is_not_asked_for_every_port),
        WITH_FABRIC(a_reset_that_was_carried_out_is_not_repeated),
        WITH_FABRIC(a_reset_that_never_arrived_is_repeated),
        WITH_FABRIC(a_reset_is_given_up_on),
        WITH_FABRIC(a_change_that_was_carried_out_is_not_repeated),
        WITH_FABRIC(a_change_that_never_arrived_is_repeated),
        WITH_FABRIC(a_link_is_never_restarted_twice),
        WITH_FABRIC(a_lid_within_the_range_of_another_port_is_no_address),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
