#include "rdma/bw/client/client.h"
#include "support/testing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A passed test between two HDR ports on NUMA node 0, with PCIe to spare. */
static struct fm_bw_result *result_at(double gbps)
{
    struct fm_bw_result *result = result_new(NULL);
    const struct offer end = {.device = "mlx5_0", .port = 1, .mbps = 200000, .pcie_mbps = 252000};
    result->plan.operation = FM_BW_WRITE;
    result->summary = (struct summary){.passed = true, .chosen = true, .ends = {end, end}};
    result->measurements[result->measurement_count++] =
        (struct fm_bw_measurement){.message_size = 65536, .gbps = gbps, .percent = gbps / 2};
    return result;
}

/* Each finding as "code: message". Frees the result. */
static struct fm_label judged(struct fm_bw_result *result, const char *minimum, int32_t server_node)
{
    struct fm_bw_options options = {0};
    assert_true(!minimum || fm_bw_parse_minimum(minimum, &options));
    verdict_judge(result, &options, (int32_t[]){0, server_node});
    verdict_counters(result);
    struct fm_label all = {""};
    const struct fm_finding *finding;
    for (size_t i = 0; (finding = fm_findings_get(result->findings, i)); i++)
        all = fm_label_format("%s%s: %s\n", all.text, finding->code, finding->message);
    fm_bw_result_free(result);
    return all;
}

TEST(the_minimum_is_met_by_an_equal_rate)
{
    assert_string_equal(judged(result_at(180), "90%", 0).text, "");
    assert_string_equal(judged(result_at(180), "180Gb/s", 0).text, "");
    assert_string_equal(judged(result_at(98), "90%", 0).text,
                        "bandwidth-low: 98.00 Gb/s at 64 KiB is 49.0% of the slower port's rate, "
                        "below the minimum of 90%\n");
    assert_contains(judged(result_at(179.9), "180", 0).text, "below the minimum of 180.00 Gb/s");
}

TEST(a_sweep_is_judged_by_its_best_size)
{
    struct fm_bw_result *result = result_at(190);
    result->measurements[result->measurement_count++] =
        (struct fm_bw_measurement){.message_size = 131072, .gbps = 20, .percent = 10};
    assert_string_equal(judged(result, "90%", 0).text, "");
}

TEST(a_share_of_an_unknown_rate_does_not_pass)
{
    struct fm_bw_result *result = result_at(190);
    result->summary.ends[SERVER].mbps = 100000;
    assert_true(result_port_gbps(result) == 100);
    result->summary.ends[SERVER].mbps = 0;
    assert_true(isnan(result_port_gbps(result)));
    result->measurements->percent = NAN;
    assert_contains(judged(result, "90%", 0).text, "port-rate-unknown");
}

static struct fm_bw_result *in_a_slow_slot(double gbps)
{
    struct fm_bw_result *result = result_at(gbps);
    struct offer *end = &result->summary.ends[SERVER];
    end->pcie_mbps = 126000;
    snprintf(end->pcie, sizeof end->pcie, "8 GT/s x16");
    return result;
}

TEST(pcie_is_blamed_only_near_what_it_carries)
{
    assert_string_equal(
        judged(in_a_slow_slot(104), NULL, 1).text,
        "pcie-limit: PCIe is the likely limit: the server's mlx5_0 port 1 runs at 200 "
        "Gb/s, but its PCIe link (8 GT/s x16) carries 126 Gb/s before headers\n");
    assert_string_equal(judged(in_a_slow_slot(40), NULL, 0).text, "");

    struct fm_bw_result *both_ways = in_a_slow_slot(104);
    both_ways->plan.bidirectional = true;
    assert_string_equal(judged(both_ways, NULL, 0).text, "");
}

TEST(numa_is_blamed_only_for_slow_bulk_traffic_on_another_node)
{
    assert_string_equal(
        judged(result_at(150), NULL, 1).text,
        "numa-remote: NUMA placement is the likely limit: the server's mlx5_0 port 1 "
        "is on node 0, but the server ran on node 1\n");
    assert_string_equal(judged(result_at(195), NULL, 1).text, "");
    assert_string_equal(judged(result_at(150), NULL, FM_UNKNOWN).text, "");

    struct fm_bw_result *small = result_at(3);
    small->measurements->message_size = 64;
    assert_string_equal(judged(small, NULL, 1).text, "");
}

