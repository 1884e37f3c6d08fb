/* Every wait of the supervisor goes through here, so that a signal or a deadline can end it. */
#include "native/sim/devices.h"

#include <inttypes.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOMENT_MS = 4 };

static void note_end(struct child *child, pid_t pid, int status)
{
    if (child->pid == pid)
        *child = (struct child){.status = sim_shell_status(status)};
}

static void reap(struct sim *sim)
{
    int status = 0;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        note_end(&sim->ibsim, pid, status);
        note_end(&sim->command, pid, status);
        note_end(&sim->agent, pid, status);
        for (size_t i = 0; i < sim->sm_count; i++)
            note_end(&sim->sms[i].process, pid, status);
    }
}

static void take_signal(struct sim *sim, const struct signalfd_siginfo *signal)
{
    /* COMMAND got its own Ctrl-C from the terminal, and decides what that means. */
    bool typed =
        signal->ssi_code == SI_QUEUE && signal->ssi_int == SI_KERNEL && signal->ssi_signo != SIGHUP;
    if (signal->ssi_signo == SIGCHLD)
        reap(sim);
    else if (!sim->ending_signal && !(typed && sim->command_started))
        sim->ending_signal = (int)signal->ssi_signo;
}

bool sim_take_signals(struct sim *sim)
{
    struct signalfd_siginfo signal;
    while (read(sim->signals, &signal, sizeof signal) == sizeof signal)
        take_signal(sim, &signal);
    if (sim->ending_signal || (sim->command_started && !sim->command.pid))
        return fm_fail(sim->error, FM_ERROR_STOPPED, "the simulator is ending");
    if (!sim->ibsim.pid && sim->ibsim.status == EXIT_UNKNOWN_IBSIM)
        return fm_fail(sim->error, FM_ERROR_LOCAL,
                       "devices cannot be modelled in this version of ibsim; use --plain-ibsim");
    return sim->ibsim.pid ||
           fm_fail(sim->error, FM_ERROR_LOCAL, "ibsim ended with status %d; --logs keeps its log",
                   sim->ibsim.status);
}

void sim_start_deadline(struct sim *sim)
{
    sim->deadline_ms = sim_now_ms() + (int64_t)sim->timeout_s * 1000;
}

bool sim_pause(struct sim *sim, int fd, const char *waiting_for)
{
    struct pollfd events[] = {{.fd = sim->signals, .events = POLLIN}, {.fd = fd, .events = POLLIN}};
    poll(events, 2, MOMENT_MS);
    return sim_take_signals(sim) &&
           (sim_now_ms() < sim->deadline_ms ||
            fm_fail(sim->error, FM_ERROR_NO_ANSWER,
                    "gave up after %" PRIu64 " s of waiting for %s; raise --timeout, or see the "
                    "logs with --logs",
                    sim->timeout_s, waiting_for));
}
