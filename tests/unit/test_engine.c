#include "mad/header.h"
#include "support/scripted_fabric.h"
#include "support/testing.h"

#include <string.h>

enum { HOST2 = 0x201, HOST3 = 0x301, SECOND_US = 1000000 };

static struct scripted_fabric *wire;
static struct fm_context *context;
static struct fm_error error;
static unsigned script_value;

static void reopen(const struct fm_options *options)
{
    fm_context_close(context);
    context = scripted_open(wire, options);
}

static int set_up(void **state)
{
    (void)state;
    wire = scripted_leaf_spine(4, 2, 10);
    context = scripted_open(wire, NULL);
    script_value = 0;
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    fm_context_close(context);
    scripted_free(wire);
    return 0;
}

static void play(void (*script)(struct scripted_fabric *, struct exchange *), unsigned value)
{
    wire->script = script;
    script_value = value;
}

static const struct fm_reply *get(uint16_t lid, enum fm_attribute attribute)
{
    return fm_query(context, &FM_INIT(fm_request, .to.lid = lid, .attribute = attribute), &error);
}

static void assert_describes_host2(void)
{
    const struct fm_reply *reply = get(HOST2, FM_ATTR_NODE_DESCRIPTION);
    assert_non_null(reply);
    assert_string_equal(reply->data, "host2");
}

struct outcome {
    unsigned calls;
    enum fm_error_kind kind;
    char text[FM_SMP_DATA_SIZE];
    int64_t at_us;
};

static void note(const struct fm_reply *reply, const struct fm_error *failure, void *user)
{
    struct outcome *outcome = user;
    outcome->calls++;
    outcome->at_us = wire->now_us;
    if (reply)
        memcpy(outcome->text, reply->data, sizeof outcome->text);
    else
        outcome->kind = failure->kind;
}

static void submit(unsigned host, enum fm_attribute attribute, struct outcome *outcome)
{
    struct fm_request request =
        FM_INIT(fm_request, .to.lid = (uint16_t)(host << 8 | 1), .attribute = attribute);
    assert_true(fm_submit(context, &request, note, outcome, &error));
}

static void shuffle(struct scripted_fabric *fabric, struct exchange *exchange)
{
    exchange->delay_us = 100 + fabric->sent * 7919 % 5000;
    exchange->twice = true;
}

TEST(reordered_and_repeated_replies_reach_their_own_handlers_once)
{
    struct outcome outcomes[40] = {0};
    play(shuffle, 0);
    for (unsigned i = 0; i < 40; i++)
        submit(i + 1, FM_ATTR_NODE_DESCRIPTION, &outcomes[i]);
    assert_true(fm_wait(context, &error));
    for (unsigned i = 0; i < 40; i++) {
        assert_int_equal(outcomes[i].calls, 1);
        assert_string_equal(outcomes[i].text, fm_label_format("host%u", i + 1).text);
    }
    assert_int_equal(wire->sent, 40);
    assert_int_equal(fm_context_statistics(context)->discarded, 39);
}

TEST(smps_and_gmps_fill_separate_windows)
{
    struct outcome outcome = {0};
    for (unsigned i = 0; i < 400; i++) {
        submit(i / 10 + 1, FM_ATTR_NODE_DESCRIPTION, &outcome);
        submit(i / 10 + 1, FM_ATTR_PORT_COUNTERS, &outcome);
    }
    assert_true(fm_wait(context, &error));
    assert_int_equal(outcome.calls, 800);
    assert_int_equal(wire->peak_smps, 8);
    assert_int_equal(wire->peak_gmps, 64);
}

TEST(one_node_gets_two_smps_and_four_gmps_whatever_the_window)
{
    struct outcome outcome = {0};
    reopen(&FM_INIT(fm_options, .smp_window = 100));
    for (unsigned i = 0; i < 20; i++) {
        submit(2, FM_ATTR_NODE_DESCRIPTION, &outcome);
        submit(2, FM_ATTR_PORT_COUNTERS, &outcome);
    }
    assert_true(fm_wait(context, &error));
    assert_int_equal(wire->peak_smps, 2);
    assert_int_equal(wire->peak_gmps, 4);
}

static void lose_first(struct scripted_fabric *fabric, struct exchange *exchange)
{
    exchange->lost = fabric->sent <= script_value;
}