static void grow(struct counters *growth, const char *name, uint64_t value)
{
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        if (fm_name_compare(counter_name(i), name) == 0)
            growth->values[i] = value;
}

TEST(link_errors_are_a_warning_and_retries_are_not)
{
    struct fm_bw_result *result = result_at(195);
    grow(&result->summary.growth[CLIENT], "completer_retry_err", 5);
    grow(&result->summary.growth[SERVER], "symbol_error", 12);
    assert_string_equal(judged(result, NULL, 0).text,
                        "link-errors: the server's mlx5_0 port 1 counted errors during the test: "
                        "symbol_error +12\n");
}

TEST(a_receiver_that_was_not_ready_is_no_loss)
{
    struct client *client = client_new(NULL, NULL);
    struct counters *growth = &client->result->summary.growth[SERVER];
    client->packets = 1806;
    grow(growth, "send_rnr_err", 13);
    grow(growth, "out_of_seq_request", 13);
    assert_false(client_sees_loss(client, LOSSES_TO_WARN));
    grow(growth, "out_of_seq_request", 40);
    assert_true(client_sees_loss(client, LOSSES_TO_WARN));
    client_free(client);
}

TEST(loss_is_weighed_against_the_packets_sent)
{
    struct client *client = client_new(NULL, NULL);
    struct counters *growth = &client->result->summary.growth[SERVER];
    client->packets = 1000;
    grow(growth, "duplicate_request", 100);
    assert_false(client_sees_loss(client, LOSSES_TO_WARN));
    grow(growth, "out_of_sequence", 10);
    assert_true(client_sees_loss(client, LOSSES_TO_WARN));
    client->packets = 1000000;
    assert_false(client_sees_loss(client, LOSSES_TO_WARN));
    client_free(client);
}

TEST(a_test_that_failed_shows_no_rate)
{
    struct fm_bw_result *result = result_at(123.45);
    result->summary.passed = false;
    struct capture capture;
    FILE *stream = capture_start(&capture);
    assert_true(fm_bw_report_text(result, stream, NULL));
    fm_bw_report_perftest(result, true, stream);
    struct fm_json *json = fm_json_open(stream, NULL);
    fm_bw_report_json(result, json);
    assert_true(fm_json_close(json, NULL));
    char *text = capture_end(&capture);
    assert_contains(text, "\"results\": []");
    assert_null(strstr(text, "123.4"));
    free(text);
    fm_bw_result_free(result);
}

TEST(latency_quantiles_are_times_that_were_measured)
{
    float round_trips[1000];
    for (size_t i = 0; i < 1000; i++)
        round_trips[i] = (float)(2000 * (i * 7 % 1000 + 1));
    struct fm_bw_measurement got;
    latency_summarize(round_trips, 1000, 2, &got);
    assert_true(got.min_us == 1 && got.median_us == 500 && got.p99_us == 990);
    assert_true(got.p999_us == 999 && got.max_us == 1000 && got.mean_us == 500.5);
    assert_true(fabs(got.deviation_us - 288.675) < 0.001);

    latency_summarize((float[]){3000}, 1, 1, &got);
    assert_true(got.min_us == 3 && got.median_us == 3 && got.p999_us == 3 && got.deviation_us == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_minimum_is_met_by_an_equal_rate),
        cmocka_unit_test(a_sweep_is_judged_by_its_best_size),
        cmocka_unit_test(a_share_of_an_unknown_rate_does_not_pass),
        cmocka_unit_test(pcie_is_blamed_only_near_what_it_carries),
        cmocka_unit_test(numa_is_blamed_only_for_slow_bulk_traffic_on_another_node),
        cmocka_unit_test(link_errors_are_a_warning_and_retries_are_not),
        cmocka_unit_test(a_receiver_that_was_not_ready_is_no_loss),
        cmocka_unit_test(loss_is_weighed_against_the_packets_sent),
        cmocka_unit_test(a_test_that_failed_shows_no_rate),
        cmocka_unit_test(latency_quantiles_are_times_that_were_measured),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
