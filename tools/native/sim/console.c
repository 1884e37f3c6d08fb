/* ibsim, and its console. */
#include "native/sim/sim.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PROMPT "sim> "

enum { LONGEST_LINE = 125, READ_SIZE = 1 << 16, MAX_CLIENTS = 10, STATUS_NOT_FOUND = 127 };

/* Appends what ibsim has printed. */
static bool read_more(struct sim *sim, size_t *length)
{
    if (*length + READ_SIZE >= sim->reply_capacity) {
        char *larger = realloc(sim->reply, 2 * (*length + READ_SIZE));
        if (!larger)
            return fm_fail_memory(sim->error);
        sim->reply = larger;
        sim->reply_capacity = 2 * (*length + READ_SIZE);
    }
    ssize_t count = read(sim->console_out, sim->reply + *length, READ_SIZE);
    *length += count > 0 ? count : 0;
    sim->reply[*length] = '\0';
    return count > 0 || sim_pause(sim, count ? sim->console_out : -1, "ibsim");
}

static bool exchange(struct sim *sim, const char *line)
{
    if (strlen(line) > LONGEST_LINE || strchr(line, '\n'))
        return fm_fail(sim->error, FM_ERROR_INPUT, "ibsim takes one line of at most %d characters",
                       LONGEST_LINE);
    /* ibsim echoes a comment. That marks the end of the answer, which the prompt alone cannot. */
    static unsigned serial;
    struct fm_label ending = fm_label_format(PROMPT "#end %u" PROMPT, ++serial);
    dprintf(sim->console_in, "%s\n#end %u\n", line, serial);
    size_t length = 0;
    size_t ending_length = strlen(ending.text);
    while (length < ending_length || strcmp(sim->reply + length - ending_length, ending.text) != 0)
        if (!read_more(sim, &length))
            return false;
    sim->reply[length - ending_length] = '\0';
    return true;
}

__attribute__((format(printf, 2, 0))) static bool ask(struct sim *sim, const char *format,
                                                      va_list args)
{
    struct fm_label line;
    vsnprintf(line.text, sizeof line.text, format, args);
    return exchange(sim, line.text);
}

bool sim_ask(struct sim *sim, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    bool ok = ask(sim, format, args);
    va_end(args);
    return ok;
}

/* Fails with ibsim's words if sim->reply is a refusal. */
static bool sim_accepted(struct sim *sim)
{
    const char *reply = sim->reply;
    if (strncmp(reply, "command '", strlen("command '")) == 0)
        return fm_fail(sim->error, FM_ERROR_INPUT,
                       "ibsim has no such command; 'fabricmap sim console Help' lists them");
    if (strncmp(reply, "# ", 2) == 0 && !strstr(reply, "#  dumped "))
        return fm_fail(sim->error, FM_ERROR_INPUT, "ibsim says: %.*s",
                       (int)strcspn(reply + 2, "\n"), reply + 2);
    return true;
}

bool sim_order(struct sim *sim, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    bool ok = ask(sim, format, args);
    va_end(args);
    return ok && sim_accepted(sim);
}

static bool write_fabric(struct sim *sim, const char *path)
{
    struct fm_output *output = fm_output_open(path, sim->error);
    if (output)
        fm_ibsim_write(sim->plan, fm_output_stream(output));
    return output && fm_output_commit(output, sim->error);
}

static bool launch_ibsim(struct sim *sim, const char *path, int input, int output)
{
    size_t nodes = fm_fabric_node_count(sim->fabric);
    size_t switches = 0;
    size_t ports = 0;
    for (size_t i = 0; i < nodes; i++) {
        switches += fm_fabric_node(sim->fabric, i)->type == FM_NODE_SWITCH;
        ports += fm_fabric_node(sim->fabric, i)->port_count + 2U;
    }
    struct fm_label sizes[] = {
        fm_label_format("-N%zu", nodes), fm_label_format("-S%zu", switches + 1),
        fm_label_format("-P%zu", ports), fm_label_format("-L%d", SIM_LID_COUNT)};
    /* -I skips a slow search for repeated GUIDs, of which the file has none. The agents need -v. */
    const char *flags = sim->has_devices ? "-sIv" : "-sI";
    const char *argv[] = {"ibsim",       flags,         sizes[0].text, sizes[1].text,
                          sizes[2].text, sizes[3].text, path,          NULL};
    struct path agents;
    if (sim->has_devices && !sim_find_preload(sim, "ibsim-devices.so", &agents))
        return false;
    int log = sim_open_log(sim, "ibsim.log");
    if (log < 0)
        return false;
    struct launch launch = {argv, .streams = {input, output, log},
                            .preload = sim->has_devices ? agents.text : NULL};
    bool ok = sim_launch(sim, &sim->ibsim, &launch);
    close(log);
    return ok;
}

bool sim_start_ibsim(struct sim *sim)
{
    struct path path = sim_path(&sim->logs, "ibsim.topo");
    int input[2];
    int output[2];
    if (pipe2(input, O_CLOEXEC) != 0 || pipe2(output, O_CLOEXEC) != 0)
        return fm_fail_errno(sim->error, FM_ERROR_LOCAL, errno, "cannot make a pipe");
    sim->console_in = input[1];
    sim->console_out = output[0];
    fcntl(sim->console_out, F_SETFL, O_NONBLOCK);
    bool ok = write_fabric(sim, path.text) && launch_ibsim(sim, path.text, input[0], output[1]);
    close(input[0]);
    close(output[1]);
    /* ibsim opens its sockets before it reads the console. */
    if (ok && exchange(sim, "#"))
        return true;
    if (sim->ibsim.status == STATUS_NOT_FOUND)
        fm_fail(sim->error, FM_ERROR_LOCAL,
                "ibsim is not installed; on Debian, install ibsim-utils");
    return false;
}

static bool list_clients(struct sim *sim, pid_t pids[MAX_CLIENTS])
{
    if (!sim_ask(sim, "Attached"))
        return false;
    for (int place = 0; place < MAX_CLIENTS; place++) {
        struct fm_label start = fm_label_format("Client %d: pid ", place);
        const char *line = strstr(sim->reply, start.text);
        pids[place] = line ? (pid_t)strtol(line + strlen(start.text), NULL, 10) : 0;
    }
    return true;
}

bool sim_release_dead_clients(struct sim *sim)
{
    pid_t before[MAX_CLIENTS];
    pid_t after[MAX_CLIENTS];
    if (!list_clients(sim, before))
        return false;
    for (int place = 0; place < MAX_CLIENTS; place++) {
        if (!before[place] || sim_process_lives(before[place]))
            continue;
        /* It may have left properly just now, and another program taken its place. */
        if (!list_clients(sim, after) ||
            (after[place] == before[place] && !sim_ask(sim, "X %d", place)))
            return false;
    }
    return true;
}
