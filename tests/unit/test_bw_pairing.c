/* From the ports of two hosts to the pair of addresses that is tried first. */
#include "rdma/bw/client/pairing.h"
#include "rdma/bw/labels.h"
#include "support/testing.h"

#include <net/if_arp.h>
#include <netpacket/packet.h>
#include <string.h>

static struct offers offers[SIDES];

static void start(void)
{
    memset(offers, 0, sizeof offers);
}

static struct offer *add_offer(enum side side, const char *device)
{
    struct offer *offer = &offers[side].items[offers[side].count++];
    *offer = (struct offer){.port = 1, .state = FM_PORT_ACTIVE, .mtu = 4096, .mbps = 200000};
    snprintf(offer->device, sizeof offer->device, "%s", device);
    return offer;
}

static struct offer *infiniband(enum side side, const char *device, const char *gid,
                                uint32_t sm_lid)
{
    struct offer *offer = add_offer(side, device);
    snprintf(offer->gid, sizeof offer->gid, "%s", gid);
    offer->sm_lid = sm_lid;
    return offer;
}

static struct offer *roce(enum side side, const char *ip, int version)
{
    struct offer *offer = add_offer(side, "roce0");
    offer->ethernet = true;
    offer->roce_v2 = version == 2;
    offer->gid_index = offers[side].count - 1;
    snprintf(offer->ip, sizeof offer->ip, "%s", ip);
    snprintf(offer->gid, sizeof offer->gid, "%s%s", strchr(ip, ':') ? "" : "::ffff:", ip);
    return offer;
}

static struct fm_label route_from_10_1(const char *destination, const char *netdev)
{
    (void)netdev;
    return fm_label_format("%s", strchr(destination, ':') ? "" : "10.1.0.2");
}

static struct pairs ranked(bool excluded)
{
    return pairs_rank(offers, excluded, route_from_10_1);
}

static void assert_best(const struct offer *client, const struct offer *server)
{
    struct pairs pairs = ranked(false);
    assert_in_range(pairs.count, 1, MAX_PAIRS);
    assert_ptr_equal(pairs.items[0].ends[CLIENT], client);
    assert_ptr_equal(pairs.items[0].ends[SERVER], server);
}

TEST(roce_takes_the_version_2_gid_of_the_routes_source)
{
    start();
    roce(CLIENT, "fe80::1", 1);
    roce(CLIENT, "fe80::1", 2);
    roce(CLIENT, "10.2.0.9", 2);
    roce(CLIENT, "10.1.0.2", 1);
    const struct offer *client = roce(CLIENT, "10.1.0.2", 2);
    roce(SERVER, "fe80::2", 1);
    roce(SERVER, "fe80::2", 2);
    roce(SERVER, "10.2.0.2", 1);
    assert_best(client, roce(SERVER, "10.2.0.2", 2));
}

TEST(a_gid_that_the_user_ruled_out_is_ranked_apart)
{
    start();
    const struct offer *named = roce(CLIENT, "172.16.1.2", 2);
    roce(CLIENT, "10.1.0.2", 2)->excluded = true;
    assert_best(named, roce(SERVER, "10.2.0.2", 2));
    assert_int_equal(ranked(false).count, 1);
    assert_string_equal(ranked(true).items[0].ends[CLIENT]->ip, "10.1.0.2");
}

TEST(infiniband_without_ipoib_keeps_to_its_rail)
{
    start();
    const struct offer *client = infiniband(CLIENT, "mlx5_1", "fe80::1", 1);
    infiniband(SERVER, "mlx5_0", "fe80::2", 1);
    const struct offer *same_name = infiniband(SERVER, "mlx5_1", "fe80::3", 1);
    infiniband(SERVER, "mlx5_2", "fe80::4", 1);
    assert_best(client, same_name);
}

TEST(infiniband_prefers_the_same_subnet_manager_and_then_the_faster_port)
{
    start();
    infiniband(CLIENT, "mlx5_0", "fe80::1", 7)->mbps = 100000;
    const struct offer *client = infiniband(CLIENT, "mlx5_1", "fe80::2", 7);
    infiniband(SERVER, "mlx5_1", "fe80::3", 1);
    assert_best(client, infiniband(SERVER, "mlx5_0", "fe80::4", 7));
}

TEST(the_port_whose_address_was_named_beats_a_faster_one)
{
    start();
    infiniband(CLIENT, "mlx5_0", "fe80::1", 1);
    infiniband(SERVER, "mlx5_0", "fe80::2", 1);
    struct offer *client = roce(CLIENT, "10.1.0.2", 2), *server = roce(SERVER, "10.2.0.2", 2);
    client->mbps = server->mbps = 25000;
    client->on_route = server->on_route = true;
    assert_best(client, server);
}

TEST(a_management_route_that_ends_at_no_rdma_port_does_not_count)
{
    start();
    struct offer *management = roce(CLIENT, "10.1.0.2", 2);
    management->on_route = true;
    management->mbps = 25000;
    roce(SERVER, "10.9.0.2", 2);
    const struct offer *client = infiniband(CLIENT, "mlx5_0", "fe80::1", 1);
    assert_best(client, infiniband(SERVER, "mlx5_0", "fe80::2", 1));
}

TEST(addresses_that_cannot_meet_make_no_pair)
{
    start();
    infiniband(CLIENT, "mlx5_0", "fe80::1", 1);
    infiniband(SERVER, "mlx5_0", "fec0:0:0:1::2", 1);
    infiniband(SERVER, "mlx5_1", "fe80::3", 1)->state = FM_PORT_INIT;
    roce(CLIENT, "10.1.0.2", 2);
    roce(SERVER, "10.2.0.2", 1);
    roce(SERVER, "fd00::2", 2);
    assert_int_equal(ranked(false).count, 0);
}

