#include "base/memory.h"
#include "rdma/bw/options.h"
#include "rdma/bw/plan.h"
#include "support/testing.h"

#include <math.h>

#define OPTIONS(...) (&FM_INIT(fm_bw_options, __VA_ARGS__))

static struct fm_bw_options completed(const struct fm_bw_options *given)
{
    struct fm_bw_options options;
    assert_true(options_complete(&options, given, NULL));
    return options;
}

static struct plan plan_for(const struct fm_bw_options *given)
{
    struct fm_bw_options options = completed(given);
    return plan_from(&options);
}

static struct fm_label objection(const struct fm_bw_options *client,
                                 const struct fm_bw_options *server)
{
    struct plan plan = plan_for(client);
    struct fm_bw_options limits = completed(server);
    return plan_objection(&plan, &limits);
}

TEST(defaults_depend_on_the_kind_of_test)
{
    struct plan plan = plan_for(NULL);
    assert_true(plan.operation == FM_BW_WRITE && plan.largest == 65536 && plan.depth == 128);
    assert_int_equal(plan.deadline_ms, 122000);
    plan = plan_for(OPTIONS(.latency = true));
    assert_true(plan.largest == 2 && plan.depth == 1);
    plan = plan_for(OPTIONS(.sweep = true, .duration_ms = 1000));
    assert_true(plan.smallest == 2 && plan.largest == 8 * MIB && plan.duration_s == 23);
}

TEST(options_of_an_older_release_end_where_their_size_says)
{
    struct fm_bw_options given = {
        .size = offsetof(struct fm_bw_options, depth), .queue_pairs = 4, .depth = 7};
    struct plan plan = plan_for(&given);
    assert_true(plan.queue_pairs == 4 && plan.depth == 128);
}

TEST(contradictions_and_values_out_of_range_are_bad_input)
{
    const struct fm_bw_options *const wrong[] = {
        OPTIONS(.sweep = true, .message_size = 1),
        OPTIONS(.iterations = 1, .duration_ms = 1),
        OPTIONS(.mtu = 1500),
        OPTIONS(.latency = true, .bidirectional = true),
        OPTIONS(.latency = true, .min_gbps = 1),
        OPTIONS(.latency = true, .iterations = FM_BW_MAX_LATENCY_SAMPLES + 1),
        OPTIONS(.duration_ms = 5000, .deadline_s = 5),
        OPTIONS(.operation = FM_BW_SEND + 1),
        OPTIONS(.queue_pairs = FM_BW_MAX_QUEUE_PAIRS + 1),
        OPTIONS(.service_level = FM_BW_SET(16)),
        OPTIONS(.min_percent = 101),
        OPTIONS(.pkey_index = FM_BW_SET(0), .rdma_cm = true),
        OPTIONS(.secret = ""),
        OPTIONS(.secret = "two\nlines"),
        OPTIONS(.min_gbps = NAN),
    };
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        struct fm_error error;
        assert_false(options_complete(&(struct fm_bw_options){0}, wrong[i], &error));
        assert_int_equal(error.kind, FM_ERROR_INPUT);
    }
}

TEST(a_minimum_is_a_rate_or_a_share)
{
    static const struct {
        const char *text;
        double gbps, percent;
    } good[] = {{"90%", 0, 90},
                {"180", 180, 0},
                {"12.5Gb/s", 12.5, 0},
                {"20 Mbit", 0.02, 0},
                {"22GB/s", 176, 0}};
    struct fm_bw_options options = {0};
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        assert_true(fm_bw_parse_minimum(good[i].text, &options));
        assert_true(fabs(options.min_gbps - good[i].gbps) < 1e-9);
        assert_true(options.min_percent == good[i].percent);
    }
    static const char *const wrong[] = {"",     "%",   "0",     "-1",    "101%", "1e3",
                                        "0x10", "inf", "1.2.3", "5Tb/s", "5Gx"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(fm_bw_parse_minimum(wrong[i], &options));
}

