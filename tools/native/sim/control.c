/*
 * How an action gets from inside to the supervisor. A request is the words of the command line,
 * each ended by a NUL. The answer is the exit status as one byte, then the output or the error.
 */
#include "native/sim/sim.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { MAX_WORDS = 64, BACKLOG = 64, PATIENCE_S = 5 };

/* An abstract address, because the path of the folder may be too long for one. */
static struct sockaddr_un address_for(const char *folder)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "%s:actions", basename(folder));
    return address;
}

/* Reads to the end. The caller frees the result, which a NUL follows. */
static char *receive(int connection, size_t *length)
{
    char *bytes = NULL;
    FILE *collected = open_memstream(&bytes, length);
    if (!collected)
        return NULL;
    char block[BUFSIZ];
    ssize_t count = 0;
    while ((count = recv(connection, block, sizeof block, 0)) > 0)
        fwrite(block, 1, count, collected);
    if (fclose(collected) == 0 && count == 0)
        return bytes;
    free(bytes);
    return NULL;
}

int sim_listen(struct sim *sim)
{
    struct sockaddr_un address = address_for(sim->folder.text);
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener >= 0 && bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
        listen(listener, BACKLOG) == 0)
        return listener;
    fm_fail_errno(sim->error, FM_ERROR_LOCAL, errno, "cannot open a socket for actions");
    if (listener >= 0)
        close(listener);
    return -1;
}

/* ibsim's console reads files as its owner, and an abstract address is open to everyone. */
static bool is_owner(struct sim *sim, int connection)
{
    struct ucred peer = {0};
    socklen_t size = sizeof peer;
    return (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
            (peer.uid == geteuid() || peer.uid == 0)) ||
           fm_fail(sim->error, FM_ERROR_LOCAL,
                   "only the user who started a simulator can change it");
}

static bool carry_out(struct sim *sim, char *request, size_t length)
{
    char *words[MAX_WORDS + 1] = {0};
    int count = 0;
    char *word = request;
    for (; word < request + length && count < MAX_WORDS; word += strlen(word) + 1)
        words[count++] = word;
    const struct action *action = count ? sim_find_action(words[0]) : NULL;
    if (!action || word < request + length)
        return cli_misuse(sim->cli, "this simulator does not know that action, or it is too long");
    if (count - 1 < action->min_operands || count - 1 > action->max_operands)
        return cli_misuse(sim->cli, "%s takes %s", action->name, action->operands);
    sim_start_deadline(sim);
    return sim_release_dead_clients(sim) && sim_perform(sim, action, words + 1, count - 1);
}

static void answer(struct sim *sim, int connection, char *request, size_t length)
{
    char *output = NULL;
    size_t output_length = 0;
    sim->messages = open_memstream(&output, &output_length);
    if (!sim->messages)
        return;
    bool ok = is_owner(sim, connection) && carry_out(sim, request, length);
    ok = (fclose(sim->messages) == 0 || fm_fail_memory(sim->error)) && ok;
    int failure = sim->error->kind == FM_ERROR_INPUT ? EXIT_USAGE : EXIT_CANNOT_RUN;
    dprintf(connection, "%c%s", ok ? EXIT_OK : failure, ok ? output : sim->error->message);
    sim->cli->bad_usage = false;
    free(output);
}

void sim_answer(struct sim *sim, int listener)
{
    int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (connection < 0)
        return;
    struct timeval patience = {.tv_sec = PATIENCE_S};
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    size_t length = 0;
    char *request = receive(connection, &length);
    if (request)
        answer(sim, connection, request, length);
    free(request);
    close(connection);
}

/* The caller frees the answer. */
static char *exchange(struct cli *cli, int word_count)
{
    const char *folder = getenv(SIM_VARIABLE);
    if (!folder) {
        fm_fail(&cli->error, FM_ERROR_LOCAL,
                "'%s' works only inside a simulator; start one with 'fabricmap sim FILE'",
                cli->operands[0]);
        return NULL;
    }
    struct sockaddr_un address = address_for(folder);
    char *answer = NULL;
    size_t length = 0;
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection >= 0 && connect(connection, (struct sockaddr *)&address, sizeof address) == 0) {
        for (int i = 0; i < word_count; i++)
            dprintf(connection, "%s%c", cli->operands[i], '\0');
        shutdown(connection, SHUT_WR);
        answer = receive(connection, &length);
    }
    if (connection >= 0)
        close(connection);
    if (answer && length)
        return answer;
    free(answer);
    fm_fail(&cli->error, FM_ERROR_LOCAL, "the simulator in " SIM_VARIABLE " has ended");
    return NULL;
}

int sim_request(struct cli *cli, const struct action *action)
{
    enum { COMMAND_START = 2 };
    bool runs_command = strcmp(action->name, "run") == 0 && cli->operand_count > COMMAND_START;
    char *answer = exchange(cli, runs_command ? COMMAND_START + 1 : cli->operand_count);
    if (!answer)
        return cli_fail(cli);
    int status = (unsigned char)answer[0];
    if (status != EXIT_OK)
        cli_warn(cli, "%s", answer + 1);
    else if (!runs_command)
        fputs(answer + 1, stdout);
    else if (setenv("SIM_HOST", answer + 1, true) == 0)
        status = sim_exec(cli, cli->operands + COMMAND_START);
    else
        status = EXIT_CANNOT_RUN;
    free(answer);
    return status;
}
