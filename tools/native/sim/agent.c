/*
 * A process can attach to ibsim once, at one node. For what the console cannot do, the supervisor
 * therefore runs this program again, attached at the node and with its task in the environment.
 */
#include "native/sim/sim.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The tasks. The operand is a port number. */
static const char advertise[] = "advertise", withdraw[] = "withdraw", disable[] = "disable",
                  enable[] = "enable";

static bool run_agent(struct sim *sim, const struct fm_node *node, const char *task, unsigned port)
{
    struct path program = sim_path(&sim->folder, "bin/fabricmap");
    struct fm_label number = fm_label_format("%u", port);
    const char *argv[] = {program.text, "sim", number.text, NULL};
    int log = sim_open_log(sim, "ibsim.log");
    if (log < 0)
        return false;
    setenv(SIM_AGENT_VARIABLE, task, true);
    bool ok =
        sim_launch(sim, &sim->agent, &(struct launch){argv, node, .streams = {log, log, log}});
    unsetenv(SIM_AGENT_VARIABLE);
    close(log);
    while (ok && sim->agent.pid)
        ok = sim_pause(sim, -1, "ibsim");
    sim_kill(&sim->agent);
    return ok && (sim->agent.status == EXIT_OK ||
                  fm_fail(sim->error, FM_ERROR_LOCAL,
                          "cannot reach %s: it may be lossy or silent, or ibsim may already have "
                          "its 10 programs",
                          node->name));
}

bool sim_advertise_sm(struct sim *sim, const struct fm_node *node, bool advertised)
{
    return run_agent(sim, node, advertised ? advertise : withdraw, 0);
}

bool sim_set_physical_state(struct sim *sim, const struct fm_port *port,
                            enum fm_physical_state state)
{
    return run_agent(sim, port->node, state == FM_PHYSICAL_DISABLED ? disable : enable,
                     port->number);
}

static void find_function(void *function, const char *name)
{
    void *address = dlsym(RTLD_DEFAULT, name);
    memcpy(function, &address, sizeof address);
}

/*
 * IsSM stays as it is when its program leaves. This goes through the preload's own client, because
 * with a device open, the preload crashes on the first MAD that is meant for the subnet manager.
 */
static bool set_is_sm(struct cli *cli, bool advertised)
{
    int (*join)(void *client) = NULL;
    int (*set_sm)(void *client, unsigned is_sm) = NULL;
    void (*leave)(void *client) = NULL;
    find_function(&join, "sim_client_init");
    find_function(&set_sm, "sim_client_set_sm");
    find_function(&leave, "sim_client_exit");
    uint64_t client[512] = {0}; /* opaque, and far smaller than this */
    if (!join || !set_sm || !leave || join(client) != 0)
        return fm_fail(&cli->error, FM_ERROR_LOCAL, "cannot attach through ibsim's preload");
    bool ok = set_sm(client, advertised) == 0;
    leave(client);
    return ok || fm_fail(&cli->error, FM_ERROR_LOCAL, "ibsim refuses to change IsSM");
}

static bool set_physical_state(struct cli *cli, unsigned port, enum fm_physical_state state)
{
    /* A Set must never reach a real port, whatever the environment says. */
    cli->context = fm_context_open(&FM_INIT(fm_options, .device = "ibsim0"), &cli->error);
    struct fm_request request =
        FM_INIT(fm_request, .to.directed = true, .attribute = FM_ATTR_PORT_INFO, .modifier = port);
    const struct fm_reply *reply =
        cli->context ? fm_query(cli->context, &request, &cli->error) : NULL;
    if (!reply)
        return false;
    uint8_t port_info[FM_SMP_DATA_SIZE];
    memcpy(port_info, reply->data, sizeof port_info);
    fm_field_set(port_info, FM_PORT_INFO_STATE, FM_PORT_UNKNOWN);
    fm_field_set(port_info, FM_PORT_INFO_PHYSICAL_STATE, state);
    request.method = FM_METHOD_SET;
    request.data = port_info;
    request.data_length = sizeof port_info;
    return fm_query(cli->context, &request, &cli->error) != NULL;
}

int sim_agent_main(struct cli *cli, const char *task)
{
    uint64_t port = 0;
    bool ok = cli_parse_number(cli, "a port", cli->operands[0], 0, FM_MAX_PORT, &port);
    if (ok && (strcmp(task, disable) == 0 || strcmp(task, enable) == 0))
        ok = set_physical_state(cli, (unsigned)port,
                                strcmp(task, disable) == 0 ? FM_PHYSICAL_DISABLED
                                                           : FM_PHYSICAL_POLLING);
    else if (ok)
        ok = set_is_sm(cli, strcmp(task, advertise) == 0);
    return ok ? EXIT_OK : cli_fail(cli);
}
