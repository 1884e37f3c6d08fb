/* Each end of a test is a process of its own, so that it can be ended whatever it waits for. */
#include "rdma/bw/hosts/agent.h"

#include "rdma/bw/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <private/bw_hosts.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* A connection that is cut may never end the input, so silence ends the agent too. */
enum { BEAT_MS = 500, ORPHANED_MS = 120000 };

struct worker {
    pid_t pid; /* 0 for a free place */
    uint32_t test;
};

bool agent_say(const struct line *line)
{
    char text[MAX_LINE];
    size_t length = line_encode(line, text);
    return write(STDOUT_FILENO, text, length) == (ssize_t)length;
}

void agent_fail(uint32_t test, const char *code, const char *message)
{
    struct remark remark = {.test = test, .severity = FM_SEVERITY_ERROR};
    COPY_TEXT(remark.code, code);
    COPY_TEXT(remark.message, message);
    agent_say(LINE(REMARK, .remark = remark));
    agent_say(LINE(REPORT, .report = {test, NAN, NAN, 0}));
}

static void start(struct worker workers[MAX_OFFERS], const struct line *order)
{
    struct worker *worker = workers;
    while (worker < workers + MAX_OFFERS && worker->pid)
        worker++;
    pid_t agent = getpid();
    errno = EAGAIN;
    pid_t pid = worker < workers + MAX_OFFERS ? fork() : -1;
    if (pid < 0) {
        agent_fail(order->task.test, "setup-failed",
                   fm_label_format("cannot start a process: %s", strerror(errno)).text);
    } else if (pid) {
        *worker = (struct worker){pid, order->task.test};
    } else {
        if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == agent)
            (order->type == LINE_SERVE ? agent_serve : agent_measure)(&order->task);
        _exit(0);
    }
}

static void reap(struct worker workers[MAX_OFFERS])
{
    for (struct worker *worker = workers; worker < workers + MAX_OFFERS; worker++) {
        int status;
        if (!worker->pid || waitpid(worker->pid, &status, WNOHANG) != worker->pid)
            continue;
        worker->pid = 0;
        if (WIFSIGNALED(status))
            agent_fail(worker->test, "peer-died",
                       fm_label_format("one end died: %s", strsignal(WTERMSIG(status))).text);
    }
}

static void cancel(struct worker workers[MAX_OFFERS])
{
    for (size_t i = 0; i < MAX_OFFERS; i++)
        if (workers[i].pid)
            kill(workers[i].pid, SIGKILL);
    for (size_t i = 0; i < MAX_OFFERS; i++) {
        if (workers[i].pid)
            waitpid(workers[i].pid, NULL, 0);
        workers[i].pid = 0;
    }
}

/* Returns whether any line came. */
static bool obey(struct line_reader *orders, struct worker workers[MAX_OFFERS])
{
    bool heard = false;
    for (const char *text; (text = line_reader_next(orders)); heard = true) {
        struct line order;
        line_decode(text, &order);
        if (order.type == LINE_SERVE || order.type == LINE_RUN)
            start(workers, &order);
        else if (order.type == LINE_CANCEL)
            cancel(workers);
    }
    return heard;
}

/* A launcher may merge the two streams in pieces, which would tear our lines. */
static void silence_libraries(void)
{
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDERR_FILENO);
    close(nowhere);
}

void agent_run(void)
{
    struct worker workers[MAX_OFFERS] = {0};
    struct line_reader orders = {0};
    silence_libraries();
    signal(SIGCHLD, SIG_DFL);
    bool wanted = agent_say(&(struct line){.type = LINE_BEAT});
    agent_introduce_host();
    for (int64_t heard_at = now_ms(), beat_at = heard_at; wanted;) {
        if (poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, BEAT_MS) > 0)
            wanted = line_reader_fill(&orders, STDIN_FILENO);
        if (wanted && obey(&orders, workers))
            heard_at = now_ms();
        reap(workers);
        if (now_ms() - beat_at >= BEAT_MS) {
            beat_at = now_ms();
            wanted &=
                beat_at - heard_at < ORPHANED_MS && agent_say(&(struct line){.type = LINE_BEAT});
        }
    }
    cancel(workers);
}
