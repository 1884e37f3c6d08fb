#include "native/counters/body.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define ZLIB_CONST
#include <zlib.h>

/* Lines repeat within a few hundred bytes, so a small window is as good, and quicker. */
enum { GZIP_WINDOW = 16 + 13, MEMORY_LEVEL = 6, BLOCK_SIZE = 64 * 1024 };

struct body {
    atomic_uint holders;
    char *gzip;
    size_t gzip_length;
    uint64_t plain_length;
};

struct packer {
    z_stream zlib;
    FILE *packed;
};

static bool pack(struct packer *packer, const char *text, size_t length, int flush)
{
    Bytef block[BLOCK_SIZE];
    packer->zlib.next_in = (const Bytef *)text;
    packer->zlib.avail_in = (uInt)length;
    do {
        packer->zlib.next_out = block;
        packer->zlib.avail_out = sizeof block;
        deflate(&packer->zlib, flush);
        fwrite(block, 1, sizeof block - packer->zlib.avail_out, packer->packed);
    } while (!packer->zlib.avail_out);
    return !ferror(packer->packed);
}

static ssize_t write_packed(void *packer, const char *text, size_t length)
{
    return pack(packer, text, length, Z_NO_FLUSH) ? (ssize_t)length : 0;
}

static bool pack_metrics(struct packer *packer, struct watch *watch)
{
    char buffer[BLOCK_SIZE];
    FILE *stream = fopencookie(packer, "w", (cookie_io_functions_t){.write = write_packed});
    if (!stream)
        return false;
    setvbuf(stream, buffer, _IOFBF, sizeof buffer);
    bool ok = watch_write_metrics(watch, stream) && !ferror(stream);
    return fclose(stream) == 0 && ok && pack(packer, "", 0, Z_FINISH);
}

struct body *body_of_metrics(struct watch *watch)
{
    struct body *body = calloc(1, sizeof *body);
    if (!body)
        return NULL;
    body->holders = 1;
    struct packer packer = {.packed = open_memstream(&body->gzip, &body->gzip_length)};
    bool ok = packer.packed &&
              deflateInit2(&packer.zlib, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
                           Z_DEFAULT_STRATEGY) == Z_OK &&
              pack_metrics(&packer, watch);
    body->plain_length = packer.zlib.total_in;
    deflateEnd(&packer.zlib);
    if (packer.packed && fclose(packer.packed) == 0 && ok && body->gzip)
        return body;
    body_release(body);
    return NULL;
}

void body_release(struct body *body)
{
    if (!body || --body->holders)
        return;
    free(body->gzip);
    free(body);
}

struct reader {
    struct body *body;
    z_stream zlib; /* for a client that takes no gzip */
};

static ssize_t read_gzip(void *user, uint64_t position, char *buffer, size_t room)
{
    const struct body *body = ((struct reader *)user)->body;
    size_t length = body->gzip_length - position < room ? body->gzip_length - position : room;
    memcpy(buffer, body->gzip + position, length);
    return (ssize_t)length;
}

/* A response serves one client once, so it is read in order. */
static ssize_t read_plain(void *user, uint64_t position, char *buffer, size_t room)
{
    (void)position;
    z_stream *zlib = &((struct reader *)user)->zlib;
    zlib->next_out = (Bytef *)buffer;
    zlib->avail_out = (uInt)room;
    return inflate(zlib, Z_NO_FLUSH) < 0 ? MHD_CONTENT_READER_END_WITH_ERROR
                                         : (ssize_t)(room - zlib->avail_out);
}

static void free_reader(void *user)
{
    struct reader *reader = user;
    inflateEnd(&reader->zlib);
    body_release(reader->body);
    free(reader);
}

/* As in "br, gzip;q=0.8". A weight of 0 refuses it. */
static bool takes_gzip(struct MHD_Connection *connection)
{
    const char *list =
        MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_ACCEPT_ENCODING);
    const char *item = list ? strcasestr(list, "gzip") : NULL;
    const char *weight = item ? memchr(item, '=', strcspn(item, ",")) : NULL;
    return item && (!weight || strtod(weight + 1, NULL) > 0);
}

struct MHD_Response *body_response(struct body *body, struct MHD_Connection *connection)
{
    struct reader *reader = malloc(sizeof *reader);
    if (!reader)
        return NULL;
    body->holders++;
    *reader = (struct reader){
        body, {.next_in = (const Bytef *)body->gzip, .avail_in = (uInt)body->gzip_length}};
    bool gzip = takes_gzip(connection);
    struct MHD_Response *response =
        gzip || inflateInit2(&reader->zlib, GZIP_WINDOW) == Z_OK
            ? MHD_create_response_from_callback(gzip ? body->gzip_length : body->plain_length,
                                                BLOCK_SIZE, gzip ? read_gzip : read_plain, reader,
                                                free_reader)
            : NULL;
    if (!response) {
        free_reader(reader);
        return NULL;
    }
    if (MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE,
                                "text/plain; version=0.0.4; charset=utf-8") &&
        MHD_add_response_header(response, MHD_HTTP_HEADER_VARY, MHD_HTTP_HEADER_ACCEPT_ENCODING) &&
        (!gzip || MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_ENCODING, "gzip")))
        return response;
    MHD_destroy_response(response);
    return NULL;
}
