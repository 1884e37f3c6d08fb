/* The life of each host's agent: launched, heard, and lost or stopped. */
#include "rdma/bw/clock.h"
#include "rdma/bw/hosts/cluster.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    /* So many launches at once spare a directory server or Slurm's controller. */
    LAUNCH_WINDOW = 64,
    /* After this long a launch leaves the window, so that dead hosts hold up no others. */
    LAUNCH_TURN_MS = 2000,
    SPARE_DESCRIPTORS = 32,
    WAKE_MS = 100,
    BEAT_MS = 10000,
    PATIENCE_MS = 5000,
    LAST_PATIENCE_MS = 2000,
    REAP_MS = 10,
};

/* Its launcher is not reaped before the end, so the number cannot pass to another process. */
static void signal_launcher(const struct host *host, int number)
{
    if (host->launcher)
        kill(-host->launcher, number);
}

/* Starts its finding. */
static void lose(struct cluster *cluster, struct host *host, const char *code, const char *what,
                 const char *advice)
{
    host->state = HOST_LOST;
    close(host->socket);
    host->socket = -1;
    signal_launcher(host, SIGTERM);
    cluster->progress.hosts_lost++;
    fm_findings_add(cluster->findings, code, FM_SEVERITY_ERROR, "%s %s", host->name, what);
    fm_findings_advise(cluster->findings, "%s", advice);
    fm_findings_at(cluster->findings, host->name, 0, 0, FM_UNKNOWN);
}

/* Two lines, since srun follows the cause with a line of its own. */
static void quote_noise(struct cluster *cluster, const struct host *host)
{
    const char *earlier = host->noise[0].text, *last = host->noise[1].text;
    if (*last)
        fm_findings_append(cluster->findings, ": %s%s%s", earlier, *earlier ? "; " : "", last);
}

static void lose_to_version(struct cluster *cluster, struct host *host)
{
    lose(cluster, host, "host-other-version",
         "has another release of fabricmap, which cannot take part",
         fm_label_format("Install fabricmap %s there.", fm_version()).text);
}

static void lose_to_end(struct cluster *cluster, struct host *host)
{
    if (host->has_spoken) {
        lose(cluster, host, "host-lost", "dropped out during the run",
             "See whether it crashed or rebooted, or the connection or the job step was ended.");
    } else {
        lose(cluster, host, "host-unreachable", "could not be started",
             fm_label_format("Check that it is up, and that %s can run %s there without a prompt.",
                             cluster->launcher.words.we_wordv[0], cluster->launcher.program)
                 .text);
    }
    quote_noise(cluster, host);
}

static void lose_to_silence(struct cluster *cluster, struct host *host)
{
    const char *what = host->state == HOST_READY ? "stopped answering for"
                       : host->has_spoken        ? "did not list its adapters within"
                                                 : "did not start within";
    lose(cluster, host, "host-hung",
         fm_label_format("%s %u s", what, cluster->options.host_timeout_s).text,
         "Log in, and look for a hung file system or driver. If it is only slow, raise "
         "--host-timeout.");
    quote_noise(cluster, host);
}

/* An agent that reads nothing soon says nothing either, and is lost for that. */
void host_tell(struct cluster *cluster, struct host *host, const struct line *line)
{
    char text[MAX_LINE];
    size_t length = line_encode(line, text);
    if (host->state == HOST_READY && cluster_allocated(cluster, length))
        send(host->socket, text, length, MSG_NOSIGNAL);
}

/* Two names for one machine would test an adapter against itself, and never reach its cable. */
static const struct host *same_machine_as(const struct cluster *cluster, const struct host *host)
{
    if (!host->adapters.count)
        return NULL;
    FOR_EACH_ITEM (other, cluster->hosts)
        if (other->state == HOST_READY && other->adapters.count &&
            other->adapters.items->facts.offer.node_guid ==
                host->adapters.items->facts.offer.node_guid &&
            strcmp(other->hello.host, host->hello.host) == 0)
            return other;
    return NULL;
}

static void welcome(struct cluster *cluster, struct host *host, const struct hello *hello)
{
    host->hello = *hello;
    memset(host->noise, 0, sizeof host->noise);
    const struct host *twin = same_machine_as(cluster, host);
    if (twin) {
        lose(cluster, host, "host-duplicate",
             fm_label_format("is the same machine as %s", twin->name).text,
             "Name each host once, and check that the launcher goes to the host that it is given.");
        return;
    }
    host->state = HOST_READY;
    cluster->progress.hosts_started++;
    if (strcmp(hello->release, fm_version()) == 0)
        return;
    fm_findings_add(cluster->findings, "host-other-version", FM_SEVERITY_WARNING,
                    "%s has fabricmap %s, and was tested with that", host->name, hello->release);
    fm_findings_advise(cluster->findings, "Install fabricmap %s there.", fm_version());
    fm_findings_at(cluster->findings, host->name, 0, 0, FM_UNKNOWN);
}

static bool hear_introduction(struct cluster *cluster, struct host *host, const struct line *line)
{
    if (line->type == LINE_HELLO)
        welcome(cluster, host, &line->hello);
    else if (line->type != LINE_ADAPTER || host->adapters.count == MAX_OFFERS)
        return false;
    else
        cluster_allocated(
            cluster,
            ARRAY_PUSH(host->adapters, (struct adapter){.host = host, .facts = line->adapter}));
    return true;
}

static void hear_noise(struct cluster *cluster, struct host *host, char *text)
{
    text[strcspn(text, "\r")] = '\0';
    /* So says a release that has no agent. */
    if (strstr(text, "option '--agent'")) {
        lose_to_version(cluster, host);
    } else if (*text) {
        host->noise[0] = host->noise[1];
        host->noise[1] = fm_label_format("%s", text);
    }
}