TEST(lost_mads_are_sent_again)
{
    play(lose_first, 2);
    assert_int_equal(get(HOST2, FM_ATTR_NODE_INFO)->lost_tries, 2);
    assert_int_equal(fm_context_statistics(context)->timeouts, 2);
}

TEST(silence_is_no_answer_after_two_long_tries)
{
    assert_describes_host2();
    scripted_find(wire, "host3")->silent = true;
    assert_null(get(HOST3, FM_ATTR_NODE_INFO));
    assert_int_equal(error.kind, FM_ERROR_NO_ANSWER);
    assert_string_equal(error.message, "NodeInfo from LID 769: no answer to 4 tries");
    assert_in_range(wire->now_us, 2200000, 2201000);
}

static void vanish_once(struct scripted_fabric *fabric, struct exchange *exchange)
{
    exchange->vanishes = fabric->sent == 1;
}

TEST(a_send_that_the_kernel_never_reports_has_a_deadline)
{
    play(vanish_once, 0);
    assert_describes_host2();
    assert_int_equal(wire->sent, 2);
}

static void answer_first_late(struct scripted_fabric *fabric, struct exchange *exchange)
{
    exchange->delay_us = fabric->sent == 1 ? 1010000 : 20000;
    exchange->after_time = true;
    if (fabric->sent == 1)
        memcpy(exchange->data, "stale", sizeof "stale");
}

TEST(a_late_reply_is_not_taken_for_the_retry)
{
    play(answer_first_late, 0);
    assert_describes_host2();
    assert_int_equal(fm_context_statistics(context)->discarded, 1);
}

TEST(a_slow_node_among_fast_ones_is_asked_once)
{
    scripted_find(wire, "host3")->delay_us = 400000;
    for (int i = 0; i < 10; i++) {
        for (int fast = 0; fast < 30; fast++)
            assert_describes_host2();
        assert_non_null(get(HOST3, FM_ATTR_NODE_INFO));
    }
    assert_int_equal(fm_context_statistics(context)->timeouts, 0);
}

TEST(a_window_full_of_silent_nodes_holds_up_healthy_ones_for_one_timeout)
{
    struct outcome silent = {0};
    struct outcome healthy = {0};
    assert_describes_host2();
    for (unsigned host = 3; host <= 10; host++) {
        wire->nodes.items[host - 1]->silent = true;
        submit(host, FM_ATTR_NODE_INFO, &silent);
    }
    for (unsigned i = 0; i < 3000; i++)
        submit(11 + i % 30, FM_ATTR_NODE_INFO, &healthy);
    assert_true(fm_wait(context, &error));
    assert_int_equal(silent.kind, FM_ERROR_NO_ANSWER);
    assert_in_range(healthy.at_us, 1, SECOND_US + SECOND_US / 4);
}

static void spoil(struct scripted_fabric *fabric, struct exchange *exchange)
{
    if (fabric->sent > script_value)
        return;
    memcpy(exchange->data, "wrong", sizeof "wrong");
    static const enum fm_field fields[] = {MAD_ATTRIBUTE_ID, MAD_MODIFIER, MAD_CLASS, MAD_METHOD,
                                           MAD_BASE_VERSION};
    if (fabric->sent <= COUNT_OF(fields))
        fm_field_set(exchange->reply, fields[fabric->sent - 1], 4);
    else
        exchange->length = 100;
}

TEST(short_and_mismatched_replies_are_never_handed_on)
{
    play(spoil, 6);
    assert_null(get(HOST2, FM_ATTR_NODE_DESCRIPTION));
    assert_int_equal(error.kind, FM_ERROR_BAD_REPLY);
    assert_describes_host2();
    assert_int_equal(fm_context_statistics(context)->discarded, 6);
}

TEST(a_refusal_keeps_its_status_and_is_not_retried)
{
    assert_null(get(HOST2, FM_ATTR_GUID_INFO));
    assert_int_equal(error.kind, FM_ERROR_REFUSED);
    assert_int_equal(error.mad_status, 0x000c);
    assert_contains(error.message, "attribute not supported");
    assert_int_equal(wire->sent, 1);
}

static void be_busy(struct scripted_fabric *fabric, struct exchange *exchange)
{
    if (fabric->sent <= script_value)
        exchange_set_status(exchange, FM_STATUS_BUSY);
}

TEST(a_busy_node_is_asked_again_after_growing_pauses)
{
    play(be_busy, 6);
    assert_describes_host2();
    assert_true(wire->now_us >= (2 + 4 + 8 + 16 + 32 + 64) * 1000);
}

