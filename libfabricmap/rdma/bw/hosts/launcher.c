#include "rdma/bw/hosts/launcher.h"

#include "base/memory.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define HOST_MARK "%h"
#define IN_A_PATH "/+"

bool is_plain_word(const char *word, const char *others)
{
    for (const char *at = word; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("._-", *at) && !strchr(others, *at))
            return false;
    return *word && *word != '-';
}

/* A step for each host, since one step over all would fail as a whole with any one of them. */
static struct fm_label preset(const struct cluster_options *options)
{
    if (strcmp(options->launcher, "srun") == 0)
        return fm_label_format(
            "srun --nodes=1 --ntasks=1 --ntasks-per-node=1 --nodelist=%s --overlap "
            "--cpu-bind=none --mpi=none --job-name=fabricmap-bw",
            HOST_MARK);
    /* It gives up before we do, so that a host that is off gets ssh's own words. */
    if (strcmp(options->launcher, "ssh") == 0)
        return fm_label_format("ssh -T -x -a -o BatchMode=yes -o ConnectTimeout=%u",
                               (3 * options->host_timeout_s + 3) / 4);
    return (struct fm_label){""};
}

static bool choose_program(struct launcher *launcher, const char *given, struct fm_error *error)
{
    char *program = launcher->program;
    if (given)
        snprintf(program, PATH_MAX, "%s", given);
    else if (!realpath("/proc/self/exe", program) || !is_plain_word(program, IN_A_PATH))
        snprintf(program, PATH_MAX, "fabricmap");
    return is_plain_word(program, IN_A_PATH) ||
           fm_fail(
               error, FM_ERROR_INPUT,
               "a remote shell could misread '%s'; give a path of letters, digits and ./_+- only",
               program);
}

bool launcher_open(struct launcher *launcher, const struct cluster_options *options,
                   struct fm_error *error)
{
    if (!choose_program(launcher, options->program, error))
        return false;
    struct fm_label known = preset(options);
    const char *command = *known.text ? known.text : options->launcher;
    int status = wordexp(command, &launcher->words, WRDE_NOCMD);
    if (status == WRDE_NOSPACE)
        return fm_fail_memory(error);
    return (!status && launcher->words.we_wordc) ||
           fm_fail(error, FM_ERROR_INPUT,
                   "the launcher '%s' is not a plain command with its arguments; put anything "
                   "more in a script",
                   command);
}

void launcher_close(struct launcher *launcher)
{
    if (launcher->words.we_wordv)
        wordfree(&launcher->words);
}

static char *with_host(struct arena *arena, const char *word, const char *host)
{
    char *made = arena_alloc(arena, strlen(word) * (strlen(host) + 1) + 1), *end = made;
    if (!made)
        return NULL;
    for (const char *mark; (mark = strstr(word, HOST_MARK)); word = mark + strlen(HOST_MARK))
        end = stpcpy(mempcpy(end, word, mark - word), host);
    memcpy(end, word, strlen(word) + 1);
    return made;
}

static const char **arguments_for(const struct launcher *launcher, const char *host,
                                  struct arena *arena)
{
    const char *tail[] = {host, launcher->program, "bw", "--agent", NULL};
    size_t count = launcher->words.we_wordc;
    const char **arguments = arena_alloc(arena, count * sizeof *arguments + sizeof tail);
    bool names_host = false;
    for (size_t i = 0; arguments && i < count; i++) {
        names_host |= strstr(launcher->words.we_wordv[i], HOST_MARK) != NULL;
        if (!(arguments[i] = with_host(arena, launcher->words.we_wordv[i], host)))
            return NULL;
    }
    for (size_t i = names_host; arguments && i < COUNT_OF(tail); i++)
        arguments[count++] = tail[i];
    return arguments;
}

/* Ctrl-C reaches only us, and we end the agents in good order. Returns an errno value. */
static int spawn(const char **arguments, int socket, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t all;
    sigfillset(&all);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    int cause = posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
    for (int stream = 0; !cause && stream <= STDERR_FILENO; stream++)
        cause = posix_spawn_file_actions_adddup2(&actions, socket, stream);
    if (!cause)
        cause = posix_spawnp(pid, arguments[0], &actions, &attributes, (char *const *)arguments,
                             environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

int launcher_start(const struct launcher *launcher, const char *host, pid_t *pid,
                   struct fm_error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        fm_fail_errno(error, FM_ERROR_LOCAL, errno, "cannot make a socket for %s", host);
        return -1;
    }
    struct arena arena = {0};
    const char **arguments = arguments_for(launcher, host, &arena);
    int cause = arguments ? spawn(arguments, ends[1], pid) : ENOMEM;
    arena_free(&arena);
    close(ends[1]);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    if (!cause)
        return ends[0];
    close(ends[0]);
    fm_fail_errno(error, FM_ERROR_LOCAL, cause, "cannot run %s for %s", launcher->words.we_wordv[0],
                  host);
    return -1;
}
