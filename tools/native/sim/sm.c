/* Starting and stopping OpenSMs, and knowing when they have finished their work. */
#include "native/sim/sim.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { NUDGE_MS = 50, NUDGES_PER_RESTART = 2, STATUS_NOT_FOUND = 127 };

static bool take_line(struct sim *sim, struct sm *sm, const char *line)
{
    if (strstr(line, "Entering DISCOVERING state"))
        sm->state = SM_DISCOVERING;
    else if (strstr(line, "Entering STANDBY state"))
        sm->state = SM_STANDBY;
    else if (strstr(line, "Entering MASTER state"))
        sm->state = SM_MASTER;
    else if (strstr(line, "SM port is "))
        sm->port_down = strstr(line, "SM port is down") != NULL;
    if (strstr(line, "Entering ") || strstr(line, "SUBNET UP") || strstr(line, "Errors during")) {
        sm->swept = strstr(line, "Entering ") == NULL;
        sm->subnet_up = strstr(line, "SUBNET UP") != NULL;
    }
    line += strspn(line, " ");
    struct fm_label text = fm_label_format("%.*s", (int)strcspn(line, "\n"), line);
    if (*text.text)
        sm->last_line = text;
    /* OpenSM would go on without the setting. */
    if (strstr(line, "Unrecognized token") || strstr(line, "Invalid Cached Option") ||
        strstr(line, "unrecognized option") || strstr(line, "invalid option"))
        return fm_fail(sim->error, FM_ERROR_INPUT, "OpenSM refuses a setting: %s", text.text);
    return true;
}

static bool read_log(struct sim *sim, struct sm *sm)
{
    char *line = NULL;
    size_t capacity = 0;
    bool ok = true;
    clearerr(sm->log);
    for (ssize_t length; ok && (length = getline(&line, &capacity, sm->log)) > 0;) {
        if (line[length - 1] != '\n') {
            fseek(sm->log, -length, SEEK_CUR);
            break;
        }
        ok = take_line(sim, sm, line);
    }
    free(line);
    return ok;
}

static bool check_alive(struct sim *sim, struct sm *sm)
{
    if (sm->process.pid)
        return true;
    bool was_starting = sm->state == SM_STARTING;
    sm->state = SM_STOPPED;
    /* Whoever kills an OpenSM by hand means it to be gone. */
    if (sim->command_started && !was_starting)
        return true;
    if (sm->process.status == STATUS_NOT_FOUND)
        return fm_fail(sim->error, FM_ERROR_LOCAL,
                       "OpenSM is not installed; install opensm, or give --no-sm");
    return fm_fail(sim->error, FM_ERROR_LOCAL, "the OpenSM at %s ended with status %d, after: %s",
                   sm->node->name, sm->process.status, sm->last_line.text);
}

bool sim_read_sm_logs(struct sim *sim)
{
    for (struct sm *sm = sim->sms; sm < sim->sms + sim->sm_count; sm++) {
        if (sm->state < SM_STARTING || (read_log(sim, sm) && check_alive(sim, sm)))
            continue;
        sim_kill(&sm->process);
        sm->state = SM_STOPPED;
        return false;
    }
    return true;
}

static int64_t cpu_time_ns(const struct sim *sim)
{
    int64_t total = 0;
    for (const struct sm *sm = sim->sms; sm < sim->sms + sim->sm_count; sm++) {
        clockid_t clock = 0;
        struct timespec used;
        if (sm->process.pid && clock_getcpuclockid(sm->process.pid, &clock) == 0 &&
            clock_gettime(clock, &used) == 0)
            total += used.tv_sec * 1000000000 + used.tv_nsec;
    }
    return total;
}

/*
 * The log says when a sweep ends, but not whether a trap has queued another. ibsim answers waiting
 * MADs before its console, so an OpenSM that sleeps through a console line is waiting for nothing.
 */
static bool check_idle(struct sim *sim, bool *idle)
{
    int64_t before = cpu_time_ns(sim);
    if (!sim_ask(sim, "#"))
        return false;
    *idle = true;
    for (const struct sm *sm = sim->sms; *idle && sm < sim->sms + sim->sm_count; sm++)
        *idle = !sm->process.pid || sim_process_sleeps(sm->process.pid);
    *idle = *idle && cpu_time_ns(sim) == before;
    return true;
}

