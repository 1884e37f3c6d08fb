#include "native/sim/sim.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    SLOW_START_NODES = 2000,
    BASE_TIMEOUT_S = 60,
    NODES_PER_SECOND = 25,
    LONGEST_TIMEOUT_S = 24 * 3600
};

static bool check_usage(struct cli *cli)
{
    if (!cli->operand_count || !cli->operands_before_dashes)
        return cli_misuse(cli, "name a topology file to serve, or an action");
    if (cli->operands_before_dashes > 1)
        return access(cli->operands[0], F_OK) == 0
                   ? cli_misuse(cli, "put -- before the command '%s'", cli->operands[1])
                   : cli_misuse(cli, "'%s' is neither an action nor a file", cli->operands[0]);
    return cli_at_most_one(cli, (const char *[]){"sm", "no-sm", NULL}) &&
           cli_at_most_one(cli, (const char *[]){"cables", "plain-ibsim", NULL});
}

static bool choose_attach_node(struct sim *sim)
{
    const char *name = cli_value(sim->cli, "at");
    sim->attach_node = name ? sim_find_node(sim, name) : fm_ibsim_first_node(sim->plan);
    if (!sim->attach_node)
        return false;
    const struct fm_port *first_port = fm_node_port(sim->attach_node, 1);
    if (sim->attach_node->type != FM_NODE_SWITCH && first_port && !first_port->peer)
        cli_warn(sim->cli, "ibsim attaches at port 1, and that of %s has no cable",
                 sim->attach_node->name);
    return true;
}

/* The notes are about plain ibsim, and the devices make up for its want of fast rates. */
static void tell_differences(const struct sim *sim)
{
    const char *note = NULL;
    for (size_t i = 0; (note = fm_ibsim_note(sim->plan, i)); i++)
        if (!sim->has_devices || !(strstr(note, "has no NDR") || strstr(note, "has no XDR")))
            cli_warn(sim->cli, "%s", note);
}

static bool prepare(struct sim *sim)
{
    struct cli *cli = sim->cli;
    sim->fabric = cli->fabric = fm_fabric_read(cli->operands[0], sim->error);
    sim->plan = sim->fabric ? fm_ibsim_new(sim->fabric, sim->error) : NULL;
    if (!sim->plan)
        return false;
    sim->timeout_s = BASE_TIMEOUT_S + fm_fabric_node_count(sim->fabric) / NODES_PER_SECOND;
    if (!cli_number(cli, "timeout", 1, LONGEST_TIMEOUT_S, &sim->timeout_s) ||
        !sim_load_identities(sim) || !choose_attach_node(sim) || !sim_plan_sms(sim))
        return false;
    if (!cli_flag(cli, "quiet"))
        tell_differences(sim);
    if (fm_fabric_node_count(sim->fabric) > SLOW_START_NODES && isatty(STDERR_FILENO))
        cli_warn(cli, "bringing up %zu nodes takes a while%s", fm_fabric_node_count(sim->fabric),
                 sim->sm_count ? "; --no-sm is much quicker" : "");
    return true;
}

static int serve(struct cli *cli)
{
    static char fallback_shell[] = "/bin/sh";
    char *own_shell = getenv("SHELL");
    char *shell[] = {own_shell && *own_shell ? own_shell : fallback_shell, NULL};
    bool has_command = cli->operand_count > 1;
    struct sim sim = {
        .cli = cli, .error = &cli->error, .has_devices = !cli_flag(cli, "plain-ibsim")};
    bool ready = prepare(&sim);
    if (ready && !has_command && isatty(STDIN_FILENO))
        cli_warn(cli, "starting a shell attached at %s; 'exit' ends the simulator",
                 sim.attach_node->name);
    int status =
        ready ? sim_supervise(&sim, has_command ? cli->operands + 1 : shell) : cli_fail(cli);
    free(sim.identities);
    fm_ibsim_free(sim.plan);
    return status;
}

