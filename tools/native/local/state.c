#include "native/local/state.h"

#include "base/input.h"
#include "base/memory.h"
#include "base/settings.h"
#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <private/counter_table.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define BOOT_ID "/proc/sys/kernel/random/boot_id"
#define MARK "fabricmap-local-state"
#define LOCK_RETRY_SECONDS 0.005

enum { LOCK_SECONDS = 20 };

struct state {
    const char *path;
    int lock;
    struct fm_label boot;
    uint64_t now; /* in milliseconds since the boot, which no change of the date disturbs */
    bool is_ours, is_of_this_boot;
    ARRAY(struct port_reading) ports;
    struct fm_output *draft;
};

/* False if it was not locked, or if another run has meanwhile put a new file at the path. */
static bool holds_lock(const struct state *state, const struct stat *opened)
{
    struct stat now;
    return flock(state->lock, LOCK_EX | LOCK_NB) == 0 && stat(state->path, &now) == 0 &&
           now.st_dev == opened->st_dev && now.st_ino == opened->st_ino;
}

/* Whoever can read the file can lock it, so a new one is for its owner alone. */
static bool lock(struct state *state, struct stat *status, struct fm_error *error)
{
    for (double until = cli_now() + LOCK_SECONDS; cli_now() < until;) {
        state->lock = open(state->path, O_RDWR | O_CREAT | O_CLOEXEC | O_NONBLOCK | O_NOCTTY,
                           S_IRUSR | S_IWUSR);
        if (state->lock < 0 || fstat(state->lock, status) != 0)
            return fm_fail_errno(error, FM_ERROR_LOCAL, errno, "cannot open the state file %s",
                                 state->path);
        if (!S_ISREG(status->st_mode))
            return fm_fail_at(error, state->path, 0, "a state file must be an ordinary file");
        errno = 0;
        if (holds_lock(state, status))
            return true;
        if (errno && errno != EWOULDBLOCK && errno != ENOENT)
            return fm_fail_errno(error, FM_ERROR_LOCAL, errno, "cannot lock %s", state->path);
        close(state->lock);
        state->lock = -1;
        cli_sleep_until(cli_now() + LOCK_RETRY_SECONDS);
    }
    return fm_fail(error, FM_ERROR_LOCAL, "another process has kept %s locked for %d seconds",
                   state->path, LOCK_SECONDS);
}

static bool take_port_setting(struct port_reading *port, const struct setting *setting,
                              struct fm_error *error)
{
    enum fm_counter counter = fm_counter_by_name(setting->name);
    uint64_t number = 0;
    if (!setting_number(setting, UINT64_MAX, &number, error))
        return false;
    if (counter)
        port->counts[counter] = (struct fm_count){.value = number, .bits = 64};
    else if (strcmp(setting->name, "milliseconds") == 0)
        port->milliseconds = number;
    else if (strcmp(setting->name, "up") == 0)
        port->was_up = number;
    else
        return fm_fail_at(error, setting->file, setting->line, "'%s' is unknown", setting->name);
    return true;
}

static bool take_setting(const struct setting *setting, void *user, struct fm_error *error)
{
    struct state *state = user;
    if (!state->is_ours) {
        state->is_ours = strcmp(setting->name, MARK) == 0 && strcmp(setting->value, "1") == 0;
        return state->is_ours ||
               fm_fail_at(error, setting->file, setting->line, "expected " MARK "=1");
    }
    if (strcmp(setting->name, "boot") == 0) {
        state->is_of_this_boot = strcmp(setting->value, state->boot.text) == 0;
        return true;
    }
    if (strcmp(setting->name, "port") == 0)
        return ARRAY_PUSH(state->ports,
                          (struct port_reading){.key = fm_label_format("%s", setting->value)}) ||
               fm_fail_memory(error);
    if (!state->ports.count)
        return fm_fail_at(error, setting->file, setting->line, "expected boot= or port=");
    return take_port_setting(&state->ports.items[state->ports.count - 1], setting, error);
}

