/* A round is a set of tests at the same time, in which no host has two partners. */
#include "rdma/bw/clock.h"
#include "rdma/bw/hosts/cluster.h"
#include "rdma/bw/plan.h"
#include "rdma/bw/verbs/offers.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/random.h>

/* For the ways to reach a server that turn out dead. */
enum { REACHING_MS = 40000 };

void queue_add(struct cluster *cluster, struct adapter *client, struct adapter *server)
{
    /* There one pairing stands for all the rails of its two hosts. */
    for (size_t i = 0; cluster->options.all_rails && i < cluster->queue.count; i++) {
        struct adapter *const *ends = cluster->queue.items[i].ends;
        if (ends[CLIENT]->host == client->host && ends[SERVER]->host == server->host)
            return;
    }
    cluster_allocated(cluster, ARRAY_PUSH(cluster->queue, (struct pairing){{client, server}}));
}

static struct task task_for(const struct cluster *cluster, size_t number, enum side side)
{
    const struct test *test = cluster->tests.items[number];
    const struct offer *own = &test->ends[side]->facts.offer;
    struct task task = {
        .test = (uint32_t)number, .numa_node = own->numa_node, .options = cluster->options.test};
    task.options.port = own->port;
    COPY_TEXT(task.device, own->device);
    snprintf(task.secret, sizeof task.secret, "%016" PRIx64 "%016" PRIx64, test->secret[0],
             test->secret[1]);
    return task;
}

static void start_test(struct cluster *cluster, struct adapter *client, struct adapter *server)
{
    struct test *test = arena_alloc(&cluster->arena, sizeof *test);
    if (!cluster_allocated(cluster, test))
        return;
    *test = (struct test){
        .ends = {client, server}, .round = cluster->progress.round, .gbps = NAN, .percent = NAN};
    if (getrandom(test->secret, sizeof test->secret, 0) != sizeof test->secret) {
        fm_fail_errno(&cluster->error, FM_ERROR_LOCAL, errno, "cannot get random numbers");
        return;
    }
    if (!cluster_allocated(cluster, ARRAY_PUSH(cluster->tests, test) &&
                                        ARRAY_PUSH(client->tests, test) &&
                                        ARRAY_PUSH(server->tests, test)))
        return;
    struct task task = task_for(cluster, cluster->tests.count - 1, SERVER);
    if (task.options.tcp_port && cluster->options.all_rails)
        task.options.tcp_port += (unsigned)(server - server->host->adapters.items);
    host_tell(cluster, server->host, LINE(SERVE, .task = task));
}

static void start_pairing(struct cluster *cluster, const struct pairing *pairing)
{
    const struct host *host = pairing->ends[CLIENT]->host;
    FOR_EACH_ITEM (client, host->adapters) {
        struct adapter *server = host_adapter_on(pairing->ends[SERVER]->host, client->rail);
        if (client == pairing->ends[CLIENT] || (cluster->options.all_rails && server &&
                                                adapter_is_up(client) && adapter_is_up(server)))
            start_test(cluster, client, server);
    }
}

static bool both_live(struct adapter *const ends[SIDES])
{
    return ends[CLIENT]->host->state == HOST_READY && ends[SERVER]->host->state == HOST_READY;
}

/* Takes, in order, each pairing whose hosts are still free. */
static void start_round(struct cluster *cluster)
{
    unsigned round = ++cluster->progress.round;
    size_t kept = 0;
    for (size_t i = 0; i < cluster->queue.count; i++) {
        struct pairing pairing = cluster->queue.items[i];
        struct host *client = pairing.ends[CLIENT]->host, *server = pairing.ends[SERVER]->host;
        if (!both_live(pairing.ends))
            continue;
        if (client->busy_in_round == round || server->busy_in_round == round) {
            cluster->queue.items[kept++] = pairing;
            continue;
        }
        client->busy_in_round = server->busy_in_round = round;
        start_pairing(cluster, &pairing);
    }
    cluster->queue.count = kept;
}

static void start_client(struct cluster *cluster, const struct listening *listening)
{
    struct test *test = cluster->tests.items[listening->test];
    const struct adapter *server = test->ends[SERVER];
    struct task task = task_for(cluster, listening->test, CLIENT);
    task.options.tcp_port = listening->tcp_port;
    const char *login_end = strrchr(server->host->name, '@');
    COPY_TEXT(task.server_ip,
              offer_has_routable_ip(&server->facts.offer) ? server->facts.offer.ip : "");
    COPY_TEXT(task.server_name, login_end ? login_end + 1 : server->host->name);
    COPY_TEXT(task.server_own_name, server->host->hello.host);
    test->state = TEST_RUNNING;
    host_tell(cluster, test->ends[CLIENT]->host, LINE(RUN, .task = task));
}

