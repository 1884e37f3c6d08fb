/*
 * Where the agents meet ibsim. It has one thread, which reads a packet, routes it, and writes the
 * reply from the same buffer. With -v it logs in between which node and port the packet reached:
 * nothing else tells apart nodes whose GUIDs or LIDs repeat, and it costs no second packet.
 */
#include "agents/agents.h"

#include <dlfcn.h>
#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#define HOOK __attribute__((visibility("default")))
#define NEXT(function)                                                                             \
    static __typeof__(function) *next;                                                             \
    if (!next)                                                                                     \
    *(void **)&next = dlsym(RTLD_NEXT, #function)

/* What ibsim and its clients exchange. */
struct packet {
    uint32_t destination_lid, source_lid, destination_qp, source_qp, status;
    uint64_t length;
    uint8_t mad[MAD_SIZE];
};

struct control {
    uint32_t magic, client, type, length;
    union {
        uint8_t port_info[64];
        struct {
            uint32_t client, qp, is_sm;
            char node[NODE_ID_SIZE];
        } attached;
    };
};

enum { CONTROL_ATTACH = 1, CONTROL_PORT_INFO = 8, MAX_CLIENTS = 10 };

/* The packet that ibsim is working on. */
static struct {
    const struct agent *agent; /* NULL if it is not ours */
    struct packet *buffer;
    struct packet request, first_reply, second_request;
    struct device *device;
    unsigned arrival;
    enum { FIRST, SECOND_IS_DUE, SECOND } question;
} current;

static bool serving;
/* Formats in ibsim's log, once they have been seen. */
static const char *arrival_line, *reply_line;

__attribute__((constructor)) static void map_hardware(void)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" HARDWARE_FILE, getenv("FABRICMAP_SIM"));
    struct stat status;
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0 || fstat(file, &status) != 0 ||
        (hardware = mmap(NULL, status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)) ==
            MAP_FAILED ||
        !hcreate(2 * (size_t)hardware->device_count)) {
        perror(path);
        _exit(EXIT_FAILURE);
    }
    close(file);
    for (uint32_t i = 0; i < hardware->device_count; i++)
        hsearch((ENTRY){hardware->devices[i].id, &hardware->devices[i]}, ENTER);
}

static struct device *device_with_id(char *id)
{
    const ENTRY *found = hsearch((ENTRY){id, NULL}, FIND);
    return found ? found->data : NULL;
}

HOOK ssize_t read(int fd, void *buffer, size_t size)
{
    NEXT(read);
    if (current.question == SECOND_IS_DUE) {
        current.question = SECOND;
        *(current.buffer = buffer) = current.second_request;
        return sizeof(struct packet);
    }
    ssize_t count = next(fd, buffer, size);
    current.agent = NULL;
    current.question = FIRST;
    if (!serving || fd == STDIN_FILENO || count != sizeof(struct packet))
        return count;
    current.buffer = buffer;
    current.agent = agent_for(current.buffer->mad);
    if (current.agent) {
        current.request = *current.buffer;
        current.device = NULL;
        agent_prepare(current.agent, current.buffer->mad);
    }
    return count;
}

/* ibsim is told of one descriptor at a time, each in turn, so nothing parts two questions. */
HOOK int select(int count, fd_set *readable, fd_set *writable, fd_set *failed,
                struct timeval *timeout)
{
    NEXT(select);
    static int chosen;
    serving = true;
    if (current.question != SECOND_IS_DUE) {
        int ready = next(count, readable, writable, failed, timeout);
        if (ready <= 0)
            return ready;
        do
            chosen = (chosen + 1) % count;
        while (!FD_ISSET(chosen, readable));
    }
    FD_ZERO(readable);
    FD_SET(chosen, readable);
    return 1;
}

/* ibsim loses a packet if this, modulo 100, is below a port's loss. One MAD runs that risk once. */
HOOK long random(void)
{
    NEXT(random);
    return current.question == SECOND ? 99 : next();
}

