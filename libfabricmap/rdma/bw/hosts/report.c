/* The spread of each rail and its outliers, for people; and every adapter and test, as JSON. */
#include "rdma/bw/hosts/cluster.h"
#include "rdma/bw/labels.h"

#include <inttypes.h>
#include <math.h>
#include <private/cells.h>

/* An adapter's best rates. NaN where it has none. */
struct rates {
    double sends, receives;
    bool passed;
};

struct spread {
    size_t count;
    double slowest, median, fastest;
};

static struct rates rates_of(const struct cluster *cluster, const struct adapter *adapter)
{
    struct record sending = record_of(adapter, sending_side(cluster));
    struct record receiving = record_of(adapter, !sending_side(cluster));
    return (struct rates){sending.best_gbps, receiving.best_gbps,
                          sending.cleared && receiving.cleared};
}

/* Of each adapter's slower direction. */
static struct spread spread_of(const struct cluster *cluster, const struct rail *rail)
{
    double *values = cluster->scratch;
    size_t count = 0;
    FOR_EACH_POINTER (member, rail->members) {
        struct rates rates = rates_of(cluster, member);
        if (!isnan(values[count] = fmin(rates.sends, rates.receives)))
            count++;
    }
    if (!count)
        return (struct spread){0, NAN, NAN, NAN};
    return (struct spread){count, quantile_of(values, count, 0), quantile_of(values, count, 0.5),
                           quantile_of(values, count, 1)};
}

static void add_rate(struct fm_table *table, double gbps)
{
    add_cell(table, gbps > 0 ? gbps_label(gbps).text : "");
}

static void add_share(struct fm_table *table, double part, double whole)
{
    add_cell(table,
             part > 0 && whole > 0 ? fm_label_format("%.1f%%", 100 * part / whole).text : "");
}

static double median_port_gbps(const struct cluster *cluster, const struct rail *rail)
{
    for (size_t i = 0; i < rail->members.count; i++)
        cluster->scratch[i] = rail->members.items[i]->facts.offer.mbps / 1e3;
    return quantile_of(cluster->scratch, rail->members.count, 0.5);
}

static size_t add_spread(const struct cluster *cluster, const struct rail *rail,
                         struct fm_table *table)
{
    struct spread spread = spread_of(cluster, rail);
    if (!spread.count)
        return 0;
    add_cell(table, rail->name.text);
    fm_table_add(table, "%zu", spread.count);
    add_rate(table, spread.slowest);
    add_rate(table, spread.median);
    add_rate(table, spread.fastest);
    add_share(table, spread.median,
              median_port_gbps(cluster, rail) * (1 + cluster->options.test.bidirectional));
    add_rate(table, rail->floor_gbps);
    return 1;
}

static size_t add_outliers(const struct cluster *cluster, const struct rail *rail,
                           struct fm_table *table)
{
    size_t rows = 0;
    FOR_EACH_POINTER (adapter, rail->members) {
        struct rates rates = rates_of(cluster, adapter);
        double slower = fmin(rates.sends, rates.receives);
        if (!(slower < rail->floor_gbps))
            continue;
        rows++;
        add_cell(table, adapter_label(adapter).text);
        add_rate(table, rates.sends);
        add_rate(table, rates.receives);
        add_share(table, slower, rail->usual_gbps);
    }
    return rows;
}

typedef size_t row_maker(const struct cluster *cluster, const struct rail *rail,
                         struct fm_table *table);

static bool write_table(const struct cluster *cluster, const char *const *headings, row_maker *add,
                        FILE *stream, struct fm_error *error)
{
    struct fm_table *table = fm_table_new(headings, error);
    size_t rows = 0;
    for (size_t i = 0; table && i < cluster->rails.count; i++)
        rows += add(cluster, cluster->rails.items[i], table);
    bool ok = table && (!rows || fm_table_write_text(table, stream, error));
    if (rows)
        fputc('\n', stream);
    fm_table_free(table);
    return ok;
}

static uint64_t messages_checked(const struct cluster *cluster)
{
    uint64_t count = 0;
    FOR_EACH_POINTER (test, cluster->tests)
        count += test->checked;
    return count;
}

