/* What ibsim cannot show of the classic listings, and cache files. */
#include "support/scripted_scan.h"

#include "formats/cache/cache.h"
#include "formats/cache/layout.h"

#include <fabricmap/listing.h>
#include <stdlib.h>
#include <string.h>

static struct scripted_node *two_hosts(enum fm_speed first, enum fm_speed second)
{
    struct scripted_fabric *wire = scripted_new();
    struct scripted_node *a = scripted_add(wire, FM_NODE_ADAPTER, "a", 1);
    struct scripted_node *hub = scripted_add(wire, FM_NODE_SWITCH, "hub", 3);
    struct scripted_node *b = scripted_add(wire, FM_NODE_ADAPTER, "b", 1);
    fm_field_set(hub->switch_info, FM_SWITCH_INFO_LINEAR_CAP, FM_MAX_UNICAST_LID);
    scripted_link(a, 1, hub, 1);
    scripted_link(b, 1, hub, 2);
    scripted_set_speed(&hub->ports[1], first);
    scripted_set_speed(&hub->ports[2], second);
    rig_use(wire);
    return hub;
}

static char *list(const struct fm_fabric *fabric, enum fm_listing_format format)
{
    struct capture capture;
    assert_true(fm_listing_write(fabric, &FM_INIT(fm_listing, .format = format),
                                 capture_start(&capture), NULL));
    return capture_end(&capture);
}

static void assert_lists(enum fm_listing_format format, const char *part)
{
    char *text = list(rig.fabric, format);
    assert_contains(text, part);
    free(text);
}

TEST(ndr_and_xdr_have_their_names_and_lane_rates)
{
    two_hosts(FM_SPEED_NDR, FM_SPEED_XDR);
    rig_discover();
    assert_lists(FM_LISTING_TOPOLOGY, "# \"a\" lid 257 4xNDR\n");
    assert_lists(FM_LISTING_TOPOLOGY, "# \"b\" lid 769 4xXDR\n");
    assert_lists(FM_LISTING_PORTS, " 4x NDR - SW ");
    assert_lists(FM_LISTING_PORTS, " 4x XDR - SW ");
    assert_lists(FM_LISTING_LINKS, "1[  ] ==( 4X        106.25 Gbps Active/  LinkUp)==>");
    assert_lists(FM_LISTING_LINKS, "2[  ] ==( 4X         212.5 Gbps Active/  LinkUp)==>");
}

TEST(an_xdr_link_at_ndr_could_be_faster)
{
    struct scripted_port *end = &two_hosts(FM_SPEED_XDR, FM_SPEED_XDR)->ports[2];
    for (int side = 0; side < 2; side++, end = end->peer) {
        fm_field_set(end->info, FM_PORT_INFO_EXT2_SPEED_SUPPORTED, 1);
        fm_field_set(end->info, FM_PORT_INFO_EXT2_SPEED_ACTIVE, 0);
        fm_field_set(end->info, FM_PORT_INFO_EXT_SPEED_ACTIVE, 8);
    }
    rig_discover();
    assert_lists(FM_LISTING_LINKS, "\"b\" ( Could be 212.5 Gbps)\n");
}

TEST(an_unknown_speed_is_never_a_lower_one)
{
    struct scripted_node *hub = two_hosts(FM_SPEED_XDR, FM_SPEED_XDR);
    fm_field_set(hub->ports[2].info, FM_PORT_INFO_EXT2_SPEED_ACTIVE, 2);
    rig_discover();
    assert_lists(FM_LISTING_TOPOLOGY, "# \"b\" lid 769 4x???\n");
    assert_lists(FM_LISTING_LINKS, "( 4X      undefined (2) Active/  LinkUp)");
}

TEST(more_than_255_chassis_keep_their_numbers)
{
    enum { LEAVES = 130, HOSTS = 4 };
    rig_use(scripted_leaf_spine(LEAVES, 1, HOSTS));
    rig_discover();
    unsigned hosts = 0;
    for (size_t i = 0; i < fm_fabric_node_count(rig.fabric); i++) {
        struct fm_node *node = (struct fm_node *)fm_fabric_node(rig.fabric, i);
        node->system_guid = node->type == FM_NODE_ADAPTER ? 1 + hosts++ / 2 : 0;
    }
    struct capture capture;
    assert_true(fm_listing_write(rig.fabric, &FM_INIT(fm_listing, .by_chassis = true),
                                 capture_start(&capture), NULL));
    char *text = capture_end(&capture);
    assert_contains(text, "\nChassis 260 (guid 0x1)\n");
    free(text);
}