/* A master that ends its sweep without a word even after a restart has failed to route. */
static bool is_unfinished(const struct sm *sm)
{
    return (sm->state == SM_DISCOVERING && !sm->port_down) ||
           (sm->state == SM_MASTER && !sm->swept && sm->nudges <= NUDGES_PER_RESTART);
}

static bool roles_are_settled(const struct sim *sim)
{
    bool has_master = false;
    bool has_standby = false;
    for (const struct sm *sm = sim->sms; sm < sim->sms + sim->sm_count; sm++) {
        if (sm->state == SM_STARTING || is_unfinished(sm))
            return false;
        has_master |= sm->state == SM_MASTER;
        has_standby |= sm->state == SM_STANDBY;
    }
    /* A failover at OpenSM's own pace takes most of a minute, and is the user's to watch. */
    return has_master || !has_standby || !cli_flag(sim->cli, "fast-failover");
}

static void ask_for_sweep(struct sm *sm)
{
    sm->swept = sm->subnet_up = false;
    if (sm->process.pid)
        kill(sm->process.pid, SIGHUP);
}

/*
 * ibsim's preload has no timeouts, so OpenSM waits for ever for a MAD that was lost: one sent to a
 * subnet manager just as it ended, or the reply to its own trap before a handover.
 */
static bool nudge_unfinished(struct sim *sim)
{
    for (struct sm *sm = sim->sms; sm < sim->sms + sim->sm_count; sm++) {
        if (!is_unfinished(sm))
            continue;
        if (++sm->nudges % NUDGES_PER_RESTART) {
            ask_for_sweep(sm);
            continue;
        }
        sim_kill(&sm->process);
        if (!sim_release_dead_clients(sim) || !sim_launch_sm(sim, sm))
            return false;
    }
    return true;
}

/* Waits until every OpenSM has a role and nothing left to do. */
static bool sim_settle(struct sim *sim)
{
    for (size_t i = 0; i < sim->sm_count; i++)
        sim->sms[i].nudges = 0;
    int64_t next_nudge_ms = sim_now_ms() + NUDGE_MS;
    for (bool idle = false; check_idle(sim, &idle) && sim_read_sm_logs(sim);) {
        if (idle && roles_are_settled(sim))
            return true;
        bool stuck = idle && sim_now_ms() >= next_nudge_ms;
        if (stuck || !idle)
            next_nudge_ms = sim_now_ms() + NUDGE_MS;
        if ((stuck && !nudge_unfinished(sim)) || !sim_pause(sim, -1, "OpenSM"))
            break;
    }
    return false;
}

bool sim_sweep(struct sim *sim)
{
    if (!sim_read_sm_logs(sim))
        return false;
    for (struct sm *sm = sim->sms; sm < sim->sms + sim->sm_count; sm++)
        if (sm->state == SM_MASTER || sm->state == SM_DISCOVERING)
            ask_for_sweep(sm);
    return sim_settle(sim);
}

bool sim_start_sm(struct sim *sim, struct sm *sm, char *const *settings)
{
    return sim_configure_sm(sim, sm, settings) && sim_launch_sm(sim, sm) && sim_settle(sim);
}

bool sim_start_sms(struct sim *sim)
{
    if (!sim_show_repeated_guids(sim, false))
        return false;
    for (struct sm *sm = sim->sms; sm < sim->sms + sim->sm_count; sm++) {
        if (!sim_start_sm(sim, sm, (char *[]){NULL}))
            return false;
        if (sm->port_down)
            cli_warn(sim->cli, "the OpenSM at %s has no link, so it configures nothing",
                     sm->node->name);
        else if (sm->state == SM_MASTER && !sm->subnet_up)
            cli_warn(sim->cli,
                     "the OpenSM at %s could not bring the whole subnet up; --logs keeps "
                     "its log",
                     sm->node->name);
    }
    /* The master can miss the trap by which a later one announces itself. */
    return (sim->sm_count < 2 || sim_sweep(sim)) && sim_show_repeated_guids(sim, true);
}

bool sim_stop_sm(struct sim *sim, struct sm *sm, enum sm_state state)
{
    /* A process under SIGSTOP would do for a frozen one, but ibsim hangs once its queue is full. */
    sim_kill(&sm->process);
    sm->state = state;
    return sim_release_dead_clients(sim) && sim_advertise_sm(sim, sm->node, state == SM_FROZEN) &&
           sim_settle(sim);
}
