/* A result for scripts that were written for perftest, which split its table by position. */
#include "rdma/bw/result.h"

#include <inttypes.h>

static void write_perftest_row(const struct fm_bw_result *result,
                               const struct fm_bw_measurement *row, bool gigabits, FILE *stream)
{
    /* perftest counts the iterations of one direction, and its MB is 2^20 bytes. */
    uint64_t iterations = row->messages / (1 + result->plan.bidirectional);
    double scale = gigabits ? 1 : 1e9 / 8 / (1 << 20);
    if (result->plan.latency)
        fprintf(stream,
                " %-7u %" PRIu64 "          %-7.2f        %-7.2f      %-7.2f  \t       %-7.2f     "
                "\t%-7.2f\t\t%-7.2f \t\t%-7.2f\n",
                row->message_size, iterations, row->min_us, row->max_us, row->median_us,
                row->mean_us, row->deviation_us, row->p99_us, row->p999_us);
    else
        fprintf(stream, " %-7u    %-10" PRIu64 "       %-7.2f            %-7.2f\t\t   %-7.6f\n",
                row->message_size, iterations, row->peak_gbps * scale, row->gbps * scale,
                (double)row->messages / row->seconds / 1e6);
}

void fm_bw_report_perftest(const struct fm_bw_result *result, bool gigabits, FILE *stream)
{
    static const char rule[] = "--------------------------------------------"
                               "-------------------------------------------\n";
    if (!fm_bw_result_measurement(result, 0))
        return;
    const char *unit = gigabits ? "Gb/sec" : "MB/sec";
    fputs(rule, stream);
    if (result->plan.latency)
        fputs(
            " #bytes #iterations    t_min[usec]    t_max[usec]  t_typical[usec]    t_avg[usec]    "
            "t_stdev[usec]   99% percentile[usec]   99.9% percentile[usec] \n",
            stream);
    else
        fprintf(stream,
                " #bytes     #iterations    BW peak[%s]    BW average[%s]   MsgRate[Mpps]\n", unit,
                unit);
    for (size_t i = 0; i < result->measurement_count; i++)
        write_perftest_row(result, &result->measurements[i], gigabits, stream);
    fputs(rule, stream);
}