static void hear(struct cluster *cluster, struct host *host, char *text)
{
    struct line line;
    line_decode(text, &line);
    if (line.type == LINE_NOISE) {
        hear_noise(cluster, host, text);
        return;
    }
    host->has_spoken = true;
    /* Beats alone do not stretch the time for starting. */
    if (host->state == HOST_READY || line.type == LINE_HELLO)
        host->heard_at = now_ms();
    if (line.type == LINE_OTHER_VERSION)
        lose_to_version(cluster, host);
    else if (line.type != LINE_BEAT &&
             !(host->state == HOST_READY ? round_hear : hear_introduction)(cluster, host, &line))
        lose(cluster, host, "protocol-mismatch", "sent something that makes no sense",
             "Check that the launcher passes standard input and output on unchanged.");
}

static void read_from(struct cluster *cluster, struct host *host)
{
    bool is_open = line_reader_fill(&host->reader, host->socket);
    for (char *text; host->state != HOST_LOST && (text = line_reader_next(&host->reader));)
        hear(cluster, host, text);
    if (!is_open && host->state != HOST_LOST)
        lose_to_end(cluster, host);
}

void hosts_listen(struct cluster *cluster)
{
    const struct cluster_options *options = &cluster->options;
    for (size_t i = 0; i < cluster->hosts.count; i++)
        cluster->waiting[i] =
            (struct pollfd){.fd = cluster->hosts.items[i].socket, .events = POLLIN};
    /* Taken first, so that a pause of this process is not held against the hosts. */
    int64_t now = now_ms();
    bool polled = poll(cluster->waiting, cluster->hosts.count, WAKE_MS) >= 0;
    bool beat_is_due = now - cluster->beat_at >= BEAT_MS;
    if (beat_is_due)
        cluster->beat_at = now;
    FOR_EACH_ITEM (host, cluster->hosts) {
        if (cluster->waiting[host - cluster->hosts.items].revents)
            read_from(cluster, host);
        if (polled && host->socket >= 0 &&
            now - host->heard_at > (int64_t)options->host_timeout_s * MS_PER_S)
            lose_to_silence(cluster, host);
        if (beat_is_due)
            host_tell(cluster, host, &(struct line){.type = LINE_BEAT});
    }
    cluster->stopped |= !options->go_on(&cluster->progress, options->user);
}

static bool allow_descriptors(struct cluster *cluster)
{
    struct rlimit limit;
    rlim_t needed = cluster->hosts.count + SPARE_DESCRIPTORS;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= needed)
        return true;
    limit.rlim_cur = needed;
    return setrlimit(RLIMIT_NOFILE, &limit) == 0 ||
           fm_fail(&cluster->error, FM_ERROR_LOCAL,
                   "%zu hosts need %ju open files, and the hard limit is %ju; raise it, or name "
                   "fewer hosts",
                   cluster->hosts.count, (uintmax_t)needed, (uintmax_t)limit.rlim_max);
}

static void launch_more(struct cluster *cluster)
{
    size_t launching = 0;
    int64_t now = now_ms();
    FOR_EACH_ITEM (host, cluster->hosts) {
        if (host->state == HOST_WAITING && launching < LAUNCH_WINDOW) {
            host->socket =
                launcher_start(&cluster->launcher, host->name, &host->launcher, &cluster->error);
            if (host->socket < 0)
                return;
            host->state = HOST_STARTING;
            host->launched_at = host->heard_at = now_ms();
        }
        launching += host->state == HOST_STARTING && now - host->launched_at < LAUNCH_TURN_MS;
    }
}

static bool any_is_starting(const struct cluster *cluster)
{
    FOR_EACH_ITEM (host, cluster->hosts)
        if (host->state < HOST_READY)
            return true;
    return false;
}

void hosts_start(struct cluster *cluster)
{
    cluster->progress.hosts = cluster->hosts.count;
    cluster->waiting = arena_alloc(&cluster->arena, cluster->hosts.count * sizeof(struct pollfd));
    cluster->scratch = arena_alloc(&cluster->arena, cluster->hosts.count * sizeof(double));
    if (!cluster_allocated(cluster, cluster->waiting && cluster->scratch) ||
        !allow_descriptors(cluster))
        return;
    while (cluster_goes_on(cluster) && any_is_starting(cluster)) {
        launch_more(cluster);
        hosts_listen(cluster);
    }
}

static bool launcher_runs(const struct host *host)
{
    siginfo_t ending = {0};
    return host->launcher &&
           waitid(P_PID, host->launcher, &ending, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           !ending.si_pid;
}

static void await_launchers(const struct cluster *cluster, int64_t patience_ms, int next_signal)
{
    int64_t give_up = now_ms() + patience_ms;
    FOR_EACH_ITEM (host, cluster->hosts)
        while (launcher_runs(host) && now_ms() < give_up)
            poll(NULL, 0, REAP_MS);
    FOR_EACH_ITEM (host, cluster->hosts)
        signal_launcher(host, next_signal);
}

/* An agent ends with its input. That also holds if this process is killed. */
void hosts_stop(struct cluster *cluster)
{
    FOR_EACH_ITEM (host, cluster->hosts) {
        if (host->socket >= 0)
            shutdown(host->socket, SHUT_WR);
        if (host->state == HOST_STARTING)
            signal_launcher(host, SIGTERM);
    }
    await_launchers(cluster, PATIENCE_MS, SIGTERM);
    await_launchers(cluster, LAST_PATIENCE_MS, SIGKILL);
    FOR_EACH_ITEM (host, cluster->hosts) {
        if (host->launcher)
            waitpid(host->launcher, NULL, 0);
        if (host->socket >= 0)
            close(host->socket);
    }
}