static struct capture save_cache(void)
{
    struct capture capture;
    assert_true(fm_cache_write(rig_discover(), capture_start(&capture), NULL));
    capture_end(&capture);
    return capture;
}

static struct fm_fabric *load(const char *bytes, size_t length)
{
    struct fm_error error;
    struct input input = {.bytes = (char *)bytes, .length = length};
    struct fm_fabric *fabric = cache_read("saved", &input, &error);
    if (!fabric) {
        assert_int_equal(error.kind, FM_ERROR_INPUT);
        assert_contains(error.message, "saved: this cache ");
    }
    return fabric;
}

TEST(a_cache_keeps_xdr)
{
    two_hosts(FM_SPEED_NDR, FM_SPEED_XDR);
    struct capture cache = save_cache();
    struct fm_fabric *loaded = fm_fabric_read(file_with_bytes(cache.text, cache.length).text, NULL);
    assert_non_null(loaded);
    assert_int_equal(fm_fabric_gap_count(loaded), 0);
    char *text = list(loaded, FM_LISTING_LINK_LINES);
    assert_contains(text, "212.5 Gbps");
    assert_lists(FM_LISTING_LINK_LINES, text);
    free(text);
    fm_fabric_free(loaded);
    free(cache.text);
}

static void mute_parts_of_hub(struct scripted_fabric *wire, struct exchange *exchange)
{
    (void)wire;
    bool at_hub = exchange->entry && exchange->entry->node->type == FM_NODE_SWITCH;
    bool is_port_3 = exchange->attribute == FM_ATTR_PORT_INFO && exchange->request[23] == 3;
    if (at_hub && (is_port_3 || exchange->attribute == FM_ATTR_NODE_DESCRIPTION ||
                   exchange->attribute == FM_ATTR_SWITCH_INFO))
        exchange_set_status(exchange, 0x000c);
}

TEST(a_cache_keeps_each_kind_of_gap)
{
    two_hosts(FM_SPEED_HDR, FM_SPEED_HDR);
    rig_node("b")->silent = true;
    rig.wire->script = mute_parts_of_hub;
    struct capture cache = save_cache();
    fm_fabric_free(rig.fabric);
    rig.fabric = load(cache.text, cache.length);
    rig_assert_gaps("NodeDescription of 0x0000000000002000: not read; "
                    "SwitchInfo of 0x0000000000002000: not read; "
                    "the node beyond 0x0000000000002000 port 2: not read; "
                    "PortInfo of 0x0000000000002000 port 3: not read");
    free(cache.text);
}

TEST(a_cache_that_is_cut_off_anywhere_is_refused)
{
    two_hosts(FM_SPEED_HDR, FM_SPEED_HDR);
    struct capture cache = save_cache();
    for (size_t length = 0; length < cache.length; length++)
        assert_null(load(cache.text, length));
    assert_null(load(cache.text, cache.length + 1));
    free(cache.text);
}

TEST(a_cache_with_any_byte_changed_is_refused_or_can_be_listed)
{
    two_hosts(FM_SPEED_HDR, FM_SPEED_HDR);
    struct capture cache = save_cache();
    static const uint8_t flips[] = {0x01, 0x02, 0xff};
    size_t refused = 0;
    for (size_t i = 0; i < cache.length * COUNT_OF(flips); i++) {
        uint8_t *byte = (uint8_t *)cache.text + i / COUNT_OF(flips);
        *byte ^= flips[i % COUNT_OF(flips)];
        struct fm_fabric *fabric = load(cache.text, cache.length);
        *byte ^= flips[i % COUNT_OF(flips)];
        refused += !fabric;
        for (int format = FM_LISTING_TOPOLOGY; fabric && format <= FM_LISTING_LINK_LINES; format++)
            free(list(fabric, format));
        fm_fabric_free(fabric);
    }
    assert_in_range(refused, sizeof(struct cache_header), cache.length);
    free(cache.text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(ndr_and_xdr_have_their_names_and_lane_rates),
        RIG_TEST(an_xdr_link_at_ndr_could_be_faster),
        RIG_TEST(an_unknown_speed_is_never_a_lower_one),
        RIG_TEST(more_than_255_chassis_keep_their_numbers),
        RIG_TEST(a_cache_keeps_xdr),
        RIG_TEST(a_cache_keeps_each_kind_of_gap),
        RIG_TEST(a_cache_that_is_cut_off_anywhere_is_refused),
        RIG_TEST(a_cache_with_any_byte_changed_is_refused_or_can_be_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
