/* What ibsim does not enforce: partitions, and the service level of each path. */
#include "mad/header.h"
#include "scan/paths.h"
#include "support/scripted_scan.h"

#include <fabricmap/monitor.h>
#include <fabricmap/survey.h>
#include <string.h>

enum { TENANT = 0x0005, FULL = 0x8000, DEFAULT = 0x7fff, RMPP_WHOLE = 7, NODES = 18 };

static struct scene {
    uint16_t local_pkeys[3];
    /* By the node's number, from 1. Its key of the tenant's partition lies in a later block. */
    uint16_t default_key[NODES + 1], tenant_key[NODES + 1];
    uint8_t level[NODES + 1];
    enum { SA_WORKS, SA_CUTS_TABLES, SA_IS_DEAD } sa;
    unsigned sa_questions, tables_read, dropped, on_wrong_level;
} scene;

static size_t number_of(const char *description)
{
    return rig_node(description)->guid / 0x1000;
}

static void write_path(uint8_t *record, uint64_t lid)
{
    memset(record, 0, PATH_RECORD_SIZE);
    fm_field_set(record, FM_PATH_RECORD_DLID, lid);
    fm_field_set(record, FM_PATH_RECORD_SL, scene.level[lid >> 8]);
}

static void answer_as_sa(struct exchange *exchange)
{
    scene.sa_questions++;
    assert_int_equal(scene.local_pkeys[exchange->envelope.pkey_index] & DEFAULT, DEFAULT);
    exchange->lost = scene.sa == SA_IS_DEAD;
    exchange_set_status(exchange, 0);
    if (fm_field_get(exchange->request, MAD_METHOD) == FM_METHOD_GET) {
        write_path(exchange->data, fm_field_get(exchange->data, FM_PATH_RECORD_DLID));
        return;
    }
    size_t count = scene.sa == SA_CUTS_TABLES ? 1 : NODES;
    for (size_t i = 0; i < count; i++)
        write_path(exchange->data + i * PATH_RECORD_SIZE,
                   (i + 1) << 8 | (rig.wire->nodes.items[i]->type != FM_NODE_SWITCH));
    fm_field_set(exchange->reply, RMPP_FLAGS, RMPP_WHOLE);
    exchange->length = (size_t)(exchange->data - exchange->reply) + count * PATH_RECORD_SIZE;
}

static void answer_pkeys(struct exchange *exchange, size_t node)
{
    uint64_t block = fm_field_get(exchange->request, MAD_MODIFIER);
    scene.tables_read++;
    exchange_set_status(exchange, 0);
    fm_field_set(exchange->data, FM_FIELD(2, 0, 16),
                 block ? scene.tenant_key[node] : scene.default_key[node]);
}

static void judge_gmp(struct exchange *exchange, size_t node)
{
    uint16_t ours = scene.local_pkeys[exchange->envelope.pkey_index];
    uint16_t theirs = (ours & DEFAULT) == TENANT ? scene.tenant_key[node] : scene.default_key[node];
    exchange->lost = !theirs || !((ours | theirs) & FULL);
    scene.dropped += exchange->lost;
    scene.on_wrong_level += exchange->envelope.sl != scene.level[node];
}

static void play(struct scripted_fabric *wire, struct exchange *exchange)
{
    (void)wire;
    size_t node = exchange->entry ? exchange->entry->node->guid / 0x1000 : 0;
    if (exchange->attribute == FM_ATTR_PATH_RECORD) {
        fm_field_set(exchange->reply, SA_RECORD_WORDS, PATH_RECORD_SIZE / 8);
        answer_as_sa(exchange);
    } else if (exchange->attribute == FM_ATTR_NODE_INFO) {
        fm_field_set(exchange->data, FM_NODE_INFO_PARTITION_CAP, 64);
    } else if (exchange->attribute == FM_ATTR_PKEY_TABLE) {
        answer_pkeys(exchange, node);
    } else if (FM_ATTRIBUTE_CLASS(exchange->attribute) != FM_CLASS_SMP) {
        judge_gmp(exchange, node);
    }
}

