/* Nodes that serve one MAD at a time, slowly; and what silence and loss may cost beside that. */
#include "support/scripted_scan.h"

#include <fabricmap/batch.h>
#include <fabricmap/monitor.h>

enum { MS = 1000, SECOND = 1000 * MS, LEAVES = 24, SPINES = 8, HOSTS_EACH = 4 };

static void use_a_wide_fabric(void)
{
    rig_use(scripted_leaf_spine(LEAVES, SPINES, HOSTS_EACH));
    rig.scan.parts = FM_PART_TRAFFIC;
}

static void assert_whole_and_gentle(void)
{
    rig_discover();
    rig_assert_whole();
    assert_in_range(rig.wire->peak_smps, 1, 8);
    assert_in_range(rig.wire->peak_smps_at_node, 1, 2);
}

static const char *const places[] = {"host1", "leaf1", "spine1", "spine8", "leaf7", "host50"};
static const int64_t paces[] = {50 * MS, 150 * MS, 300 * MS, 900 * MS};

TEST(any_one_node_may_be_slow)
{
    for (size_t place = 0; place < COUNT_OF(places); place++) {
        for (size_t pace = 0; pace < COUNT_OF(paces); pace++) {
            use_a_wide_fabric();
            struct scripted_node *slow = rig_node(places[place]);
            slow->smp_service_us = paces[pace];
            assert_whole_and_gentle();
            /* It gets a read and two probes at most for each port, and is not left with a backlog.
             */
            assert_in_range(rig.wire->now_us, 1, (3 * slow->port_count + 8) * paces[pace]);
            assert_true(slow->busy_until_us <= rig.wire->now_us);
        }
    }
}

TEST(any_one_pma_may_be_slow)
{
    for (size_t place = 0; place < COUNT_OF(places); place++) {
        for (size_t pace = 0; pace < COUNT_OF(paces); pace++) {
            use_a_wide_fabric();
            rig_node(places[place])->gmp_service_us = paces[pace];
            assert_whole_and_gentle();
        }
    }
}

TEST(one_slow_processor_may_serve_both_agents)
{
    for (size_t place = 0; place < COUNT_OF(places); place++) {
        for (size_t pace = 0; pace < COUNT_OF(paces); pace++) {
            use_a_wide_fabric();
            struct scripted_node *slow = rig_node(places[place]);
            slow->smp_service_us = slow->gmp_service_us = paces[pace];
            assert_whole_and_gentle();
        }
    }
}

static void slow_down_later(struct scripted_fabric *wire, struct exchange *exchange)
{
    (void)exchange;
    if (wire->sent == *(unsigned *)wire->user)
        rig_node("spine2")->smp_service_us = rig_node("spine2")->gmp_service_us = 300 * MS;
}

TEST(a_switch_may_turn_slow_at_any_moment)
{
    rig.scan.parts = FM_PART_TRAFFIC;
    rig_discover();
    for (unsigned moment = rig.wire->sent; moment; moment--) {
        rig_use(scripted_leaf_spine(4, 2, 3));
        rig.wire->script = slow_down_later;
        rig.wire->user = &moment;
        assert_whole_and_gentle();
    }
}

TEST(a_monitor_reads_a_pma_that_has_turned_slow)
{
    rig.context = scripted_open(rig.wire, NULL);
    struct fm_monitor *monitor = fm_monitor_new(NULL, NULL, NULL);
    for (int sweep = 0; sweep < 3; sweep++) {
        assert_true(fm_monitor_sweep(monitor, rig.context, &rig.error));
        assert_int_equal(fm_fabric_gap_count(fm_monitor_latest(monitor)->fabric), 0);
        rig_node("leaf2")->gmp_service_us = 900 * MS;
    }
    fm_monitor_free(monitor);
}

TEST(many_questions_to_one_slow_node_are_all_answered)
{
    rig_node("host2")->gmp_service_us = 990 * MS;
    rig.context = scripted_open(rig.wire, NULL);
    struct fm_batch *batch = fm_batch_new(rig.context, NULL);
    struct fm_request request =
        FM_INIT(fm_request, .to.lid = 0x201, .attribute = FM_ATTR_PORT_COUNTERS);
    for (int i = 0; i < 20; i++)
        assert_true(fm_batch_add(batch, &request, NULL));
    for (size_t i = 0; i < 20; i++)
        assert_non_null(fm_batch_reply(batch, i, NULL));
    fm_batch_free(batch);
    /* Only three of the first four, sent before its pace was known, are sent twice. */
    assert_int_equal(rig.wire->sent, 23);
}

static void lose_one_percent(void)
{
    rig.wire->origin->peer->node->loss_percent = 1;
}

TEST(a_slow_node_is_read_where_mads_are_lost_too)
{
    for (unsigned short seed = 0; seed < 24; seed++) {
        use_a_wide_fabric();
        lose_one_percent();
        rig.wire->seed[1] = seed;
        struct scripted_node *slow = rig_node(places[seed % COUNT_OF(places)]);
        slow->smp_service_us = slow->gmp_service_us = 300 * MS;
        assert_whole_and_gentle();
    }
}

TEST(twenty_silent_hosts_are_waited_for_side_by_side)
{
    use_a_wide_fabric();
    for (size_t host = 4; host <= 80; host += 4)
        rig.wire->nodes.items[host]->silent = true;
    assert_int_equal(fm_fabric_gap_count(rig_discover()), 20);
    assert_in_range(rig.wire->now_us, 1, 4 * SECOND);
}

TEST(once_mads_are_known_to_be_lost_a_loss_costs_little)
{
    rig_use(scripted_leaf_spine(64, 32, 32));
    lose_one_percent();
    assert_int_equal(fm_fabric_gap_count(rig_discover()), 0);
    assert_true(fm_context_statistics(rig.context)->timeouts > 120);
    assert_in_range(rig.wire->now_us, 1, 4 * SECOND);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(any_one_node_may_be_slow),
        RIG_TEST(any_one_pma_may_be_slow),
        RIG_TEST(one_slow_processor_may_serve_both_agents),
        RIG_TEST(a_switch_may_turn_slow_at_any_moment),
        RIG_TEST(a_monitor_reads_a_pma_that_has_turned_slow),
        RIG_TEST(many_questions_to_one_slow_node_are_all_answered),
        RIG_TEST(a_slow_node_is_read_where_mads_are_lost_too),
        RIG_TEST(twenty_silent_hosts_are_waited_for_side_by_side),
        RIG_TEST(once_mads_are_known_to_be_lost_a_loss_costs_little),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