bool cluster_write_text(const struct cluster *cluster, FILE *stream, struct fm_error *error)
{
    static const char *const spreads[] = {"RAIL",    "ADAPTERS", "SLOWEST",    "MEDIAN",
                                          "FASTEST", "OF PORT",  "SLOW BELOW", NULL};
    static const char *const outliers[] = {"OUTLIER", "SENDS", "RECEIVES", "OF USUAL", NULL};
    const struct cluster_options *options = &cluster->options;
    const struct cluster_progress *done = &cluster->progress;
    fprintf(stream, "Hosts   %zu of %zu took part\n", done->hosts_started, done->hosts);
    fprintf(stream, "Test    RC %s of %s, %s, %s\n", fm_bw_operation_name(options->test.operation),
            size_label(options->test.message_size).text,
            options->test.bidirectional ? "both ways" : "one way",
            options->all_rails ? "all rails at once" : "one rail at a time");
    fprintf(stream, "Ran     %s in %s\n", count_label(done->tests_done, "test").text,
            count_label(done->round, "round").text);
    fprintf(stream, "Checked %" PRIu64 " messages, byte for byte\n\n", messages_checked(cluster));
    return write_table(cluster, spreads, add_spread, stream, error) &&
           write_table(cluster, outliers, add_outliers, stream, error);
}

static void write_rail(const struct cluster *cluster, const struct rail *rail, struct fm_json *json)
{
    struct spread spread = spread_of(cluster, rail);
    fm_json_object(json, NULL);
    fm_json_text(json, "rail", rail->name.text);
    fm_json_integer(json, "adapters", (int64_t)spread.count);
    fm_json_real(json, "slowest_gbps", spread.slowest);
    fm_json_real(json, "median_gbps", spread.median);
    fm_json_real(json, "fastest_gbps", spread.fastest);
    fm_json_real(json, "slow_below_gbps", spread.count ? rail->floor_gbps : NAN);
    fm_json_end(json);
}

static void write_identity(const struct adapter *adapter, struct fm_json *json)
{
    fm_json_text(json, "host", adapter->host->name);
    fm_json_text(json, "device", adapter->facts.offer.device);
    fm_json_integer(json, "port", adapter->facts.offer.port);
}

static void write_adapter(const struct cluster *cluster, const struct adapter *adapter,
                          struct fm_json *json)
{
    const struct offer *offer = &adapter->facts.offer;
    struct rates rates = rates_of(cluster, adapter);
    fm_json_object(json, NULL);
    write_identity(adapter, json);
    fm_json_guid(json, "guid", offer->node_guid);
    fm_json_text(json, "rail", adapter->rail->name.text);
    fm_json_real(json, "port_gbps", offer->mbps ? offer->mbps / 1e3 : NAN);
    fm_json_real(json, "send_gbps", rates.sends);
    fm_json_real(json, "receive_gbps", rates.receives);
    fm_json_bool(json, "passed", rates.passed);
    fm_json_end(json);
}

static void write_test(const struct test *test, struct fm_json *json)
{
    fm_json_object(json, NULL);
    fm_json_integer(json, "round", test->round);
    for (enum side side = CLIENT; side < SIDES; side++) {
        fm_json_object(json, side_name(side));
        write_identity(test->ends[side], json);
        fm_json_end(json);
    }
    fm_json_real(json, "gbps", test->gbps);
    fm_json_real(json, "percent", test->percent);
    fm_json_text(json, "fault", test->cause ? test->cause->code : NULL);
    fm_json_bool(json, "passed", test_grade(test) == GRADE_GOOD);
    fm_json_end(json);
}

void cluster_write_json(const struct cluster *cluster, struct fm_json *json)
{
    fm_json_integer(json, "rounds", cluster->progress.round);
    fm_json_integer(json, "checked", (int64_t)messages_checked(cluster));
    fm_json_array(json, "rails");
    FOR_EACH_POINTER (rail, cluster->rails)
        write_rail(cluster, rail, json);
    fm_json_end(json);
    fm_json_array(json, "adapters");
    FOR_EACH_ITEM (host, cluster->hosts)
        for (size_t i = 0; i < host->adapters.count && host->adapters.items[i].rail; i++)
            write_adapter(cluster, &host->adapters.items[i], json);
    fm_json_end(json);
    fm_json_array(json, "tests");
    FOR_EACH_POINTER (test, cluster->tests)
        if (test->state == TEST_DONE)
            write_test(test, json);
    fm_json_end(json);
}
