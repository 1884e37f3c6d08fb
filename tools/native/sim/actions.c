/* The table of what can be asked for from inside, and the actions on subnet managers. */
#include "native/sim/sim.h"

#include <string.h>

enum { ANY = INT32_MAX };

/* With no name, the master. */
static struct sm *find_running_sm(struct sim *sim, const char *name)
{
    const struct fm_node *node = name ? sim_find_node(sim, name) : NULL;
    if ((name && !node) || !sim_read_sm_logs(sim))
        return NULL;
    for (struct sm *sm = sim->sms; sm < sim->sms + sim->sm_count; sm++)
        if (node ? sm->node == node && sm->state != SM_STOPPED : sm->state == SM_MASTER)
            return sm;
    if (node)
        fm_fail(sim->error, FM_ERROR_INPUT, "this simulator runs no subnet manager at %s",
                node->name);
    else
        fm_fail(sim->error, FM_ERROR_INPUT, "no subnet manager is master now; name a node");
    return NULL;
}

static bool end_sm(struct sim *sim, const char *name, enum sm_state state)
{
    struct sm *sm = find_running_sm(sim, name);
    return sm && sim_stop_sm(sim, sm, state);
}

static bool stop_sm(struct sim *sim, char *const *operands, int count)
{
    return end_sm(sim, count ? operands[0] : NULL, SM_STOPPED);
}

static bool freeze_sm(struct sim *sim, char *const *operands, int count)
{
    return end_sm(sim, count ? operands[0] : NULL, SM_FROZEN);
}

static bool start_sm(struct sim *sim, char *const *operands, int count)
{
    (void)count;
    struct sm *sm = sim_parse_sm(sim, operands[0]);
    if (sm && sm->process.pid)
        return fm_fail(sim->error, FM_ERROR_INPUT,
                       "a subnet manager already runs at %s; stop it first", sm->node->name);
    return sm && sim_start_sm(sim, sm, operands + 1);
}

static bool sweep(struct sim *sim, char *const *operands, int count)
{
    (void)operands, (void)count;
    return find_running_sm(sim, NULL) && sim_sweep(sim);
}

/* The asking process runs the command itself, and needs only the ID. */
static bool tell_id(struct sim *sim, char *const *operands, int count)
{
    (void)count;
    const struct fm_node *node = sim_find_node(sim, operands[0]);
    if (node)
        fputs(fm_ibsim_id(sim->plan, node), sim->messages);
    return node != NULL;
}

static bool console(struct sim *sim, char *const *operands, int count)
{
    struct fm_label line = fm_label_format("%s", operands[0]);
    for (int i = 1; i < count; i++)
        line = fm_label_format("%s %s", line.text, operands[i]);
    if (!sim_order(sim, "%s", line.text))
        return false;
    fputs(sim->reply, sim->messages);
    return sim_follow_console(sim, line.text);
}

static const struct action actions[] = {
    {"unplug", "NODE [PORT]", 1, 2, sim_unplug, DISTURBS_SM},
    {"plug", "NODE [PORT [NODE [PORT]]]", 1, 4, sim_plug, DISTURBS_SM},
    {"cut", "NODE [PORT]", 1, 2, sim_cut, DISTURBS_SM},
    {"replace-cable", "NODE [PORT]", 1, 2, sim_replace_cable, DISTURBS_SM | NEEDS_DEVICES},
    {"restart", "NODE", 1, 1, sim_restart, DISTURBS_SM},
    {"disable", "NODE [PORT]", 1, 2, sim_disable, DISTURBS_SM},
    {"enable", "NODE [PORT]", 1, 2, sim_enable, DISTURBS_SM},
    {"set-counter", "NODE [PORT] NAME=VALUE...", 2, ANY, sim_set_counter, 0},
    {"set-rate", "NODE [PORT] RATE", 2, 3, sim_set_rate, DISTURBS_SM | NEEDS_DEVICES},
    {"set-cable", "NODE [PORT] KEY=VALUE...", 2, ANY, sim_set_cable, DISTURBS_SM | NEEDS_DEVICES},
    {"set-light", "NODE [PORT] KEY=VALUE...", 2, ANY, sim_set_light, NEEDS_DEVICES},
    {"set-ber", "NODE [PORT] KEY=VALUE...", 2, ANY, sim_set_ber, NEEDS_DEVICES},
    {"set-device", "NODE KEY=VALUE...", 2, ANY, sim_set_device, NEEDS_DEVICES},
    {"pass-time", "SECONDS", 1, 1, sim_pass_time, NEEDS_DEVICES},
    {"lossy", "NODE [PORT] PERCENT", 2, 3, sim_lossy, 0},
    {"silent", "NODE [PORT]", 1, 2, sim_silent, 0},
    {"heal", "NODE [PORT]", 1, 2, sim_heal, DISTURBS_SM},
    {"set-guid", "NODE GUID", 2, 2, sim_set_guid, 0},
    {"set-lid", "NODE [PORT] LID", 2, 3, sim_set_lid, 0},
    {"stop-sm", "[NODE]", 0, 1, stop_sm, DISTURBS_SM},
    {"freeze-sm", "[NODE]", 0, 1, freeze_sm, DISTURBS_SM},
    {"start-sm", "NODE[:PRIORITY] [KEY=VALUE...]", 1, ANY, start_sm, DISTURBS_SM},
    {"sweep", "no arguments", 0, 0, sweep, DISTURBS_SM},
    {"run", "NODE -- COMMAND...", 2, ANY, tell_id, 0},
    {"console", "LINE", 1, ANY, console, 0},
};

const struct action *sim_find_action(const char *name)
{
    for (size_t i = 0; i < sizeof actions / sizeof *actions; i++)
        if (strcmp(actions[i].name, name) == 0)
            return &actions[i];
    return NULL;
}

bool sim_perform(struct sim *sim, const struct action *action, char *const *operands, int count)
{
    if (action->traits & NEEDS_DEVICES && !sim->has_devices)
        return cli_misuse(sim->cli, "%s needs a simulator that was started without --plain-ibsim",
                          action->name);
    if (!(action->traits & DISTURBS_SM))
        return action->run(sim, operands, count);
    bool ok = sim_show_repeated_guids(sim, false) && action->run(sim, operands, count);
    struct fm_error first_error = *sim->error;
    sim_start_deadline(sim);
    bool restored = sim_show_repeated_guids(sim, true);
    if (!ok)
        *sim->error = first_error;
    return ok && restored;
}
