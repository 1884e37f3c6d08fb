#include "base/memory.h"
#include "rdma/bw/clock.h"
#include "rdma/bw/control/channel.h"
#include "support/testing.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

static struct message round_trip(const struct message *sent)
{
    char body[MAX_BODY];
    struct message got;
    assert_true(message_decode(sent->type, body, message_encode(sent, body), &got));
    return got;
}

static bool decodes(unsigned type, const char *body)
{
    return message_decode(type, body, strlen(body), &(struct message){0});
}

TEST(values_at_their_limits_survive_the_wire)
{
    struct details details = {
        .address = UINT64_MAX, .rkey = UINT32_MAX, .psn = 0xffffff, .needs_grh = true};
    details.qp_numbers[FM_BW_MAX_QUEUE_PAIRS - 1] = 0xffffff;
    struct message got = round_trip(MESSAGE(DETAILS, .details = details));
    assert_true(got.details.address == UINT64_MAX && got.details.rkey == UINT32_MAX &&
                got.details.needs_grh);
    assert_memory_equal(got.details.qp_numbers, details.qp_numbers, sizeof details.qp_numbers);

    struct outcome outcome = {.cpu_node = FM_UNKNOWN, .peak_gbps = NAN};
    outcome.growth.values[COUNTER_COUNT - 1] = INT64_MAX;
    got = round_trip(MESSAGE(OUTCOME, .outcome = outcome));
    assert_true(got.outcome.cpu_node == FM_UNKNOWN && isnan(got.outcome.peak_gbps));
    assert_memory_equal(&got.outcome.growth, &outcome.growth, sizeof outcome.growth);
}

TEST(the_longest_finding_fits_a_frame)
{
    struct shared_finding finding = {.code = "x", .severity = FM_SEVERITY_ERROR};
    memset(finding.message, '"', sizeof finding.message - 1);
    memset(finding.advice, '\\', sizeof finding.advice - 1);
    assert_string_equal(round_trip(MESSAGE(FINDING, .finding = finding)).finding.advice,
                        finding.advice);
}

TEST(every_field_must_be_there_and_in_range)
{
    assert_true(
        decodes(MESSAGE_DONE, "{\"failed\":false,\"messages\":\"1\",\"fewest\":1,\"later\":[]}"));
    static const char *const wrong[] = {
        "",
        "[]",
        "{\"failed\":false,\"messages\":\"1\"",
        "{\"failed\":false,\"messages\":\"1\"}",
        "{\"failed\":0,\"messages\":\"1\",\"fewest\":1}",
        "{\"failed\":false,\"messages\":\"-1\",\"fewest\":1}",
        "{\"failed\":false,\"messages\":1,\"fewest\":1}",
        "{\"failed\":false,\"messages\":\"1\",\"fewest\":1.5}",
        "{\"failed\":false,\"messages\":\"1\",\"fewest\":4294967296}",
    };
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(decodes(MESSAGE_DONE, wrong[i]));
    assert_false(decodes(0, "{}"));
    assert_false(decodes(MESSAGE_TYPES, "{}"));
}

static bool survives(const struct message *message)
{
    char body[MAX_BODY];
    return message_decode(message->type, body, message_encode(message, body), &(struct message){0});
}

TEST(a_plan_cannot_ask_for_more_than_the_arrays_hold)
{
    const struct plan good = {.operation = FM_BW_SEND,
                              .smallest = 1,
                              .largest = FM_BW_MAX_MESSAGE_SIZE,
                              .queue_pairs = FM_BW_MAX_QUEUE_PAIRS,
                              .depth = FM_BW_MAX_DEPTH,
                              .deadline_ms = MAX_MS};
    assert_true(survives(MESSAGE(PLAN, .plan = good)));
    struct plan wrong[] = {good, good, good, good, good, good};
    wrong[0].operation++;
    wrong[1].smallest--;
    wrong[2].largest++;
    wrong[3].queue_pairs++;
    wrong[4].depth++;
    wrong[5].deadline_ms++;
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(survives(MESSAGE(PLAN, .plan = wrong[i])));
}