TEST(a_server_bounds_buffers_queues_and_time)
{
    assert_string_equal(objection(OPTIONS(.sweep = true, .queue_pairs = 64), NULL).text, "");
    assert_contains(objection(OPTIONS(.message_size = 8 * MIB, .queue_pairs = 256), NULL).text,
                    "needs 2049 MiB of memory, and the server's --max-memory is 1024 MiB");
    assert_contains(objection(OPTIONS(.message_size = 1, .operation = FM_BW_SEND,
                                      .queue_pairs = 256, .depth = FM_BW_MAX_DEPTH),
                              NULL)
                        .text,
                    "--max-memory");
    assert_contains(objection(OPTIONS(.duration_ms = 10000), OPTIONS(.max_seconds = 10)).text,
                    "--max-time is 10 s");

    struct plan backwards = plan_for(NULL);
    backwards.smallest = backwards.largest + 1;
    struct fm_bw_options limits = completed(NULL);
    assert_contains(plan_objection(&backwards, &limits).text, "contradicts itself");
}

TEST(a_server_has_only_the_buffer_that_the_operation_needs)
{
    struct role role = plan_role(&(struct plan){.operation = FM_BW_WRITE}, SERVER);
    assert_true(role.has_sink && !role.has_source && !role.receives && !role.initiates);
    role = plan_role(&(struct plan){.operation = FM_BW_READ, .latency = true}, SERVER);
    assert_true(role.has_source && !role.has_sink && !role.receives && !role.echoes);
    role = plan_role(&(struct plan){.operation = FM_BW_SEND, .latency = true}, SERVER);
    assert_true(role.has_source && role.has_sink && role.receives && role.echoes);
    role = plan_role(&(struct plan){.operation = FM_BW_READ, .bidirectional = true}, SERVER);
    assert_true(role.has_source && role.has_sink && role.initiates);
}

static void assert_within_buffers(const struct plan *plan, struct checking checking, uint32_t size)
{
    struct layout layout = plan_layout(plan, checking, size);
    size_t lane = plan->queue_pairs - 1, last = layout.places - 1;
    assert_true(layout.sink_stride >= size && (layout.places & last) == 0);
    assert_in_range(layout_sink(&layout, 0, last) + size, size, layout.sink_lane);
    assert_in_range(layout_source(&layout, lane, last) + size, size, layout.source_bytes);
}

TEST(places_never_leave_their_buffers)
{
    for (uint32_t size = 1; size < 20000; size++) {
        struct plan plan = {.operation = FM_BW_WRITE, .largest = size, .queue_pairs = 1 + size % 3};
        assert_within_buffers(&plan, (struct checking){0}, size);
        assert_within_buffers(&plan, (struct checking){size, 1U << size % 8}, size);
    }
}

TEST(each_checked_message_has_its_own_place_and_pattern)
{
    struct plan plan = {.operation = FM_BW_SEND, .largest = 100, .queue_pairs = 3};
    struct layout layout = plan_layout(&plan, (struct checking){100, 128}, 100);
    for (size_t i = 1; i < 3 * 128L; i++) {
        assert_true(layout_sink(&layout, i / 128, i) >=
                    layout_sink(&layout, (i - 1) / 128, i - 1) + 100);
        assert_true(layout_source(&layout, i / 128, i) >
                    layout_source(&layout, (i - 1) / 128, i - 1));
    }
}

TEST(the_checked_pass_stays_within_the_servers_memory)
{
    struct plan plan = plan_for(NULL);
    assert_true(plan_allows(&plan, (struct checking){65536, 8}, MIB));
    assert_false(plan_allows(&plan, (struct checking){65536, 16}, MIB));
    assert_false(plan_allows(&plan, (struct checking){65537, 1}, GIB));
    assert_false(plan_allows(&plan, (struct checking){65536, 3}, GIB));
    assert_false(plan_allows(&plan, (struct checking){0, 2}, GIB));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_depend_on_the_kind_of_test),
        cmocka_unit_test(options_of_an_older_release_end_where_their_size_says),
        cmocka_unit_test(contradictions_and_values_out_of_range_are_bad_input),
        cmocka_unit_test(a_minimum_is_a_rate_or_a_share),
        cmocka_unit_test(a_server_bounds_buffers_queues_and_time),
        cmocka_unit_test(a_server_has_only_the_buffer_that_the_operation_needs),
        cmocka_unit_test(places_never_leave_their_buffers),
        cmocka_unit_test(each_checked_message_has_its_own_place_and_pattern),
        cmocka_unit_test(the_checked_pass_stays_within_the_servers_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
