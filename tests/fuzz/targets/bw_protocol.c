/*
 * What a peer of `fabricmap bw` may send, given to the server and to the client. A line that starts
 * with a letter from a (type 1) to q becomes a frame of that type, and any other is sent as it is.
 * There is no device, so a test gets as far as making its queue pairs.
 */
#include "fuzz/fuzzing.h"
#include "rdma/bw/client/client.h"
#include "rdma/bw/clock.h"
#include "rdma/bw/server/server.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* No host has this device or interface, so no route is looked up and nothing is sent. */
static const struct offers own_offers = {
    .items = {{.device = "no such device",
               .port = 1,
               .state = FM_PORT_ACTIVE,
               .gid = "fe80::1",
               .lid = 1,
               .mtu = 4096},
              {.device = "no such device",
               .port = 2,
               .state = FM_PORT_ACTIVE,
               .ethernet = true,
               .roce_v2 = true,
               .gid = "::ffff:192.0.2.1",
               .ip = "192.0.2.1",
               .netdev = "no such one",
               .mtu = 1024}},
    .count = 2,
};

static void require_round_trip(unsigned type, const char *body, size_t length)
{
    static char first[MAX_BODY], second[MAX_BODY];
    struct message message;
    if (!message_decode(type, body, length, &message))
        return;
    size_t encoded = message_encode(&message, first);
    REQUIRE(encoded && message_decode(type, first, encoded, &message));
    REQUIRE(message_encode(&message, second) == encoded && memcmp(first, second, encoded) == 0);
}

static void write_line(const char *line, size_t length, FILE *stream)
{
    unsigned type = length ? (unsigned)(*line - 'a' + 1) : 0;
    if (type && type < MESSAGE_TYPES) {
        line++;
        length--;
        const uint32_t header[] = {htonl(PROTOCOL_VERSION << 16 | type), htonl((uint32_t)length)};
        fputs("FMBW", stream);
        fwrite(header, sizeof header, 1, stream);
        require_round_trip(type, line, length);
    }
    fwrite(line, 1, length, stream);
}

static char *frames_of(const char *lines, size_t size, size_t *length)
{
    char *frames;
    FILE *stream = open_memstream(&frames, length);
    for (size_t start = 0; start < size;) {
        const char *end = memchr(lines + start, '\n', size - start);
        size_t line_length = end ? (size_t)(end - lines) - start : size - start;
        write_line(lines + start, line_length, stream);
        start += line_length + 1;
    }
    fclose(stream);
    return frames;
}

static struct fm_bw_result *play_server(int socket)
{
    struct channel channel;
    struct message request;
    struct fm_bw_result *result = NULL;
    const struct fm_bw_options limits = {.max_memory = GIB, .max_seconds = 600};
    channel_open(&channel, socket, now_ms() + SILENCE_MS);
    if (channel_expect(&channel, MESSAGE_PLAN, &request) &&
        !*plan_objection(&request.plan, &limits).text) {
        result = result_new(NULL);
        session_serve(&channel, &request.plan, &own_offers,
                      (struct limits){limits.max_seconds, limits.max_memory}, result);
        result = result_finish(result, NULL);
    }
    channel_close(&channel);
    return result;
}

static struct fm_bw_result *play_client(int socket)
{
    struct client *client = client_new(NULL, NULL);
    client->offers[CLIENT] = own_offers;
    client_run(client, socket);
    return client_finish(client, NULL);
}

static void require_printable_reports(struct fm_bw_result *result)
{
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    struct fm_json *json = fm_json_open(stream, NULL);
    fm_bw_report_json(result, json);
    fm_report_json(result->findings, json);
    REQUIRE(fm_json_close(json, NULL) && fm_bw_report_text(result, stream, NULL));
    fm_bw_report_perftest(result, false, stream);
    fm_report_text(result->findings, false, stream);
    fclose(stream);
    for (size_t i = 0; i < length; i++)
        REQUIRE((uint8_t)text[i] >= ' ' || text[i] == '\n' || text[i] == '\t');
    free(text);
}

static void play(struct fm_bw_result *(*end)(int socket), const char *frames, size_t length)
{
    int sockets[2];
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) == 0);
    REQUIRE(send(sockets[0], frames, length, MSG_DONTWAIT) >= 0);
    shutdown(sockets[0], SHUT_WR);
    struct fm_bw_result *result = end(sockets[1]);
    close(sockets[0]);
    if (!result)
        return;
    /* Nothing was transferred, whatever the peer claims. */
    REQUIRE(!fm_findings_pass(result->findings) && !fm_bw_result_measurement(result, 0));
    require_printable_reports(result);
    /* As if it had been, to reach the tables. */
    result->summary.passed = true;
    require_printable_reports(result);
    fm_bw_result_free(result);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t length;
    char *frames = frames_of((const char *)data, size, &length);
    play(play_server, frames, length);
    play(play_client, frames, length);
    free(frames);
    return 0;
}