TEST(a_node_that_stays_busy_is_given_up)
{
    play(be_busy, 1000);
    assert_null(get(HOST2, FM_ATTR_NODE_INFO));
    assert_int_equal(error.mad_status, FM_STATUS_BUSY);
    assert_int_equal(wire->sent, 11);
}

static void redirect_host2(struct scripted_fabric *fabric, struct exchange *exchange)
{
    static const uint8_t redirect[] = {0, 0x50, 0, 0, 0, 0, 0x80, 2, 0, 0, 1, 7, 1, 2, 3, 4};
    (void)fabric;
    if (exchange->envelope.lid != HOST2)
        return;
    exchange_set_status(exchange, FM_STATUS_REDIRECT);
    fm_field_set(exchange->reply, MAD_ATTRIBUTE_ID, 1);
    memcpy(exchange->data + 24, redirect, sizeof redirect);
    fm_field_set(exchange->data, FM_CLASS_PORT_INFO_REDIRECT_LID, script_value);
}

TEST(a_redirect_is_followed_and_remembered)
{
    play(redirect_host2, HOST3);
    assert_non_null(get(HOST2, FM_ATTR_PORT_COUNTERS));
    assert_non_null(get(HOST2, FM_ATTR_PORT_COUNTERS));
    assert_int_equal(wire->sent, 3);
    const struct envelope *envelope = &wire->last.envelope;
    assert_int_equal(envelope->lid, HOST3);
    assert_int_equal(envelope->sl, 5);
    assert_int_equal(envelope->pkey, 0x8002);
    assert_int_equal(envelope->qp, 0x107);
    assert_int_equal(envelope->qkey, 0x01020304);
}

TEST(a_redirect_loop_ends)
{
    play(redirect_host2, HOST2);
    assert_null(get(HOST2, FM_ATTR_PORT_COUNTERS));
    assert_int_equal(error.mad_status, FM_STATUS_REDIRECT);
    assert_int_equal(wire->sent, 5);
}

TEST(redirects_by_gid_to_multicast_or_of_an_smp_are_refusals)
{
    play(redirect_host2, 0);
    assert_null(get(HOST2, FM_ATTR_PORT_COUNTERS));
    play(redirect_host2, 0xc000);
    assert_null(get(HOST2, FM_ATTR_PORT_COUNTERS));
    play(redirect_host2, HOST3);
    assert_null(get(HOST2, FM_ATTR_NODE_INFO));
    assert_int_equal(error.kind, FM_ERROR_REFUSED);
    assert_int_equal(wire->sent, 3);
}

static bool reads_as_sent(const struct fm_request *set, const struct fm_reply *current)
{
    return memcmp(set->data, current->data, set->data_length) == 0;
}

static void lose_first_set(struct scripted_fabric *fabric, struct exchange *exchange)
{
    exchange->lost = fabric->sent == 1;
    bool lost_on_the_way_out = script_value;
    if (exchange->lost && lost_on_the_way_out)
        memset(exchange->entry->info, 0, FM_SMP_DATA_SIZE);
}

static const struct fm_reply *set_port_info(bool can_check, bool lost_on_the_way_out)
{
    play(lose_first_set, lost_on_the_way_out);
    return fm_query(context,
                    &FM_INIT(fm_request, .to.lid = HOST2, .attribute = FM_ATTR_PORT_INFO,
                             .method = FM_METHOD_SET, .data = "changed", .data_length = 7,
                             .took_effect = can_check ? reads_as_sent : NULL),
                    &error);
}

TEST(a_set_is_never_repeated_blindly)
{
    assert_null(set_port_info(false, false));
    assert_contains(error.message, "may still have been carried out");
    assert_int_equal(wire->sent, 1);
}

TEST(a_set_that_took_effect_is_not_repeated)
{
    assert_non_null(set_port_info(true, false));
    assert_int_equal(wire->sets, 1);
    assert_int_equal(wire->sent, 2);
}

TEST(a_set_that_did_not_take_effect_is_repeated)
{
    assert_non_null(set_port_info(true, true));
    assert_int_equal(wire->sets, 2);
    assert_int_equal(wire->sent, 3);
}

