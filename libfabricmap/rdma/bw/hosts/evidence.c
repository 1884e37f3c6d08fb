/*
 * What the tests show. A test is as slow as the slowest of its two adapters and the path. So one
 * good test clears an adapter in that direction, and a bad one says something about it only if its
 * partner is cleared.
 */
#include "rdma/bw/hosts/cluster.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#define LEAST_TOLERANCE 0.1
#define MOST_TOLERANCE 0.4
/* Most tests may be slow: with half of the adapters, three quarters are. */
#define USUAL_SHARE 0.85
/* In a normal spread this reaches about three deviations. */
#define GAPS_TOLERATED 5

enum { WITNESSES_TO_CONVICT = 2 };

static int ascending(const void *a, const void *b)
{
    return COMPARE(*(const double *)a, *(const double *)b);
}

double quantile_of(double *values, size_t count, double share)
{
    qsort(values, count, sizeof *values, ascending);
    return values[MAX((size_t)ceil(share * (double)count), 1) - 1];
}

/* Sets the usual rate, and returns how rates scatter round it; NaN if there is none. */
static double survey_rail(const struct cluster *cluster, struct rail *rail, double *rates)
{
    size_t count = 0;
    FOR_EACH_POINTER (test, cluster->tests)
        if (test->ends[CLIENT]->rail == rail && test->gbps > 0)
            rates[count++] = test->gbps;
    if (!count)
        return NAN;
    rail->usual_gbps = fmax(rail->usual_gbps, quantile_of(rates, count, USUAL_SHARE));
    double upper = quantile_of(rates, count, 0.75);
    /* Slow adapters widen the first gap, and a few of a better kind the second. */
    return fmin(upper - quantile_of(rates, count, 0.5), quantile_of(rates, count, 0.95) - upper) /
           upper;
}

void rails_set_floors(struct cluster *cluster)
{
    double *rates = calloc(cluster->tests.count + 1, sizeof *rates);
    double *gaps = calloc(cluster->rails.count + 1, sizeof *gaps);
    size_t count = 0;
    for (size_t i = 0; cluster_allocated(cluster, rates && gaps) && i < cluster->rails.count; i++)
        if (!isnan(gaps[count] = survey_rail(cluster, cluster->rails.items[i], rates)))
            count++;
    /* Noise is the whole cluster's, so one rail's scatter does not excuse that rail. */
    double tolerance = count ? GAPS_TOLERATED * quantile_of(gaps, count, 0.5) : 0;
    tolerance = fmin(fmax(tolerance, LEAST_TOLERANCE), MOST_TOLERANCE);
    if (cluster->options.tolerance_percent)
        tolerance = cluster->options.tolerance_percent / 100.0;
    FOR_EACH_POINTER (rail, cluster->rails)
        rail->floor_gbps = rail->usual_gbps * (1 - tolerance);
    free(rates);
    free(gaps);
}

bool rail_may_hide_faults(const struct cluster *cluster, const struct rail *rail)
{
    double port_gbps = 0;
    FOR_EACH_POINTER (member, rail->members)
        port_gbps = fmax(port_gbps, member->facts.offer.mbps / 1e3);
    port_gbps *= 1 + cluster->options.test.bidirectional;
    /* In a smaller ring, all are neighbours. */
    return rail->members.count > 3 && rail->usual_gbps < port_gbps * (1 - LEAST_TOLERANCE);
}

enum grade test_grade(const struct test *test)
{
    if (test->state != TEST_DONE)
        return GRADE_VOID;
    if (!test->cause && !test->below_minimum && test->gbps >= test->ends[CLIENT]->rail->floor_gbps)
        return GRADE_GOOD;
    /* A host that was about to drop out explains it. */
    return test->ends[CLIENT]->host->state == HOST_LOST ||
                   test->ends[SERVER]->host->state == HOST_LOST
               ? GRADE_VOID
               : GRADE_BAD;
}

bool is_cleared(const struct adapter *adapter, enum side side)
{
    FOR_EACH_POINTER (test, adapter->tests)
        if (test->ends[side] == adapter && test_grade(test) == GRADE_GOOD)
            return true;
    return false;
}

const struct cause *worse_cause(const struct cause *kept, const struct cause *next)
{
    return !kept || (next && (next->severity > kept->severity || cause_is_corruption(next))) ? next
                                                                                             : kept;
}

struct pair_record pair_record_of(const struct adapter *client, const struct adapter *server)
{
    struct pair_record record = {.best_gbps = NAN};
    FOR_EACH_POINTER (test, client->tests) {
        enum grade grade = test->ends[SERVER] == server ? test_grade(test) : GRADE_VOID;
        record.good += grade == GRADE_GOOD;
        if (grade != GRADE_BAD)
            continue;
        if (!record.bad++)
            record.first_bad = test;
        record.best_gbps = fmax(record.best_gbps, test->gbps);
        record.cause = worse_cause(record.cause, test->cause);
    }
    return record;
}

struct record record_of(const struct adapter *adapter, enum side side)
{
    struct record record = {.cleared = is_cleared(adapter, side), .best_gbps = NAN};
    FOR_EACH_POINTER (test, adapter->tests) {
        if (test->ends[side] != adapter || test_grade(test) == GRADE_VOID)
            continue;
        record.tries++;
        record.best_gbps = fmax(record.best_gbps, test->gbps);
        if (record.cleared || !is_cleared(test->ends[!side], !side))
            continue;
        record.witnesses +=
            pair_record_of(test->ends[CLIENT], test->ends[SERVER]).first_bad == test;
        record.cause = worse_cause(record.cause, test->cause);
    }
    return record;
}

/* With one witness it might be the path between the two. */
bool record_convicts(const struct record *record)
{
    return record->witnesses >= WITNESSES_TO_CONVICT;
}
