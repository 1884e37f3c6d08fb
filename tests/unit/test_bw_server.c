/* The server against clients that misbehave before any device is needed. */
#include "base/memory.h"
#include "rdma/bw/clock.h"
#include "rdma/bw/options.h"
#include "rdma/bw/server/admission.h"
#include "rdma/bw/server/server.h"
#include "support/testing.h"

#include <string.h>
#include <sys/un.h>
#include <unistd.h>

static struct fm_bw_options options;
static struct lobby lobby;
static struct fm_label last_line;

static void keep_line(const char *line, void *user)
{
    (void)user;
    last_line = fm_label_format("%s", line);
}

static void open_lobby(void)
{
    assert_true(options_complete(&options, &FM_INIT(fm_bw_options, .log = keep_line), NULL));
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
    /* With no name, the kernel makes one up. */
    assert_int_equal(bind(listener, &(struct sockaddr){.sa_family = AF_UNIX}, sizeof(sa_family_t)),
                     0);
    assert_int_equal(listen(listener, 1), 0);
    lobby_open(&lobby, listener, &options);
}

static bool admits(void)
{
    struct channel admitted;
    if (!lobby_admit(&lobby, &admitted, &(struct plan){0}))
        return false;
    channel_close(&admitted);
    return true;
}

static void take_seat(struct channel *client)
{
    struct sockaddr_un address;
    socklen_t length = sizeof address;
    assert_int_equal(getsockname(lobby.listener, (struct sockaddr *)&address, &length), 0);
    channel_open(client, socket(AF_UNIX, SOCK_STREAM, 0), now_ms() + MAX_MS);
    assert_int_equal(connect(client->socket, (struct sockaddr *)&address, length), 0);
    assert_false(admits());
}

TEST(silent_connections_cannot_keep_a_client_out)
{
    static struct channel clients[LOBBY_SEATS + 1];
    open_lobby();
    for (size_t i = 0; i <= LOBBY_SEATS; i++)
        take_seat(&clients[i]);
    assert_contains(last_line.text, "others are waiting");
    assert_true(channel_send(&clients[LOBBY_SEATS], MESSAGE(PLAN, .plan = plan_from(&options))));
    assert_true(admits());
    for (size_t i = 0; i <= LOBBY_SEATS; i++)
        channel_close(&clients[i]);
    lobby_close(&lobby);
}

TEST(heartbeats_do_not_keep_a_seat)
{
    struct channel client;
    open_lobby();
    lobby.patience_ms = -1;
    take_seat(&client);
    assert_true(channel_send(&client, &(struct message){.type = MESSAGE_HEARTBEAT}));
    assert_false(admits());
    assert_string_equal(last_line.text, "turned away a connection: it asked for nothing");
    channel_close(&client);
    lobby_close(&lobby);
}

TEST(another_version_is_told_so)
{
    struct channel client;
    struct message reply;
    open_lobby();
    take_seat(&client);
    assert_int_equal(write(client.socket, "FMBW\0\7\0\3\0\0\0\0", FRAME_HEADER), FRAME_HEADER);
    assert_false(admits());
    assert_contains(last_line.text, "speaks version 7");
    assert_true(channel_expect(&client, MESSAGE_REFUSAL, &reply));
    channel_close(&client);
    lobby_close(&lobby);
}

TEST(a_client_that_gave_up_does_not_use_up_the_one_test)
{
    struct channel client;
    open_lobby();
    take_seat(&client);
    assert_true(channel_send(&client, MESSAGE(PLAN, .plan = plan_from(&options))));
    channel_close(&client);
    assert_false(admits());
    assert_contains(last_line.text, "it has left");
    lobby_close(&lobby);
}

TEST(a_server_with_a_secret_serves_only_who_knows_it)
{
    static const char *const guesses[] = {"", "sesam", "sesamE", "sesame!", "sesame"};
    open_lobby();
    struct plan plan = plan_from(&options);
    options.secret = "sesame";
    for (size_t i = 0; i < COUNT_OF(guesses); i++) {
        struct channel client;
        take_seat(&client);
        snprintf(plan.secret, sizeof plan.secret, "%s", guesses[i]);
        assert_true(channel_send(&client, MESSAGE(PLAN, .plan = plan)));
        assert_int_equal(admits(), i == COUNT_OF(guesses) - 1);
        assert_contains(last_line.text, "does not know this server's secret");
        channel_close(&client);
    }
    lobby_close(&lobby);
}

static union ip_address address_of(const char *text)
{
    union ip_address address;
    assert_true(ip_parse(text, "", 0, &address));
    return address;
}