static struct fm_monitor *monitor;

static int set_up(void **state)
{
    rig_set_up(state);
    scene = (struct scene){.local_pkeys = {0, FULL | DEFAULT, FULL | TENANT}};
    for (size_t node = 1; node <= NODES; node++)
        scene.default_key[node] = DEFAULT;
    fm_field_set(rig.wire->origin->info, FM_PORT_INFO_SM_LID, 0x201);
    rig.wire->wire.pkeys = scene.local_pkeys;
    rig.wire->wire.pkey_count = COUNT_OF(scene.local_pkeys);
    rig.wire->script = play;
    rig.scan.parts = FM_PART_COUNTERS;
    monitor = fm_monitor_new(NULL, NULL, NULL);
    return 0;
}

static int tear_down(void **state)
{
    fm_monitor_free(monitor);
    return rig_tear_down(state);
}

static size_t counted_ports(const struct fm_fabric *fabric)
{
    size_t count = 0;
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));)
        count += port->peer && fm_port_counter(port, FM_COUNTER_SYMBOL_ERRORS).bits;
    return count;
}

static const struct fm_sweep *sweep_after(unsigned seconds)
{
    if (!rig.context)
        rig.context = scripted_open(rig.wire, &rig.options);
    rig.wire->now_us += seconds * INT64_C(1000000);
    scene.sa_questions = scene.tables_read = scene.on_wrong_level = 0;
    assert_true(fm_monitor_sweep(monitor, rig.context, &rig.error));
    return fm_monitor_latest(monitor);
}

TEST(a_full_member_reads_no_table)
{
    assert_int_equal(counted_ports(rig_discover()), 40);
    assert_int_equal(scene.tables_read, 0);
}

TEST(a_limited_member_asks_only_full_ones_and_says_so_once)
{
    scene.local_pkeys[1] = DEFAULT;
    scene.default_key[number_of("host2")] = scene.default_key[number_of("leaf3")] = FULL | DEFAULT;
    assert_int_equal(counted_ports(rig_discover()), 1 + 5);
    assert_int_equal(scene.dropped, 0);
    rig_assert_gaps("the counters of the limited members of partition 0x7fff: this host is one "
                    "too, and two of them cannot talk; run this on a full member, such as the SM's "
                    "host, or choose another P_Key");
}

TEST(another_partition_reaches_its_members)
{
    scene.local_pkeys[1] = DEFAULT;
    scene.tenant_key[number_of("spine1")] = TENANT;
    rig.options.has_pkey_index = true;
    rig.options.pkey_index = 2;
    assert_int_equal(counted_ports(rig_discover()), 4);
    assert_int_equal(scene.dropped, 0);
    rig_assert_gaps("the counters of the nodes outside partition 0x0005, whose P_Key was used; run "
                    "this on another host, or choose another P_Key");
}

TEST(one_query_names_the_partition_as_a_cause_of_silence)
{
    scene.local_pkeys[1] = DEFAULT;
    rig.context = scripted_open(rig.wire, NULL);
    assert_null(fm_query(rig.context,
                         &FM_INIT(fm_request, .to.lid = 0x301, .attribute = FM_ATTR_PORT_COUNTERS),
                         &rig.error));
    assert_non_null(strstr(rig.error.message, "this host is a limited member of partition 0x7fff"));
}

TEST(a_monitor_follows_the_local_table_and_then_the_others)
{
    assert_int_equal(counted_ports(sweep_after(0)->fabric), 40);
    scene.local_pkeys[0] = FULL | DEFAULT;
    scene.local_pkeys[1] = TENANT;
    assert_int_equal(counted_ports(sweep_after(1)->fabric), 40);
    scene.local_pkeys[0] = DEFAULT;
    assert_int_equal(counted_ports(sweep_after(1)->fabric), 0);
    assert_int_equal(fm_fabric_gap_count(sweep_after(1)->fabric), 1);
    assert_int_equal(scene.tables_read, 0);
    scene.default_key[number_of("host7")] = FULL | DEFAULT;
    assert_int_equal(counted_ports(sweep_after(60)->fabric), 1);
    scene.local_pkeys[0] = FULL | DEFAULT;
    assert_int_equal(fm_fabric_gap_count(sweep_after(1)->fabric), 0);
    assert_int_equal(scene.dropped, 0);
}

