#include "support/testing.h"

#include "model/build.h"
#include "model/tiers.h"

enum { PORTS = 64 };

static const struct fm_port *free_port(const struct fm_node *node)
{
    unsigned number = 1;
    while (fm_node_port(node, number)->peer)
        number++;
    return fm_node_port(node, number);
}

/*
 * Switches are a, b, c... hosts has a digit for each, and links has pairs of letters, with a blank
 * after each pair but the last. The result has each switch's tier.
 */
static struct fm_label tiers_of(const char *hosts, const char *links)
{
    struct fm_fabric *fabric = fabric_new(NULL);
    size_t count = strlen(hosts);
    for (size_t i = 0; i < count; i++)
        assert_non_null(fabric_add_node(fabric, FM_NODE_SWITCH, i + 1, PORTS, NULL));
    for (size_t i = 0; i < count; i++)
        for (char n = '0'; n < hosts[i]; n++)
            port_link(free_port(fm_fabric_node(fabric, i)),
                      free_port(fabric_add_node(fabric, FM_NODE_ADAPTER, 0, 1, NULL)));
    for (size_t i = 0; i < strlen(links); i += 3)
        port_link(free_port(fm_fabric_node(fabric, links[i] - 'a')),
                  free_port(fm_fabric_node(fabric, links[i + 1] - 'a')));

    uint8_t *tiers = fabric_tiers(fabric);
    struct fm_label digits = {""};
    for (size_t i = 0; i < count; i++)
        digits.text[i] = (char)('0' + tiers[i]);
    for (size_t i = count; i < fm_fabric_node_count(fabric); i++)
        assert_int_equal(tiers[i], TIER_HOST);
    free(tiers);
    fm_fabric_free(fabric);
    return digits;
}

/* Leaves a to d, spines e to h in two pods, and cores i and j. */
static const char fat_tree[] = "ae af be bf cg ch dg dh ei gi fj hj";

TEST(a_fat_tree_has_three_tiers)
{
    assert_string_equal(tiers_of("8888000000", fat_tree).text, "1111222233");
}

TEST(a_server_on_a_spine_or_a_core_makes_no_leaf_of_it)
{
    assert_string_equal(tiers_of("8888100001", fat_tree).text, "1111222233");
}

TEST(an_empty_leaf_stays_beside_the_others)
{
    assert_string_equal(tiers_of("8081000000", fat_tree).text, "1111222233");
}

TEST(an_empty_pod_hangs_below_the_cores)
{
    assert_string_equal(tiers_of("8800000000", fat_tree).text, "1111222233");
}

TEST(a_fabric_without_hosts_starts_from_its_first_switch)
{
    assert_string_equal(tiers_of("0000000000", fat_tree).text, "1111222233");
}

TEST(a_ring_is_all_leaves)
{
    assert_string_equal(tiers_of("12112", "ab bc cd de ea").text, "11111");
}

TEST(a_fourth_tier_stays_on_top_and_an_island_starts_anew)
{
    assert_string_equal(tiers_of("40000040", "ab bc cd de ef fg").text, "12343211");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fat_tree_has_three_tiers),
        cmocka_unit_test(a_server_on_a_spine_or_a_core_makes_no_leaf_of_it),
        cmocka_unit_test(an_empty_leaf_stays_beside_the_others),
        cmocka_unit_test(an_empty_pod_hangs_below_the_cores),
        cmocka_unit_test(a_fabric_without_hosts_starts_from_its_first_switch),
        cmocka_unit_test(a_ring_is_all_leaves),
        cmocka_unit_test(a_fourth_tier_stays_on_top_and_an_island_starts_anew),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