/* False if ibsim is to be asked again first. */
static bool finish_reply(struct packet *packet)
{
    struct packet second = *packet;
    if (!packet->status && !arrival_line)
        _exit(EXIT_UNKNOWN_IBSIM);
    bool arrived = !packet->status && current.device;
    if (current.question == SECOND)
        *packet = current.first_reply;
    struct query query = {.device = current.device,
                          .arrival = arrived ? hw_port(current.device, current.arrival) : NULL,
                          .request = current.request.mad,
                          .modifier = get_word(current.request.mad, MAD_MODIFIER),
                          .is_set = current.request.mad[MAD_METHOD] == METHOD_SET,
                          .reply = packet->mad,
                          .second = current.question == SECOND ? second.mad : NULL};
    if (arrived && current.question == FIRST && current.agent->ask_again) {
        current.second_request = current.request;
        if (current.agent->ask_again(&query, current.second_request.mad)) {
            current.first_reply = *packet;
            current.question = SECOND_IS_DUE;
            return false;
        }
    }
    if (!arrived || !agent_answer(current.agent, &query)) {
        *packet = current.request;
        packet->status = htobe32(ETIMEDOUT);
    }
    current.agent = NULL;
    current.question = FIRST;
    return true;
}

HOOK ssize_t write(int fd, const void *buffer, size_t size)
{
    NEXT(write);
    if (current.agent && buffer == current.buffer && !finish_reply(current.buffer))
        return (ssize_t)size;
    return next(fd, buffer, size);
}

/* A client builds its sysfs from the PortInfo that it asks for when it attaches. */
HOOK ssize_t sendto(int fd, const void *buffer, size_t size, int flags,
                    __CONST_SOCKADDR_ARG address, socklen_t address_size)
{
    NEXT(sendto);
    static struct device *attached_at[MAX_CLIENTS];
    struct control control;
    if (size != sizeof control)
        return next(fd, buffer, size, flags, address, address_size);
    memcpy(&control, buffer, size);
    if (control.type == CONTROL_ATTACH && control.attached.client < MAX_CLIENTS)
        attached_at[control.attached.client] = device_with_id(control.attached.node);
    if (control.type == CONTROL_PORT_INFO && control.client < MAX_CLIENTS &&
        attached_at[control.client])
        amend_port_info(
            hw_port(attached_at[control.client], !attached_at[control.client]->is_switch),
            control.port_info);
    return next(fd, &control, size, flags, address, address_size);
}

/* Each line of ibsim's log asks for it. */
HOOK pid_t getpid(void)
{
    NEXT(getpid);
    static pid_t own;
    return own ? own : (own = next());
}

static void note_arrival(va_list args)
{
    (void)va_arg(args, int);          /* the process */
    (void)va_arg(args, const char *); /* the function */
    (void)va_arg(args, unsigned);     /* the attribute */
    (void)va_arg(args, unsigned);     /* its modifier */
    current.device = device_with_id(va_arg(args, char *));
    current.arrival = va_arg(args, unsigned);
}

__attribute__((format(printf, 2, 0))) static int print(FILE *stream, const char *format,
                                                       va_list args)
{
    if (!arrival_line && strstr(format, "%s: packet (attr 0x%x mod 0x%x) reached host %s port %d"))
        arrival_line = format;
    if (!reply_line && strstr(format, " to client %d fd %d"))
        reply_line = format;
    if (format == arrival_line && current.agent) {
        va_list copy;
        va_copy(copy, args);
        note_arrival(copy);
        va_end(copy);
    }
    if (format == arrival_line || format == reply_line ||
        (serving && stream == stderr && strstr(format, "forward pkt")))
        return hardware->logs_packets ? vfprintf(stream, format, args) : 0;
    return vfprintf(stream, format, args);
}

HOOK int fprintf(FILE *stream, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int count = print(stream, format, args);
    va_end(args);
    return count;
}

/* What fprintf is called in a program that was built with _FORTIFY_SOURCE. */
HOOK int __fprintf_chk(FILE *stream, int level, const char *format, ...) FM_PRINTF(3);
HOOK int __fprintf_chk(FILE *stream, int level, const char *format, ...)
{
    (void)level;
    va_list args;
    va_start(args, format);
    int count = print(stream, format, args);
    va_end(args);
    return count;
}