TEST(only_private_local_and_allowed_addresses_are_served)
{
    static const struct {
        const char *client, *allow;
        bool served;
    } cases[] = {
        {"10.200.0.1", NULL, true},
        {"172.31.255.255", NULL, true},
        {"172.32.0.0", NULL, false},
        {"::ffff:192.168.9.9", NULL, true},
        {"127.0.0.1", NULL, true},
        {"::1", NULL, true},
        {"fd12::1", NULL, true},
        {"fe80::1", NULL, true},
        {"::a00:1", NULL, false},
        {"192.0.2.127", NULL, true},
        {"::ffff:192.0.2.127", NULL, true},
        {"192.0.2.128", NULL, false},
        {"2001:db8:0:1::9", NULL, true},
        {"2001:db8:0:2::9", NULL, false},
        {"198.51.100.9", NULL, false},
        {"203.0.113.9", "203.0.113.9", true},
        {"203.0.113.9", "203.0.113.8", false},
        {"203.0.113.9", "2001:db8::/32, 203.0.113.8/31", true},
        {"203.0.113.9", "::/0", false},
        {"2001:db8:0:2::9", "0.0.0.0/0", false},
        {"203.0.113.9", "any", true},
        {"2001:db8:0:2::9", "any", true},
    };
    union ip_address own[] = {address_of("192.0.2.1"),       address_of("255.255.255.128"),
                              address_of("2001:db8:0:1::1"), address_of("ffff:ffff:ffff:ffff::"),
                              address_of("198.51.100.1"),    address_of("255.255.255.0")};
    struct ifaddrs down = {.ifa_addr = &own[4].any, .ifa_netmask = &own[5].any};
    struct ifaddrs bare = {&down, .ifa_flags = IFF_UP};
    struct ifaddrs v6 = {&bare, .ifa_flags = IFF_UP, &own[2].any, &own[3].any};
    struct ifaddrs v4 = {&v6, .ifa_flags = IFF_UP, &own[0].any, &own[1].any};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        union ip_address client = address_of(cases[i].client);
        assert_true(admission_check_list(cases[i].allow, NULL));
        if (admission_allows(&client, &v4, cases[i].allow) != cases[i].served)
            fail_msg("%s", cases[i].client);
    }
    static const char *const wrong[] = {"", "node01", "10.0.0.0/33", "10.0.0.0/", "10.0.0.1,"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(admission_check_list(wrong[i], NULL));
}

/* The client sends these, up to a NULL, and then BYE. */
static void assert_served_as(const char *code, const struct message *const *messages)
{
    int sockets[SIDES];
    struct channel ends[SIDES];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets), 0);
    for (enum side side = CLIENT; side < SIDES; side++)
        channel_open(&ends[side], sockets[side], now_ms() + MAX_MS);
    for (; *messages; messages++)
        assert_true(channel_send(&ends[CLIENT], *messages));
    assert_true(channel_send(&ends[CLIENT], &(struct message){.type = MESSAGE_BYE}));

    assert_true(options_complete(&options, NULL, NULL));
    struct plan plan = plan_from(&options);
    struct fm_bw_result *result = result_new(NULL);
    session_serve(&ends[SERVER], &plan, &(struct offers){0}, (struct limits){5, GIB}, result);
    assert_string_equal(fm_findings_get(result->findings, 0)->code, code);
    assert_null(fm_bw_result_measurement(result, 0));
    fm_bw_result_free(result);

    struct message reply;
    assert_true(channel_expect(&ends[CLIENT], MESSAGE_ACCEPT, &reply));
    assert_int_equal(reply.acceptance.deadline_ms, 5000);
    channel_close(&ends[CLIENT]);
    channel_close(&ends[SERVER]);
}

#define MESSAGES(...) ((const struct message *const[]){__VA_ARGS__, NULL})

TEST(the_clients_verdict_is_the_servers)
{
    assert_served_as("path-dead",
                     MESSAGES(MESSAGE(FINDING, .finding = {.code = "path-dead",
                                                           .severity = FM_SEVERITY_ERROR})));
}

TEST(a_test_that_never_ran_cannot_be_called_a_success)
{
    assert_served_as("protocol-mismatch", MESSAGES(NULL));
    assert_served_as("protocol-mismatch", MESSAGES(MESSAGE(SUMMARY, .summary.passed = true),
                                                   MESSAGE(MEASUREMENT, .measurement.gbps = 400)));
}

TEST(requests_out_of_turn_end_the_session)
{
    const struct trial trial = {.size = 1, .depth = 1, .count = 1, .stall_ms = 1, .limit_ms = 1};
    const struct message *ending =
        MESSAGE(FINDING, .finding = {.code = "unreached", .severity = FM_SEVERITY_ERROR});
    assert_served_as("protocol-mismatch", MESSAGES(MESSAGE(TRIAL, .trial = trial), ending));
    assert_served_as("protocol-mismatch", MESSAGES(MESSAGE(KNOCK, .knock.wait_ms = 1), ending));
    const struct path unoffered = {.server_offer = 3, .mtu = 256, .ack_timeout = 1};
    assert_served_as("protocol-mismatch", MESSAGES(MESSAGE(PATH, .path = unoffered),
                                                   MESSAGE(DETAILS, .details.psn = 1), ending));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(silent_connections_cannot_keep_a_client_out),
        cmocka_unit_test(heartbeats_do_not_keep_a_seat),
        cmocka_unit_test(another_version_is_told_so),
        cmocka_unit_test(a_client_that_gave_up_does_not_use_up_the_one_test),
        cmocka_unit_test(a_server_with_a_secret_serves_only_who_knows_it),
        cmocka_unit_test(only_private_local_and_allowed_addresses_are_served),
        cmocka_unit_test(the_clients_verdict_is_the_servers),
        cmocka_unit_test(a_test_that_never_ran_cannot_be_called_a_success),
        cmocka_unit_test(requests_out_of_turn_end_the_session),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
