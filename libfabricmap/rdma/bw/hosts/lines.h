/*
 * What the steering process and an agent tell each other, through the launcher's standard streams:
 *
 *                 <- adapter, for each; then hello
 *   serve         -> listening, or a remark and a report
 *   run           -> a remark for each finding, then report
 *   cancel           ends every test on the host
 *
 * Each is a line, since srun passes on nothing less: "FMBW/2 serve {...}". Any other text is noise
 * from the launcher or a login script. Both sides send beats.
 */
#ifndef RDMA_BW_LINES_H
#define RDMA_BW_LINES_H

#include "rdma/bw/control/protocol.h"

#include <limits.h>
#include <sys/types.h>

/* A write of one line is atomic, so an agent's processes can share its output. */
enum { MAX_LINE = PIPE_BUF, HOST_NAME_SIZE = 256 };

enum line_type {
    LINE_BEAT,
    LINE_ADAPTER,
    LINE_HELLO,
    LINE_SERVE,
    LINE_LISTENING,
    LINE_RUN,
    LINE_REMARK,
    LINE_REPORT,
    LINE_CANCEL,
    LINE_TYPES,
    /* What else a line may turn out to be. */
    LINE_NOISE,
    LINE_GARBAGE,
    LINE_OTHER_VERSION,
};

/* One port of one device. */
struct port_facts {
    struct offer offer; /* its best address */
    char model[NAME_SIZE];
    bool had_link;
};

struct hello {
    char host[NAME_SIZE], release[NAME_SIZE];
    char problem[256]; /* why it has no adapter */
};

/* One end of a test. */
struct task {
    uint32_t test;
    char device[NAME_SIZE];
    int32_t numa_node;
    struct fm_bw_options options; /* its numbers and flags */
    char secret[SECRET_SIZE];
    /* For the client: ways to reach the server, to be tried in this order. */
    char server_ip[INET6_ADDRSTRLEN], server_name[HOST_NAME_SIZE], server_own_name[NAME_SIZE];
};

struct listening {
    uint32_t test, tcp_port;
};

/* A warning or an error of one test. */
struct remark {
    uint32_t test;
    uint64_t node_guid; /* if it is about one end only; a RoCE port may have no GUID of its own */
    char code[48];
    uint32_t severity;
    char message[1024], advice[512];
};

struct report {
    uint32_t test;
    double gbps, percent; /* NaN if it failed */
    uint64_t checked;
};

struct line {
    enum line_type type;
    union {
        struct port_facts adapter;
        struct hello hello;
        struct task task;
        struct listening listening;
        struct remark remark;
        struct report report;
    };
};

#define LINE(kind, ...) (&(struct line){.type = LINE_##kind, __VA_ARGS__})

/* Returns the length, with the line's end; 0 if memory ran out. */
size_t line_encode(const struct line *line, char text[MAX_LINE]);
void line_decode(const char *text, struct line *line);

/* All zeros is an empty one. */
struct line_reader {
    size_t start, filled;
    char bytes[MAX_LINE + 1];
};

/* Reads once. False at the end of the input. */
bool line_reader_fill(struct line_reader *reader, int descriptor);

/* The next whole line, or NULL. One that is too long comes in pieces. */
char *line_reader_next(struct line_reader *reader);

#endif
