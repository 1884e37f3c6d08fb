/* What ibsim cannot show of a survey: how much a silent agent is asked. */
#include "support/scripted_scan.h"

#include <fabricmap/survey.h>

static unsigned queries;

static const struct scripted_node *first_switch(void)
{
    size_t i = 0;
    while (rig.wire->nodes.items[i]->type != FM_NODE_SWITCH)
        i++;
    return rig.wire->nodes.items[i];
}

static bool asks_first_switch(const struct exchange *exchange)
{
    return FM_ATTRIBUTE_CLASS(exchange->attribute) == FM_CLASS_PMA && exchange->entry &&
           exchange->entry->node == first_switch();
}

static void lose_queries(struct scripted_fabric *wire, struct exchange *exchange)
{
    (void)wire;
    exchange->lost = asks_first_switch(exchange);
    queries += exchange->lost;
}

TEST(a_silent_agent_is_not_asked_about_each_port_and_is_not_cleared)
{
    rig_use(scripted_leaf_spine(2, 1, 40));
    rig_discover();
    queries = 0;
    rig.wire->script = lose_queries;
    struct fm_survey survey =
        FM_INIT(fm_survey, .node = rig_found_port(first_switch()->description, 0)->node,
                .clear_errors = true);
    assert_true(fm_survey_read(rig.context, rig.fabric, &survey, NULL));
    assert_true(fm_survey_clear(rig.context, rig.fabric, &survey, NULL));
    assert_in_range(queries, 2, 12);
    assert_true(fm_fabric_gap_count(rig.fabric) > first_switch()->port_count);
    assert_int_equal(rig.wire->sets, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_silent_agent_is_not_asked_about_each_port_and_is_not_cleared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