static int run(struct cli *cli)
{
    const char *task = getenv(SIM_AGENT_VARIABLE);
    if (task && cli->operand_count)
        return sim_agent_main(cli, task);
    const struct action *action = cli->operand_count ? sim_find_action(cli->operands[0]) : NULL;
    if (!action)
        return check_usage(cli) ? serve(cli) : cli_fail(cli);
    if (!cli->given_count)
        return sim_request(cli, action);
    cli_misuse(cli, "--%s is for starting a simulator, not for %s", cli->given[0].option->name,
               action->name);
    return cli_fail(cli);
}

const struct command sim_command = {
    .name = "sim",
    .summary = "Run a command on a simulated fabric, with ibsim and OpenSM",
    .operands = "FILE [-- COMMAND...]",
    .max_operands = INT32_MAX,
    .notes = "COMMAND is any libibumad program; a shell by default. Its exit status is returned.\n"
             "\n"
             "Actions, for use inside as 'fabricmap sim ACTION':\n"
             "  unplug NODE [PORT]                     pull a cable, or all of a node's\n"
             "  plug NODE [PORT [NODE [PORT]]]         put it back, or join two free ports\n"
             "  cut NODE [PORT]                        end a link, and leave its cable in\n"
             "  replace-cable NODE [PORT]              put in a new cable\n"
             "  restart NODE                           reboot a node\n"
             "  disable|enable NODE [PORT]             disable or enable a port\n"
             "  set-counter NODE [PORT] NAME=VALUE...  set port counters\n"
             "  set-rate NODE [PORT] RATE              have a link run slower, such as 2xHDR\n"
             "  set-cable NODE [PORT] KEY=VALUE...     type, rating, serial, temperature...\n"
             "  set-light NODE [PORT] KEY=VALUE...     lane, and tx or rx in dBm or dark\n"
             "  set-ber NODE [PORT] KEY=VALUE...       lane, raw, effective, symbol, since\n"
             "  set-device NODE KEY=VALUE...           firmware, temperature, fan1, psu1...\n"
             "  pass-time SECONDS                      move the devices' clock on\n"
             "  lossy NODE [PORT] PERCENT              lose this share of the MADs\n"
             "  silent|heal NODE [PORT]                lose all of them, or none\n"
             "  set-guid NODE GUID                     change a node's GUID\n"
             "  set-lid NODE [PORT] LID                change a LID, until the next sweep\n"
             "  stop-sm|freeze-sm [NODE]               end a subnet manager, or make it mute\n"
             "  start-sm NODE[:PRIORITY] [KEY=VALUE...]  start one\n"
             "  sweep                                  have the master sweep\n"
             "  run NODE -- COMMAND...                 run a command attached at another node\n"
             "  console LINE                           pass a line to ibsim's console",
    .examples = "fabricmap sim fabric.topo -- fabricmap links\n"
                "fabricmap sim --sm mgmt01:10 --sm mgmt02:5 --fast-failover fabric.topo\n"
                "fabricmap sim fabric.topo -- sh -c 'fabricmap sim unplug leaf01 3; iblinkinfo'",
    .options =
        (const struct cli_option[]){
            {"at", 0, "NODE", "attach COMMAND here (where the file was mapped from)"},
            {"sm", 0, "NODE[:PRIORITY]", "run an OpenSM here (where COMMAND is); repeatable"},
            {"no-sm", 0, NULL, "start no OpenSM"},
            {"fast-failover", 0, NULL, "have a standby take over in about a second"},
            {"sm-set", 0, "KEY=VALUE", "a setting of opensm.conf; repeatable"},
            {"sm-arg", 0, "ARGUMENT", "an argument for opensm; repeatable"},
            {"root", 0, "NODE", "a root switch for the routing engine; repeatable"},
            {"cables", 0, "TYPE", "use copper, active or optical cables throughout"},
            {"plain-ibsim", 0, NULL, "model no devices: no registers, NDR or FEC counters"},
            {"logs", 0, "FOLDER", "keep the logs and files of ibsim and OpenSM here"},
            {"timeout", 0, "SECONDS", "the longest wait for the start, or for an action"},
            {"quiet", 'q', NULL, "do not say what cannot be modelled"},
            {0},
        },
    .run = run,
};