TEST(text_from_a_peer_is_printable_and_an_address_is_an_address)
{
    struct message got = round_trip(MESSAGE(REFUSAL, .refusal.reason = "a\033[2J\nb\xff"));
    assert_string_equal(got.refusal.reason, "a?[2J?b?");
    assert_true(survives(MESSAGE(OFFER, .offer = {.gid = "fe80::1", .ip = "192.0.2.1"})));
    assert_false(survives(MESSAGE(OFFER, .offer.ip = "192.0.2.1; reboot")));
}

/* Returns the peer's socket. */
static int open_channel(struct channel *channel)
{
    int sockets[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets), 0);
    channel_open(channel, sockets[0], now_ms() + MAX_MS);
    return sockets[1];
}

TEST(a_frame_may_come_a_byte_at_a_time_after_a_heartbeat)
{
    static const char frames[] = "FMBW\0\2\0\2\0\0\0\2{}FMBW\0\2\0\17\0\0\0\2{}";
    struct channel channel;
    struct message message;
    int peer = open_channel(&channel);
    for (size_t i = 0; i < sizeof frames - 1; i++) {
        assert_false(channel_take(&channel, &message));
        assert_int_equal(write(peer, &frames[i], 1), 1);
    }
    assert_true(channel_take(&channel, &message));
    assert_int_equal(message.type, MESSAGE_BYE);
    channel_close(&channel);
    close(peer);
}

TEST(each_way_to_lose_a_peer_is_told_apart)
{
    static const struct {
        char bytes[FRAME_HEADER + 3];
        size_t length;
        const char *failure;
    } cases[] = {
        {"", 0, "closed the connection"},
        {"FMBW\0\2\0\3\0\0\0\11{}", 14, "closed the connection"},
        {"G", 1, "not fabricmap's control protocol"},
        {"FMBW\0\2\0\3\0\0\100\1", 12, "not fabricmap's control protocol"},
        {"FMBW\0\2\0\17\0\0\0\2{}", 14, "not fabricmap's control protocol"},
        {"FMBW\0\1\0\3\0\0\0\0", 12, "version 1 of the control protocol, not version 2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct channel channel;
        int peer = open_channel(&channel);
        assert_int_equal(write(peer, cases[i].bytes, cases[i].length), cases[i].length);
        close(peer);
        assert_false(channel_expect(&channel, MESSAGE_PLAN, &(struct message){0}));
        assert_contains(channel_failure(&channel).text, cases[i].failure);
        channel_close(&channel);
    }
}

TEST(silence_and_the_deadline_end_a_wait)
{
    struct channel channel;
    int peer = open_channel(&channel);
    channel.silence_ms = 1;
    assert_false(channel_receive(&channel, &(struct message){0}));
    assert_int_equal(channel.state, CHANNEL_SILENT);

    channel_open(&channel, channel.socket, now_ms() - 1);
    assert_false(channel_beat(&channel));
    assert_int_equal(channel.state, CHANNEL_OVERTIME);
    channel_close(&channel);
    close(peer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_at_their_limits_survive_the_wire),
        cmocka_unit_test(the_longest_finding_fits_a_frame),
        cmocka_unit_test(every_field_must_be_there_and_in_range),
        cmocka_unit_test(a_plan_cannot_ask_for_more_than_the_arrays_hold),
        cmocka_unit_test(text_from_a_peer_is_printable_and_an_address_is_an_address),
        cmocka_unit_test(a_frame_may_come_a_byte_at_a_time_after_a_heartbeat),
        cmocka_unit_test(each_way_to_lose_a_peer_is_told_apart),
        cmocka_unit_test(silence_and_the_deadline_end_a_wait),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