static bool read_ports(struct state *state, struct fm_error *error)
{
    if (!settings_read(state->path, take_setting, state, error) ||
        (!state->is_ours && !fm_fail_at(error, state->path, 0, "it lacks " MARK "=1")))
        return fm_fail(error, error->kind,
                       "%s; this is no state file, or a damaged one, so name another or remove it",
                       error->message);
    /* A reboot clears the counters of some adapters and not of others. */
    if (!state->is_of_this_boot)
        state->ports.count = 0;
    return true;
}

static bool read_boot(struct state *state, struct fm_error *error)
{
    struct input input;
    bool ok = input_read_text(&input, BOOT_ID, error);
    if (ok)
        state->boot = fm_label_format("%s", text_trim(input.bytes));
    input_free(&input);
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    state->now = (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
    return ok;
}

struct state *state_open(const char *path, struct fm_error *error)
{
    struct state *state = malloc(sizeof *state);
    if (!state) {
        fm_fail_memory(error);
        return NULL;
    }
    *state = (struct state){.path = path, .lock = -1};
    struct stat status = {0};
    if (lock(state, &status, error) && read_boot(state, error) &&
        (!status.st_size || read_ports(state, error)))
        return state;
    state_close(state);
    return NULL;
}

/* Devices can swap names when their driver is loaded again, and GUIDs stay. */
static struct fm_label key_of(const struct fm_host_port *port)
{
    return port->guid ? fm_guid_label(port->guid)
                      : fm_label_format("%s:%u", port->device->name, port->number);
}

static struct port_reading *find(const struct state *state, const struct fm_host_port *port)
{
    struct fm_label key = key_of(port);
    for (size_t i = 0; i < state->ports.count; i++)
        if (strcmp(state->ports.items[i].key.text, key.text) == 0)
            return &state->ports.items[i];
    return NULL;
}

const struct port_reading *state_earlier(const struct state *state, const struct fm_host_port *port)
{
    return find(state, port);
}

double state_seconds_since(const struct state *state, const struct port_reading *reading)
{
    return (double)(state->now > reading->milliseconds ? state->now - reading->milliseconds : 1) /
           1000;
}

/* A counter that could not be read this time keeps its last value, so that no growth is lost. */
static bool take_port(struct state *state, const struct fm_host_port *port)
{
    if (!find(state, port) && !ARRAY_PUSH(state->ports, (struct port_reading){.key = key_of(port)}))
        return false;
    struct port_reading *reading = find(state, port);
    reading->milliseconds = state->now;
    reading->was_up = port->state > FM_PORT_DOWN;
    FOR_EACH_COUNTER (counter)
        if (port->counters[counter].bits)
            reading->counts[counter] = port->counters[counter];
    return true;
}

static void write_ports(const struct state *state, FILE *stream)
{
    fprintf(stream,
            "# The counters that 'fabricmap local --state' read last.\n" MARK "=1\nboot=%s\n",
            state->boot.text);
    for (size_t i = 0; i < state->ports.count; i++) {
        const struct port_reading *port = &state->ports.items[i];
        fprintf(stream, "\nport=%s\nmilliseconds=%" PRIu64 "\nup=%d\n", port->key.text,
                port->milliseconds, port->was_up);
        FOR_EACH_COUNTER (counter)
            if (port->counts[counter].bits)
                fprintf(stream, "%s=%" PRIu64 "\n", fm_counter_name(counter),
                        port->counts[counter].value);
    }
}

bool state_update(struct state *state, const struct fm_host *host, struct fm_error *error)
{
    for (const struct fm_host_device *each = fm_host_devices(host); each; each = each->next)
        for (const struct fm_host_port *port = each->ports; port; port = port->next)
            if (port->counters && !take_port(state, port))
                return fm_fail_memory(error);
    state->draft = fm_output_open(state->path, error);
    if (!state->draft)
        return false;
    FILE *stream = fm_output_stream(state->draft);
    write_ports(state, stream);
    return fflush(stream) == 0 ||
           fm_fail_errno(error, FM_ERROR_LOCAL, errno, "cannot write %s", state->path);
}

bool state_commit(struct state *state, struct fm_error *error)
{
    struct fm_output *draft = state->draft;
    state->draft = NULL;
    return fm_output_commit(draft, error);
}

void state_close(struct state *state)
{
    if (!state)
        return;
    fm_output_discard(state->draft);
    if (state->lock >= 0)
        close(state->lock);
    free(state->ports.items);
    free(state);
}