static const struct cause *keep_cause(struct cluster *cluster, const struct test *test,
                                      const struct remark *remark)
{
    struct arena *arena = &cluster->arena;
    struct cause *cause = arena_alloc(arena, sizeof *cause);
    if (!cluster_allocated(cluster, cause))
        return NULL;
    *cause = (struct cause){arena_copy_text(arena, remark->code, strlen(remark->code)),
                            arena_copy_text(arena, remark->message, strlen(remark->message)),
                            arena_copy_text(arena, remark->advice, strlen(remark->advice)),
                            remark->severity, test};
    return cluster_allocated(cluster, cause->code && cause->message && cause->advice) ? cause
                                                                                      : NULL;
}

static void keep_warning(struct cluster *cluster, const struct test *test, struct adapter *adapter,
                         const struct remark *remark)
{
    const struct cause **kept = adapter->warnings, **end = kept + MAX_WARNINGS;
    while (kept < end && *kept && strcmp((*kept)->code, remark->code) != 0)
        kept++;
    if (kept < end && !*kept)
        *kept = keep_cause(cluster, test, remark);
}

/* A warning that names one end needs no second opinion. Remarks come worst first. */
static void take_remark(struct cluster *cluster, struct test *test, const struct remark *remark)
{
    for (enum side side = CLIENT; side < SIDES; side++) {
        if (remark->severity == FM_SEVERITY_WARNING &&
            remark->node_guid == test->ends[side]->facts.offer.node_guid && remark->node_guid &&
            remark->node_guid != test->ends[!side]->facts.offer.node_guid) {
            keep_warning(cluster, test, test->ends[side], remark);
            return;
        }
    }
    if (strcmp(remark->code, "bandwidth-low") == 0)
        test->below_minimum = true;
    else if (!test->cause)
        test->cause = keep_cause(cluster, test, remark);
}

static void finish(struct cluster *cluster, struct test *test, const struct report *report)
{
    static const struct remark no_result = {
        .code = "deadline-exceeded",
        .severity = FM_SEVERITY_ERROR,
        .message = "the test gave no result, and was ended",
        .advice = "Look in dmesg on both hosts for a driver that hangs."};
    test->state = TEST_DONE;
    test->gbps = report->gbps;
    test->percent = report->percent;
    test->checked = report->checked;
    if (isnan(test->gbps) && !test->cause)
        test->cause = keep_cause(cluster, test, &no_result);
    cluster->progress.tests_done++;
}

bool round_hear(struct cluster *cluster, struct host *host, const struct line *line)
{
    if (line->type != LINE_LISTENING && line->type != LINE_REMARK && line->type != LINE_REPORT)
        return false;
    /* Each of the three starts with it. */
    size_t number = line->report.test;
    if (number >= cluster->tests.count)
        return false;
    struct test *test = cluster->tests.items[number];
    /* Once the client runs it speaks for both ends, and a test that is over stays so. */
    enum side speaker = test->state == TEST_STARTING ? SERVER : CLIENT;
    if (test->state == TEST_DONE || test->round != cluster->progress.round ||
        host != test->ends[speaker]->host)
        return true;
    if (line->type == LINE_REMARK)
        take_remark(cluster, test, &line->remark);
    else if (line->type == LINE_REPORT)
        finish(cluster, test, &line->report);
    else if (speaker == SERVER)
        start_client(cluster, &line->listening);
    return true;
}

/* The first test from this one on that is still awaited, or the count of tests. */
static size_t next_awaited(const struct cluster *cluster, size_t number)
{
    while (number < cluster->tests.count && (cluster->tests.items[number]->state == TEST_DONE ||
                                             !both_live(cluster->tests.items[number]->ends)))
        number++;
    return number;
}

static void run_round(struct cluster *cluster)
{
    const struct cluster_options *options = &cluster->options;
    size_t awaited = cluster->tests.count;
    start_round(cluster);
    if (awaited == cluster->tests.count)
        cluster->progress.round--;
    int64_t give_up = now_ms() + SESSION_MARGIN_MS + REACHING_MS +
                      ((int64_t)options->test.deadline_s + options->host_timeout_s) * MS_PER_S;
    while (cluster_goes_on(cluster) &&
           (awaited = next_awaited(cluster, awaited)) < cluster->tests.count) {
        if (now_ms() < give_up)
            hosts_listen(cluster);
        else
            finish(cluster, cluster->tests.items[awaited], &(struct report){0, NAN, NAN, 0});
    }
    FOR_EACH_ITEM (host, cluster->hosts)
        host_tell(cluster, host, &(struct line){.type = LINE_CANCEL});
}

void rounds_run(struct cluster *cluster)
{
    while (cluster->queue.count && cluster_goes_on(cluster))
        run_round(cluster);
}