TEST(each_key_goes_only_to_its_own_class)
{
    reopen(&FM_INIT(fm_options, .m_key = 0x1111, .sa_key = 0x2222));
    get(HOST2, FM_ATTR_NODE_INFO);
    assert_int_equal(fm_field_get(wire->last.request, SMP_M_KEY), 0x1111);
    get(HOST2, FM_ATTR_PATH_RECORD);
    assert_int_equal(fm_field_get(wire->last.request, SA_KEY), 0x2222);
    assert_int_equal(fm_field_get(wire->last.request, SMP_M_KEY), 0);
    get(HOST2, FM_ATTR_PORT_COUNTERS);
    assert_memory_equal(wire->last.request + COMMON_HEADER_SIZE, (uint8_t[40]){0}, 40);
}

TEST(a_route_that_starts_at_a_lid_carries_our_own)
{
    struct fm_address to = {.lid = HOST2, .directed = true, .route = {1, {1}}};
    fm_query(context, &FM_INIT(fm_request, .to = to, .attribute = FM_ATTR_NODE_INFO), &error);
    assert_int_equal(wire->last.envelope.lid, HOST2);
    assert_int_equal(fm_field_get(wire->last.request, SMP_DIRECTED_SLID), 0x101);
}

TEST(a_deadline_ends_every_request_and_can_be_lifted)
{
    struct outcome outcome = {0};
    scripted_find(wire, "host3")->silent = true;
    for (int i = 0; i < 30; i++)
        submit(3, FM_ATTR_NODE_INFO, &outcome);
    fm_context_set_deadline(context, 300);
    assert_false(fm_wait(context, &error));
    assert_int_equal(error.kind, FM_ERROR_STOPPED);
    assert_int_equal(outcome.calls, 30);
    assert_in_range(wire->now_us, 300000, 400001);
    fm_context_set_deadline(context, 0);
    assert_describes_host2();
}

TEST(a_local_failure_is_told_apart)
{
    wire->unplugged = true;
    assert_null(get(HOST2, FM_ATTR_NODE_INFO));
    assert_int_equal(error.kind, FM_ERROR_LOCAL);
    assert_string_equal(error.message, "the device is gone");
}

TEST(silence_is_blamed_on_a_local_port_that_has_no_sm)
{
    fm_field_set(wire->origin->info, FM_PORT_INFO_STATE, FM_PORT_INIT);
    reopen(NULL);
    assert_null(get(0x7f01, FM_ATTR_NODE_INFO));
    assert_contains(error.message, "no subnet manager has set up test0 port 1");
}

#define ENGINE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(reordered_and_repeated_replies_reach_their_own_handlers_once),
        ENGINE_TEST(smps_and_gmps_fill_separate_windows),
        ENGINE_TEST(one_node_gets_two_smps_and_four_gmps_whatever_the_window),
        ENGINE_TEST(lost_mads_are_sent_again),
        ENGINE_TEST(silence_is_no_answer_after_two_long_tries),
        ENGINE_TEST(a_send_that_the_kernel_never_reports_has_a_deadline),
        ENGINE_TEST(a_late_reply_is_not_taken_for_the_retry),
        ENGINE_TEST(a_slow_node_among_fast_ones_is_asked_once),
        ENGINE_TEST(a_window_full_of_silent_nodes_holds_up_healthy_ones_for_one_timeout),
        ENGINE_TEST(short_and_mismatched_replies_are_never_handed_on),
        ENGINE_TEST(a_refusal_keeps_its_status_and_is_not_retried),
        ENGINE_TEST(a_busy_node_is_asked_again_after_growing_pauses),
        ENGINE_TEST(a_node_that_stays_busy_is_given_up),
        ENGINE_TEST(a_redirect_is_followed_and_remembered),
        ENGINE_TEST(a_redirect_loop_ends),
        ENGINE_TEST(redirects_by_gid_to_multicast_or_of_an_smp_are_refusals),
        ENGINE_TEST(a_set_is_never_repeated_blindly),
        ENGINE_TEST(a_set_that_took_effect_is_not_repeated),
        ENGINE_TEST(a_set_that_did_not_take_effect_is_repeated),
        ENGINE_TEST(each_key_goes_only_to_its_own_class),
        ENGINE_TEST(a_route_that_starts_at_a_lid_carries_our_own),
        ENGINE_TEST(a_deadline_ends_every_request_and_can_be_lifted),
        ENGINE_TEST(a_local_failure_is_told_apart),
        ENGINE_TEST(silence_is_blamed_on_a_local_port_that_has_no_sm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
