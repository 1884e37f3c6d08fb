/* Which OpenSMs run, and with what settings. */
#include "native/sim/sim.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_PRIORITY = 15, OWN_ARGUMENTS = 8 };

/*
 * With no timed sweeps, a planted fault stays until something makes OpenSM look. The files that
 * are named keep this host's own configuration out.
 */
static const char base_settings[] = "sweep_interval 0\n"
                                    "exit_on_fatal FALSE\n"
                                    "force_log_flush TRUE\n"
                                    "fsync_high_avail_files FALSE\n"
                                    "partition_config_file /nonexistent\n"
                                    "qos_policy_file /nonexistent\n"
                                    "prefix_routes_file /nonexistent\n"
                                    "per_module_logging_file /nonexistent\n";

static const char fast_failover_settings[] = "sminfo_polling_timeout 200\n"
                                             "polling_retry_number 2\n";

static struct sm *entry_for(struct sim *sim, const struct fm_node *node)
{
    for (size_t i = 0; i < sim->sm_count; i++)
        if (sim->sms[i].node == node)
            return &sim->sms[i];
    if (sim->sm_count == SIM_MAX_SMS) {
        fm_fail(sim->error, FM_ERROR_INPUT, "ibsim has room for subnet managers at %d nodes only",
                SIM_MAX_SMS);
        return NULL;
    }
    sim->sms[sim->sm_count].node = node;
    return &sim->sms[sim->sm_count++];
}

struct sm *sim_parse_sm(struct sim *sim, const char *text)
{
    struct fm_label name = fm_label_format("%s", text);
    char *colon = strrchr(name.text, ':');
    /* The name of a managed switch has a colon of its own. */
    bool has_priority = colon && colon[1] && !colon[1 + strspn(colon + 1, "-0123456789")];
    uint64_t priority = 0;
    if (has_priority) {
        if (!cli_parse_number(sim->cli, "a priority", colon + 1, 0, MAX_PRIORITY, &priority))
            return NULL;
        *colon = '\0';
    }
    const struct fm_node *node = sim_find_node(sim, name.text);
    struct sm *sm = node ? entry_for(sim, node) : NULL;
    if (sm && has_priority && !sm->process.pid)
        sm->priority = (unsigned)priority;
    return sm;
}

static bool outranks(const struct sim *sim, const struct sm *a, const struct sm *b)
{
    if (a->priority != b->priority)
        return a->priority > b->priority;
    return sim->identities[a->node->index].unique_guid <
           sim->identities[b->node->index].unique_guid;
}

static int by_rank(const void *a, const void *b, void *sim)
{
    return outranks(sim, b, a) - outranks(sim, a, b);
}

bool sim_plan_sms(struct sim *sim)
{
    struct cli *cli = sim->cli;
    if (!cli_flag(cli, "no-sm") && !cli_flag(cli, "sm"))
        return entry_for(sim, sim->attach_node) != NULL;
    for (int i = 0; i < cli_flag(cli, "sm"); i++) {
        const struct sm *sm = sim_parse_sm(sim, cli_value_at(cli, "sm", i));
        if (!sm)
            return false;
        if (sim->sm_count == (size_t)i)
            return cli_misuse(cli, "--sm names %s twice", sm->node->name);
    }
    /* The rightful master starts first, which spares a handover. */
    qsort_r(sim->sms, sim->sm_count, sizeof *sim->sms, by_rank, sim);
    return true;
}

/* OpenSM has one LMC for all adapters, and gives switches either that or none. */
static void write_lmc(const struct fm_fabric *fabric, FILE *stream)
{
    int lmc = 0;
    bool on_switches = false;
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));) {
        lmc = port->lmc > lmc ? port->lmc : lmc;
        on_switches |= port->lmc > 0 && port->node->type == FM_NODE_SWITCH;
    }
    fprintf(stream, "lmc %d\nlmc_esp0 %s\n", lmc, on_switches ? "TRUE" : "FALSE");
}

static bool write_setting(struct sim *sim, const char *setting, FILE *stream)
{
    int key_length = (int)strcspn(setting, "= ");
    if (!key_length || !setting[key_length] || strpbrk(setting, "#\n"))
        return cli_misuse(sim->cli, "'%s' is not an OpenSM setting: give one like lmc=2", setting);
    fprintf(stream, "%.*s %s\n", key_length, setting, setting + key_length + 1);
    return true;
}