/* A host with one InfiniBand adapter: port 1 is active, and port 2 has no subnet manager. */
static const struct fm_host_device adapter;
static const struct fm_host_gid port_gid = {.bytes = {0xfe, 0x80, [14] = 0x12, 0x34}, .type = "IB"};
static const struct fm_host_port ports[] = {
    {.next = &ports[1],
     .device = &adapter,
     .number = 1,
     .link_layer = FM_LINK_LAYER_INFINIBAND,
     .state = FM_PORT_ACTIVE,
     .gbps = 200,
     .guid = 0x1234,
     .lid = 12,
     .sm_lid = 1,
     .mtu = 4096,
     .gids = &port_gid},
    {.device = &adapter,
     .number = 2,
     .link_layer = FM_LINK_LAYER_INFINIBAND,
     .state = FM_PORT_INIT,
     .lid = FM_UNKNOWN,
     .mtu = FM_UNKNOWN},
};
static const struct fm_host_device adapter = {
    .name = "mlx5_0", .verbs = FM_VERBS_USABLE, .pcie = {16, 16}, .numa_node = 1, .ports = ports};

TEST(an_infiniband_port_needs_no_ip_address)
{
    const struct inventory inventory = {.devices = &adapter};
    assert_true(offers_list(&inventory, &(struct fm_bw_options){0}, "192.0.2.1", offers, NULL));
    const struct offer *offer = offers->items;
    assert_int_equal(offers->count, 2);
    assert_true(offer_is_usable(&offer[0]) && !offer_is_usable(&offer[1]));
    assert_string_equal(offer_label(offer).text, "mlx5_0 port 1, LID 12");
    assert_string_equal(offer->gid, "fe80::1234");
    assert_true(!*offer->ip && !offer->on_route && offer->mbps == 200000 &&
                offer->port_guid == 0x1234);
    assert_string_equal(offer->pcie, "16 GT/s x16");
}

TEST(ipoib_is_found_by_the_guid_in_its_hardware_address)
{
    union {
        struct sockaddr_ll link;
        uint8_t bytes[offsetof(struct sockaddr_ll, sll_addr) + 20];
    } hardware = {
        .link = {.sll_family = AF_PACKET, .sll_hatype = ARPHRD_INFINIBAND, .sll_halen = 20}};
    memcpy(hardware.bytes + sizeof hardware.bytes - 16, port_gid.bytes, 16);
    struct sockaddr_in first = {.sin_family = AF_INET}, second = first;
    inet_pton(AF_INET, "192.0.2.1", &first.sin_addr);
    inet_pton(AF_INET, "192.0.2.2", &second.sin_addr);
    char partition[] = "ib0.8001", tunnel[] = "tun0";
    struct ifaddrs interfaces[] = {
        {.ifa_next = &interfaces[1], .ifa_name = partition, .ifa_addr = (void *)&hardware},
        {.ifa_next = &interfaces[2], .ifa_name = partition, .ifa_addr = (void *)&first},
        {.ifa_next = &interfaces[3], .ifa_name = partition, .ifa_addr = (void *)&second},
        {.ifa_name = tunnel},
    };
    const struct inventory inventory = {.devices = &adapter, .interfaces = interfaces};
    assert_true(offers_list(&inventory, &(struct fm_bw_options){0}, "192.0.2.2", offers, NULL));
    assert_string_equal(offers->items->ip, "192.0.2.2");
    assert_true(offers->items->on_route);
    assert_true(offers_list(&inventory, &(struct fm_bw_options){0}, "198.51.100.1", offers, NULL));
    assert_string_equal(offers->items->ip, "192.0.2.1");
    assert_false(offers->items->on_route);
}

static void assert_no_offer(const struct fm_host_device *devices, struct fm_bw_options options,
                            const char *why)
{
    struct fm_error error;
    assert_false(
        offers_list(&(struct inventory){.devices = devices}, &options, "", offers, &error));
    assert_contains(error.message, why);
}

TEST(a_choice_that_does_not_exist_is_named)
{
    assert_no_offer(NULL, (struct fm_bw_options){0}, "no RDMA device");
    assert_no_offer(&adapter, (struct fm_bw_options){.device = "mlx5_9"}, "this host has mlx5_0");
    assert_no_offer(&adapter, (struct fm_bw_options){.port = 3}, "no port 3");
    assert_no_offer(&adapter, (struct fm_bw_options){.gid_index = FM_BW_SET(3)}, "no GID 3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(roce_takes_the_version_2_gid_of_the_routes_source),
        cmocka_unit_test(a_gid_that_the_user_ruled_out_is_ranked_apart),
        cmocka_unit_test(infiniband_without_ipoib_keeps_to_its_rail),
        cmocka_unit_test(infiniband_prefers_the_same_subnet_manager_and_then_the_faster_port),
        cmocka_unit_test(the_port_whose_address_was_named_beats_a_faster_one),
        cmocka_unit_test(a_management_route_that_ends_at_no_rdma_port_does_not_count),
        cmocka_unit_test(addresses_that_cannot_meet_make_no_pair),
        cmocka_unit_test(an_infiniband_port_needs_no_ip_address),
        cmocka_unit_test(ipoib_is_found_by_the_guid_in_its_hardware_address),
        cmocka_unit_test(a_choice_that_does_not_exist_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
