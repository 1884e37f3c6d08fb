/* Starting, watching and ending processes. */
#include "native/sim/sim.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <unistd.h>

enum { STATUS_NOT_EXECUTABLE = 126, STATUS_NOT_FOUND = 127, GRACE_MS = 1000, RECHECK_US = 2000 };

int64_t sim_now_ms(void)
{
    return (int64_t)(cli_now() * 1000);
}

int sim_shell_status(int wait_status)
{
    return WIFSIGNALED(wait_status) ? SIM_SIGNAL_STATUS + WTERMSIG(wait_status)
                                    : WEXITSTATUS(wait_status);
}

void sim_prepare_child(const struct sim *sim)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_SETMASK, &sim->original_mask, NULL);
}

int sim_exec(const struct cli *cli, char *const *argv)
{
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    execvp(argv[0], argv);
    int cause = errno;
    cli_warn(cli, "cannot run %s: %s", argv[0], strerror(cause));
    return cause == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_EXECUTABLE;
}

bool sim_launch(struct sim *sim, struct child *child, const struct launch *launch)
{
    pid_t pid = fork();
    if (pid < 0)
        return fm_fail_errno(sim->error, FM_ERROR_LOCAL, errno, "cannot start %s", launch->argv[0]);
    if (pid > 0) {
        child->pid = pid;
        return true;
    }
    sim_prepare_child(sim);
    for (int stream = 0; stream <= STDERR_FILENO; stream++)
        dup2(launch->streams[stream], stream);
    if (launch->node)
        setenv("SIM_HOST", fm_ibsim_id(sim->plan, launch->node), true);
    if (launch->preload)
        setenv("LD_PRELOAD", launch->preload, true);
    if (launch->cache) {
        setenv("OSM_CACHE_DIR", launch->cache, true);
        setenv("OSM_TMP_DIR", launch->cache, true);
    }
    _exit(sim_exec(sim->cli, (char *const *)launch->argv));
}

int sim_open_log(struct sim *sim, const char *name)
{
    struct path path = sim_path(&sim->logs, "%s", name);
    int log = open(path.text, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (log < 0)
        fm_fail_errno(sim->error, FM_ERROR_LOCAL, errno, "cannot write %s", path.text);
    return log;
}

void sim_kill(struct child *child)
{
    if (child->pid && kill(child->pid, SIGKILL) == 0)
        waitpid(child->pid, NULL, 0);
    child->pid = 0;
}

struct task {
    char state; /* as in ps; 0 if it is gone */
    pid_t parent;
};

static struct task read_task(const char *folder, const char *number)
{
    char line[256] = "";
    FILE *file = fopen(fm_label_format("%s/%s/stat", folder, number).text, "re");
    if (file) {
        line[fread(line, 1, sizeof line - 1, file)] = '\0';
        fclose(file);
    }
    /* "PID (NAME) STATE PARENT", where NAME can hold anything. */
    const char *name_end = strrchr(line, ')');
    if (!name_end || strlen(name_end) < sizeof ") S 1")
        return (struct task){0};
    return (struct task){name_end[2], (pid_t)strtol(name_end + 3, NULL, 10)};
}

static const char *next_number(DIR *folder)
{
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (entry->d_name[0] >= '1' && entry->d_name[0] <= '9')
            return entry->d_name;
    return NULL;
}

bool sim_process_lives(pid_t pid)
{
    char state = read_task("/proc", fm_label_format("%d", pid).text).state;
    /* /proc may hide the processes of other users. */
    return state ? state != 'Z' : kill(pid, 0) == 0 || errno == EPERM;
}

bool sim_process_sleeps(pid_t pid)
{
    struct fm_label path = fm_label_format("/proc/%d/task", pid);
    DIR *threads = opendir(path.text);
    if (!threads)
        return false;
    bool sleeps = true;
    for (const char *thread; sleeps && (thread = next_number(threads));) {
        char state = read_task(path.text, thread).state;
        sleeps = state == 'S' || state == 'T';
    }
    closedir(threads);
    return sleeps;
}

/* Returns how many children took the signal. */
static int signal_children(int signal_number)
{
    int count = 0;
    DIR *processes = opendir("/proc");
    for (const char *process; (process = next_number(processes));)
        if (read_task("/proc", process).parent == getpid())
            count += kill((pid_t)strtol(process, NULL, 10), signal_number) == 0;
    if (processes)
        closedir(processes);
    return count;
}

void sim_end_children(void)
{
    int64_t patience_ends_ms = sim_now_ms() + GRACE_MS;
    bool new_orphans = true;
    for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG)) >= 0;) {
        if (ended) {
            new_orphans = true;
            continue;
        }
        bool patient = sim_now_ms() < patience_ends_ms;
        if ((new_orphans || !patient) && !signal_children(patient ? SIGTERM : SIGKILL))
            return;
        new_orphans = false;
        usleep(RECHECK_US);
    }
}