static void give_levels(unsigned first)
{
    for (size_t node = 1; node <= NODES; node++)
        scene.level[node] = (uint8_t)((first + node) % 16);
}

TEST(levels_come_in_one_table_and_are_asked_for_again_only_when_old)
{
    give_levels(0);
    assert_int_equal(counted_ports(sweep_after(0)->fabric), 40);
    /* A few single paths, the table, and the question that shows whether the SA works. */
    assert_in_range(scene.sa_questions, 2, 8 + 1 + 1);
    assert_int_equal(scene.on_wrong_level, 0);
    sweep_after(30);
    assert_int_equal(scene.sa_questions + scene.on_wrong_level, 0);
    assert_true(sweep_after(60)->discovered);
    assert_int_equal(scene.sa_questions + scene.on_wrong_level, 1);
    give_levels(3);
    sweep_after(600);
    assert_int_equal(scene.on_wrong_level, 0);
}

TEST(a_lost_link_brings_new_levels)
{
    sweep_after(0);
    scripted_unlink(&rig_node("spine1")->ports[2]);
    sweep_after(1);
    give_levels(0);
    sweep_after(1);
    assert_int_equal(scene.on_wrong_level, 0);
}

TEST(a_cut_table_is_filled_in_by_switch_or_else_by_port)
{
    scene.sa = SA_CUTS_TABLES;
    sweep_after(0);
    assert_in_range(scene.sa_questions, 6, NODES - 1);
    give_levels(0);
    sweep_after(600);
    assert_int_equal(scene.on_wrong_level, 0);
}

TEST(a_dead_sa_costs_little_and_the_last_levels_stay)
{
    give_levels(0);
    sweep_after(0);
    scene.sa = SA_IS_DEAD;
    const struct fm_sweep *sweep = sweep_after(600);
    assert_int_equal(counted_ports(sweep->fabric), 40);
    assert_int_equal(scene.on_wrong_level, 0);
    assert_true(scene.sa_questions <= 10 && sweep->seconds < 2.5);
    assert_true(sweep_after(10)->seconds < 1);
    assert_int_equal(scene.sa_questions, 0);

    scene.sa = SA_WORKS;
    give_levels(7);
    sweep_after(60);
    assert_int_equal(scene.on_wrong_level, 0);
}

TEST(a_survey_asks_for_levels_only_if_told_to)
{
    give_levels(0);
    rig.scan.parts = 0;
    rig_discover();
    assert_true(fm_survey_read(rig.context, rig.fabric, NULL, NULL));
    assert_true(scene.on_wrong_level && !scene.sa_questions);
    scene.on_wrong_level = 0;
    assert_true(fm_survey_ask_paths(rig.context, rig.fabric, NULL, NULL));
    assert_true(fm_survey_read(rig.context, rig.fabric, NULL, NULL));
    assert_true(!scene.on_wrong_level && scene.sa_questions == 1);
}

#define SCENE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_full_member_reads_no_table),
        SCENE_TEST(a_limited_member_asks_only_full_ones_and_says_so_once),
        SCENE_TEST(another_partition_reaches_its_members),
        SCENE_TEST(one_query_names_the_partition_as_a_cause_of_silence),
        SCENE_TEST(a_monitor_follows_the_local_table_and_then_the_others),
        SCENE_TEST(levels_come_in_one_table_and_are_asked_for_again_only_when_old),
        SCENE_TEST(a_lost_link_brings_new_levels),
        SCENE_TEST(a_cut_table_is_filled_in_by_switch_or_else_by_port),
        SCENE_TEST(a_dead_sa_costs_little_and_the_last_levels_stay),
        SCENE_TEST(a_survey_asks_for_levels_only_if_told_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
