/*
 * A process can attach to ibsim once, at one node. For what the console cannot do, the supervisor
 * therefore runs this program again, attached at the node and with its task in the environment.
 */
#include "sim/sim.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SM_DEVICE "/dev/infiniband/issm0"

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
    bool ok = sim_launch(sim, &sim->agent, &(struct launch){argv, node, NULL, {log, log, log}});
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

/* ibsim clears IsSM when the device is closed, but not when its program just exits. */
static bool set_is_sm(struct cli *cli, bool advertised)
{
    int device = open(SM_DEVICE, O_RDWR);
    if (device < 0)
        return fm_fail_errno(&cli->error, FM_ERROR_LOCAL, errno, "cannot open " SM_DEVICE);
    if (!advertised)
        close(device);
    return true;
}

static bool set_physical_state(struct cli *cli, unsigned port, enum fm_physical_state state)
{
    struct fm_request request =
        FM_INIT(fm_request, .to.directed = true, .attribute = FM_ATTR_PORT_INFO, .modifier = port);
    const struct fm_reply *reply = fm_query(cli->context, &request, &cli->error);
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

/* A Set must never reach a real port, whatever the environment says. */
static bool attach(struct cli *cli)
{
    cli->context = fm_context_open(&FM_INIT(fm_options, .device = "ibsim0"), &cli->error);
    return cli->context != NULL;
}

int sim_agent_main(struct cli *cli, const char *task)
{
    uint64_t port = 0;
    bool ok =
        cli_parse_number(cli, "a port", cli->operands[0], 0, FM_MAX_PORT, &port) && attach(cli);
    if (ok && (strcmp(task, disable) == 0 || strcmp(task, enable) == 0))
        ok = set_physical_state(cli, (unsigned)port,
                                strcmp(task, disable) == 0 ? FM_PHYSICAL_DISABLED
                                                           : FM_PHYSICAL_POLLING);
    else if (ok)
        ok = set_is_sm(cli, strcmp(task, advertise) == 0);
    return ok ? EXIT_OK : cli_fail(cli);
}