static bool write_settings(struct sim *sim, const struct sm *sm, char *const *settings,
                           FILE *stream)
{
    fprintf(stream, "%s%ssm_priority %u\n", base_settings,
            cli_flag(sim->cli, "fast-failover") ? fast_failover_settings : "", sm->priority);
    write_lmc(sim->fabric, stream);
    bool ok = true;
    for (int i = 0; ok && i < cli_flag(sim->cli, "sm-set"); i++)
        ok = write_setting(sim, cli_value_at(sim->cli, "sm-set", i), stream);
    for (; ok && *settings; settings++)
        ok = write_setting(sim, *settings, stream);
    return ok;
}

static bool write_roots(struct sim *sim, FILE *stream)
{
    for (int i = 0; i < cli_flag(sim->cli, "root"); i++) {
        const struct fm_node *node = sim_find_node(sim, cli_value_at(sim->cli, "root", i));
        if (!node)
            return false;
        fprintf(stream, "0x%016" PRIx64 "\n", sim->identities[node->index].unique_guid);
    }
    return true;
}

static bool finish_file(struct sim *sim, struct fm_output *output, bool written)
{
    if (written)
        return fm_output_commit(output, sim->error);
    fm_output_discard(output);
    return false;
}

static struct fm_label file_name(const struct sim *sim, const struct sm *sm, const char *ending)
{
    return fm_label_format("opensm-%td%s", sm - sim->sms + 1, ending);
}

static struct path kept_file(const struct sim *sim, const struct sm *sm, const char *ending)
{
    return sim_path(&sim->logs, "%s", file_name(sim, sm, ending).text);
}

bool sim_configure_sm(struct sim *sim, const struct sm *sm, char *const *settings)
{
    struct fm_output *output = fm_output_open(kept_file(sim, sm, ".conf").text, sim->error);
    if (!output ||
        !finish_file(sim, output, write_settings(sim, sm, settings, fm_output_stream(output))))
        return false;
    if (!cli_flag(sim->cli, "root"))
        return true;
    output = fm_output_open(kept_file(sim, sm, ".roots").text, sim->error);
    return output && finish_file(sim, output, write_roots(sim, fm_output_stream(output)));
}

/* Opens the log for reading too, past whatever an earlier OpenSM wrote. */
static int open_log(struct sim *sim, struct sm *sm, const char *name)
{
    int log = sim_open_log(sim, name);
    if (log < 0)
        return log;
    if (!sm->log)
        sm->log = fopen(sim_path(&sim->logs, "%s", name).text, "re");
    if (sm->log && fseek(sm->log, 0, SEEK_END) == 0)
        return log;
    fm_fail_errno(sim->error, FM_ERROR_LOCAL, errno, "cannot read %s", name);
    close(log);
    return -1;
}

bool sim_launch_sm(struct sim *sim, struct sm *sm)
{
    struct path log_path = kept_file(sim, sm, ".log");
    struct path config = kept_file(sim, sm, ".conf");
    struct path roots = kept_file(sim, sm, ".roots");
    struct path cache = sim_path(&sim->folder, "%s", file_name(sim, sm, "").text);
    mkdir(cache.text, 0700);

    int extra = cli_flag(sim->cli, "sm-arg");
    const char **argv = calloc(OWN_ARGUMENTS + extra, sizeof *argv);
    if (!argv)
        return fm_fail_memory(sim->error);
    const char *own[] = {"opensm", "-F", config.text, "-f", log_path.text, "-a", roots.text};
    size_t count = sizeof own / sizeof *own - (cli_flag(sim->cli, "root") ? 0 : 2);
    memcpy(argv, own, count * sizeof *own);
    for (int i = 0; i < extra; i++)
        argv[count++] = cli_value_at(sim->cli, "sm-arg", i);
    int log = open_log(sim, sm, file_name(sim, sm, ".log").text);
    bool ok = log >= 0 &&
              sim_launch(sim, &sm->process,
                         &(struct launch){argv, sm->node, cache.text, .streams = {log, log, log}});
    if (log >= 0)
        close(log);
    free(argv);
    sm->state = ok ? SM_STARTING : SM_STOPPED;
    sm->port_down = false;
    return ok;
}
