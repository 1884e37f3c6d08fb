/* What an agent does on its host: list the adapters, and run one end of a test. */
#include "base/memory.h"
#include "rdma/bw/hosts/agent.h"
#include "rdma/bw/plan.h"
#include "rdma/bw/verbs/offers.h"

#include <math.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

static int rank_of(const struct offer *offer)
{
    return 4 * !offer->excluded + 2 * offer_has_routable_ip(offer) + !strchr(offer->ip, ':');
}

static bool introduce_port(const struct inventory *inventory, const struct fm_host_port *port,
                           struct fm_error *error)
{
    const struct fm_host_device *device = port->device;
    struct fm_bw_options only = {.device = device->name, .port = port->number};
    struct offers offers;
    if (!offers_list(inventory, &only, "", &offers, error))
        return false;
    struct port_facts facts = {.offer = offers.items[0], .had_link = port->had_link == 1};
    for (size_t i = 1; i < offers.count; i++)
        if (rank_of(&offers.items[i]) > rank_of(&facts.offer))
            facts.offer = offers.items[i];
    COPY_TEXT(facts.model, device->model ? device->model : "");
    return agent_say(LINE(ADAPTER, .adapter = facts));
}

void agent_introduce_host(void)
{
    struct inventory inventory;
    struct fm_error error = {0};
    const struct fm_bw_options all = {0};
    size_t count = 0;
    if (inventory_take(&inventory, &all, &error)) {
        for (const struct fm_host_device *each = inventory.devices; each; each = each->next)
            for (const struct fm_host_port *port = each->ports; port; port = port->next)
                count += port->judged && introduce_port(&inventory, port, &error);
        if (!count)
            offers_list(&inventory, &all, "", &(struct offers){0}, &error);
    }
    inventory_free(&inventory);
    struct hello hello = {0};
    host_name(hello.host);
    COPY_TEXT(hello.release, fm_version());
    COPY_TEXT(hello.problem, count ? "" : error.message);
    agent_say(LINE(HELLO, .hello = hello));
}

/* Memory follows the processor that first touches it. A launcher's own limits stay. */
static void move_near_adapter(int32_t numa_node)
{
    cpu_set_t allowed;
    if (numa_node == FM_UNKNOWN || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &allowed) &&
            access(fm_label_format("/sys/devices/system/node/node%d/cpu%d", numa_node, cpu).text,
                   F_OK) != 0)
            CPU_CLR(cpu, &allowed);
    if (CPU_COUNT(&allowed))
        sched_setaffinity(0, sizeof allowed, &allowed);
}

static struct fm_bw_options options_for(const struct task *task)
{
    struct fm_bw_options options = task->options;
    options.size = sizeof options;
    options.device = task->device;
    options.secret = task->secret;
    return options;
}

void agent_serve(const struct task *task)
{
    move_near_adapter(task->numa_node);
    struct fm_bw_options options = options_for(task);
    options.any_tcp_port = !options.tcp_port;
    /* Its one client is ours. */
    options.max_memory = UINT64_MAX;
    options.max_seconds = FM_BW_MAX_SECONDS;
    struct fm_error error;
    struct fm_bw_server *server = fm_bw_server_open(&options, &error);
    if (!server) {
        agent_fail(task->test, "cannot-serve", error.message);
        return;
    }
    agent_say(LINE(LISTENING, .listening = {task->test, fm_bw_server_port(server)}));
    fm_bw_result_free(fm_bw_serve(server, NULL));
    fm_bw_server_close(server);
}

static bool found_no_server(struct fm_bw_result *result)
{
    const struct fm_finding *first = fm_findings_get(fm_bw_result_findings(result), 0);
    return first &&
           (strcmp(first->code, "no-server") == 0 || strcmp(first->code, "peer-unreachable") == 0);
}

/* The adapter's own address comes first, since rdma_cm then applies the site's settings. */
static struct fm_bw_result *run_test(const struct task *task, struct fm_error *error)
{
    const char *ways[] = {task->server_ip, task->server_name,
                          strcmp(task->server_name, task->server_own_name) ? task->server_own_name
                                                                           : ""};
    struct fm_bw_options options = options_for(task);
    struct fm_bw_result *kept = NULL;
    fm_fail(error, FM_ERROR_INPUT, "the server has no address");
    for (size_t i = 0; i < COUNT_OF(ways) && (!kept || found_no_server(kept)); i++) {
        struct fm_bw_result *result = *ways[i] ? fm_bw_run(ways[i], &options, error) : NULL;
        /* If no way leads there, the first says most. */
        bool is_better = result && (!kept || !found_no_server(result));
        fm_bw_result_free(is_better ? kept : result);
        kept = is_better ? result : kept;
    }
    return kept;
}

static void pass_on(uint32_t test, const struct fm_finding *finding)
{
    const struct fm_place *place = finding->places;
    struct remark remark = {.test = test,
                            .node_guid = place && !place->next ? place->guid : 0,
                            .severity = finding->severity};
    COPY_TEXT(remark.code, finding->code);
    COPY_TEXT(remark.message, finding->message);
    COPY_TEXT(remark.advice, finding->advice);
    agent_say(LINE(REMARK, .remark = remark));
}

void agent_measure(const struct task *task)
{
    move_near_adapter(task->numa_node);
    struct fm_error error;
    struct fm_bw_result *result = run_test(task, &error);
    if (!result) {
        agent_fail(task->test, "setup-failed", error.message);
        return;
    }
    const struct fm_finding *finding;
    for (size_t i = 0; (finding = fm_findings_get(fm_bw_result_findings(result), i)); i++)
        if (finding->severity >= FM_SEVERITY_WARNING)
            pass_on(task->test, finding);
    const struct fm_bw_measurement *row = fm_bw_result_measurement(result, 0);
    struct report report = {task->test, NAN, NAN, 0};
    if (row)
        report = (struct report){task->test, row->gbps, row->percent, row->checked};
    agent_say(LINE(REPORT, .report = report));
    fm_bw_result_free(result);
}
