/* The life of a simulator: start it, run COMMAND, answer actions, and leave nothing behind. */
#include "native/sim/sim.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CLIENT_CHECK_MS = 100, COMMAND_GRACE_MS = 3000 };

/* COMMAND joins the process group that the user's shell knows, and so has the terminal. */
static bool start_command(struct sim *sim, char *const *command, pid_t group)
{
    pid_t pid = fork();
    if (pid == 0) {
        setpgid(0, group);
        sim_prepare_child(sim);
        _exit(sim_exec(sim->cli, command));
    }
    if (pid < 0)
        return fm_fail_errno(sim->error, FM_ERROR_LOCAL, errno, "cannot start %s", command[0]);
    sim->command.pid = pid;
    sim->command_started = true;
    return true;
}

/* Returns when the simulation is over, with the reason in sim->error. */
static void serve(struct sim *sim, int listener)
{
    /* Each program that attaches makes a folder there, so killed ones cannot pile up unseen. */
    int arrivals = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    inotify_add_watch(arrivals, sim_path(&sim->folder, "clients").text, IN_CREATE);
    struct pollfd events[] = {{.fd = listener, .events = POLLIN},
                              {.fd = sim->signals, .events = POLLIN},
                              {.fd = arrivals, .events = POLLIN}};
    while (sim_take_signals(sim)) {
        char ignored[BUFSIZ];
        while (read(arrivals, ignored, sizeof ignored) > 0)
            continue;
        sim_start_deadline(sim);
        if (!sim_release_dead_clients(sim))
            continue;
        poll(events, sizeof events / sizeof *events, CLIENT_CHECK_MS);
        if (events[0].revents)
            sim_answer(sim, listener);
    }
    if (arrivals >= 0)
        close(arrivals);
}

/* COMMAND gets a moment to tidy up, with the fabric still there. */
static void pass_signal_on(struct sim *sim)
{
    kill(sim->command.pid, sim->ending_signal);
    int64_t patience_ends_ms = sim_now_ms() + COMMAND_GRACE_MS;
    while (sim->command.pid && sim_now_ms() < patience_ends_ms)
        sim_pause(sim, -1, "the command");
}

static int exit_status(struct sim *sim)
{
    if (sim->ending_signal && sim->command.pid)
        pass_signal_on(sim);
    if (sim->command_started && !sim->command.pid)
        return sim->command.status;
    return sim->ending_signal ? SIM_SIGNAL_STATUS + sim->ending_signal : cli_fail(sim->cli);
}

static int run_supervisor(struct sim *sim, char *const *command, const sigset_t *handled)
{
    /* In a group of its own, it outlives a signal to the user's group, and hides ibsim from it. */
    pid_t group = getpgrp();
    setpgid(0, 0);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    sim->signals = signalfd(-1, handled, SFD_CLOEXEC | SFD_NONBLOCK);
    if (sim->signals < 0) {
        fm_fail_errno(sim->error, FM_ERROR_LOCAL, errno, "cannot watch for signals");
        return cli_fail(sim->cli);
    }
    sim_start_deadline(sim);
    int listener = sim_listen(sim);
    if (listener >= 0 && sim_export_server(sim) && sim_build_hardware(sim) &&
        sim_start_ibsim(sim) && sim_export_client(sim) && sim_set_router_lids(sim) &&
        sim_start_sms(sim) && start_command(sim, command, group))
        serve(sim, listener);
    int status = exit_status(sim);
    for (struct sm *sm = sim->sms; sm < sim->sms + sim->sm_count; sm++) {
        sim_kill(&sm->process);
        if (sm->log)
            fclose(sm->log);
    }
    sim_kill(&sim->ibsim);
    free(sim->reply);
    return status;
}

/* Passes each signal on with its origin, until the supervisor ends. */
static int wait_for(pid_t supervisor, const sigset_t *handled)
{
    int status = 0;
    while (waitpid(supervisor, &status, WNOHANG) == 0) {
        siginfo_t signal;
        if (sigwaitinfo(handled, &signal) > 0 && signal.si_signo != SIGCHLD)
            sigqueue(supervisor, signal.si_signo, (union sigval){.sival_int = signal.si_code});
    }
    if (WIFSIGNALED(status))
        sim_end_children();
    return sim_shell_status(status);
}

static sigset_t take_over_signals(struct sim *sim)
{
    static const int signals[] = {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP};
    sigset_t handled;
    sigemptyset(&handled);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaddset(&handled, signals[i]);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler == SIG_IGN)
        sigdelset(&handled, SIGHUP); /* nohup */
    signal(SIGCHLD, SIG_DFL);
    sigset_t blocked = handled;
    sigaddset(&blocked, SIGTTOU); /* the supervisor warns from the background */
    sigprocmask(SIG_BLOCK, &blocked, &sim->original_mask);
    return handled;
}

static int split_and_run(struct sim *sim, char *const *command, const sigset_t *handled)
{
    pid_t keeper = getpid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t supervisor = fork();
    if (supervisor < 0) {
        fm_fail_errno(sim->error, FM_ERROR_LOCAL, errno, "cannot start the simulator");
        return cli_fail(sim->cli);
    }
    if (supervisor)
        return wait_for(supervisor, handled);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    int status = getppid() == keeper ? run_supervisor(sim, command, handled) : EXIT_CANNOT_RUN;
    sim_end_children();
    return status;
}

int sim_supervise(struct sim *sim, char *const *command)
{
    sigset_t handled = take_over_signals(sim);
    int status = sim_make_folder(sim) ? split_and_run(sim, command, &handled) : cli_fail(sim->cli);
    sim_remove_folder(sim);
    return status;
}
