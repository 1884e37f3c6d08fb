#include "rdma/bw/hosts/lines.h"

#include "rdma/bw/control/schema.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MARKER "FMBW/"

#define OWNER port_facts
static const struct field adapter_fields[] = {
    STRUCT("address", offer, offer_fields),
    TEXT(model),
    FLAG(had_link),
    {0},
};
#undef OWNER

#define OWNER hello
static const struct field hello_fields[] = {TEXT(host), TEXT(release), TEXT(problem), {0}};
#undef OWNER

/* The test itself checks their ranges. */
#define OWNER fm_bw_options
static const struct field option_fields[] = {
    ANY32(port),       ANY32(gid_index),     ANY32(pkey_index),    ANY32(tcp_port),
    ANY32(operation),  FLAG(bidirectional),  FLAG(rdma_cm),        ANY32(message_size),
    BITS(iterations),  ANY32(duration_ms),   ANY32(queue_pairs),   ANY32(depth),
    ANY32(mtu),        ANY32(service_level), ANY32(traffic_class), ANY32(ack_timeout),
    ANY32(deadline_s), REAL(min_gbps),       REAL(min_percent),    {0},
};
#undef OWNER

#define OWNER task
static const struct field task_fields[] = {
    ANY32(test),
    TEXT(device),
    NUMBER(numa_node, FM_UNKNOWN, INT32_MAX),
    STRUCT("options", options, option_fields),
    TEXT(secret),
    ADDRESS(server_ip),
    TEXT(server_name),
    TEXT(server_own_name),
    {0},
};
#undef OWNER

#define OWNER listening
static const struct field listening_fields[] = {ANY32(test), NUMBER(tcp_port, 1, UINT16_MAX), {0}};
#undef OWNER

#define OWNER remark
static const struct field remark_fields[] = {
    ANY32(test),   BITS(node_guid),
    TEXT(code),    NUMBER(severity, FM_SEVERITY_WARNING, FM_SEVERITY_ERROR),
    TEXT(message), TEXT(advice),
    {0},
};
#undef OWNER

#define OWNER report
static const struct field report_fields[] = {
    ANY32(test), REAL(gbps), REAL(percent), NUMBER(checked, 0, UINT32_MAX), {0},
};
#undef OWNER

static const struct {
    const char *name;
    const struct field *fields;
} kinds[LINE_TYPES] = {
    [LINE_BEAT] = {"beat", no_fields},
    [LINE_ADAPTER] = {"adapter", adapter_fields},
    [LINE_HELLO] = {"hello", hello_fields},
    [LINE_SERVE] = {"serve", task_fields},
    [LINE_LISTENING] = {"listening", listening_fields},
    [LINE_RUN] = {"run", task_fields},
    [LINE_REMARK] = {"remark", remark_fields},
    [LINE_REPORT] = {"report", report_fields},
    [LINE_CANCEL] = {"cancel", no_fields},
};

size_t line_encode(const struct line *line, char text[MAX_LINE])
{
    size_t head =
        snprintf(text, MAX_LINE, MARKER "%d %s ", PROTOCOL_VERSION, kinds[line->type].name);
    size_t body =
        fields_encode(kinds[line->type].fields, &line->task, text + head, MAX_LINE - head);
    text[head + body] = '\n';
    return body ? head + body + 1 : 0;
}

/* Noise that lacks its line's end comes before the marker. */
void line_decode(const char *text, struct line *line)
{
    memset(line, 0, sizeof *line);
    const char *marker = strstr(text, MARKER);
    line->type = marker ? LINE_OTHER_VERSION : LINE_NOISE;
    char *rest;
    if (!marker || strtol(marker + strlen(MARKER), &rest, 10) != PROTOCOL_VERSION)
        return;
    line->type = LINE_GARBAGE;
    rest += *rest == ' ';
    size_t length = strcspn(rest, " ");
    for (enum line_type type = 0; type < LINE_TYPES; type++)
        if (strlen(kinds[type].name) == length && strncmp(rest, kinds[type].name, length) == 0 &&
            fields_decode(kinds[type].fields, rest + length, &line->task))
            line->type = type;
}

bool line_reader_fill(struct line_reader *reader, int descriptor)
{
    reader->filled -= reader->start;
    memmove(reader->bytes, reader->bytes + reader->start, reader->filled);
    reader->start = 0;
    ssize_t got = read(descriptor, reader->bytes + reader->filled, MAX_LINE - reader->filled);
    if (got > 0) {
        reader->filled += got;
        return true;
    }
    if (got < 0 && (errno == EINTR || errno == EAGAIN))
        return true;
    if (reader->filled)
        reader->bytes[reader->filled++] = '\n';
    return false;
}

char *line_reader_next(struct line_reader *reader)
{
    char *line = reader->bytes + reader->start;
    size_t left = reader->filled - reader->start;
    const char *end = memchr(line, '\n', left);
    if (!end && left < MAX_LINE)
        return NULL;
    size_t length = end ? (size_t)(end - line) : left;
    line[length] = '\0';
    reader->start += length + (end != NULL);
    return line;
}
