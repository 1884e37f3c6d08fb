#include "formats/plan/zipped_xml.h"

#include <expat.h>
#include <string.h>
#include <sys/param.h>

enum {
    CHUNK_SIZE = 64 * 1024,
    MAX_DEPTH = 64,
    MAX_TOKEN = 1 << 20, /* expat holds a whole tag or comment in memory */
    /* Sheets pack about 15 to 1, and one with 200,000 cables unpacks to 70 MiB. */
    FREE_BYTES = 8 << 20,
    MAX_RATIO = 100,
    MAX_BYTES = 256 << 20,
};

struct walk {
    XML_Parser parser;
    const struct xml_handlers *handlers;
    void *user;
    unsigned depth;
    size_t bytes_since_event;
    bool handler_failed, too_odd;
};

bool zipped_xml_open(struct zipped_xml *archive, const struct input *input, struct fm_error *error)
{
    *archive = (struct zipped_xml){
        .name = input->name,
        .error = error,
        .budget = MIN(FREE_BYTES + (uint64_t)input->length * MAX_RATIO, MAX_BYTES),
    };
    zip_error_t cause;
    zip_error_init(&cause);
    zip_source_t *source = zip_source_buffer_create(input->bytes, input->length, 0, &cause);
    archive->zip = source ? zip_open_from_source(source, ZIP_RDONLY, &cause) : NULL;
    if (!archive->zip) {
        zip_source_free(source);
        fm_fail_at(error, input->name, 0, "damaged or cut off (%s); save or copy it again",
                   zip_error_strerror(&cause));
    }
    zip_error_fini(&cause);
    return archive->zip != NULL;
}

void zipped_xml_close(struct zipped_xml *archive)
{
    if (archive->zip)
        zip_discard(archive->zip);
}

bool zipped_xml_has(const struct zipped_xml *archive, const char *path)
{
    return zip_name_locate(archive->zip, path, ZIP_FL_NOCASE) >= 0;
}

static const char *without_prefix(const char *name)
{
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *xml_attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(without_prefix(attributes[0]), name) == 0)
            return attributes[1];
    return "";
}

static void stop(struct walk *walk, bool *reason)
{
    *reason = true;
    XML_StopParser(walk->parser, XML_FALSE);
}

static void on_start(void *user, const char *element, const char **attributes)
{
    struct walk *walk = user;
    walk->bytes_since_event = 0;
    if (++walk->depth > MAX_DEPTH)
        stop(walk, &walk->too_odd);
    else if (!walk->handlers->start(walk->user, without_prefix(element), attributes))
        stop(walk, &walk->handler_failed);
}

static void on_end(void *user, const char *element)
{
    struct walk *walk = user;
    walk->depth--;
    /* An empty element ends even after a stop. */
    if (!walk->handler_failed && walk->handlers->end &&
        !walk->handlers->end(walk->user, without_prefix(element)))
        stop(walk, &walk->handler_failed);
}

static void on_text(void *user, const char *text, int length)
{
    struct walk *walk = user;
    if (walk->handlers->text)
        walk->handlers->text(walk->user, text, length);
}

/* No spreadsheet writes one, and its entities could expand without end. */
static void on_doctype(void *user, const char *name, const char *system_id, const char *public_id,
                       int has_subset)
{
    (void)name, (void)system_id, (void)public_id, (void)has_subset;
    struct walk *walk = user;
    stop(walk, &walk->too_odd);
}

static bool fail_damaged(const struct zipped_xml *archive, const char *path, const char *cause)
{
    return fm_fail_at(archive->error, archive->name, 0,
                      "its part %s is damaged (%s); save it again", path, cause);
}

static bool feed(struct zipped_xml *archive, const char *path, zip_file_t *file, struct walk *walk)
{
    for (zip_int64_t length = 1; length > 0;) {
        void *buffer = XML_GetBuffer(walk->parser, CHUNK_SIZE);
        if (!buffer)
            return fm_fail_memory(archive->error);
        length = zip_fread(file, buffer, CHUNK_SIZE);
        if (length < 0)
            return fail_damaged(archive, path, zip_file_strerror(file));
        if ((uint64_t)length > archive->budget)
            return fm_fail_at(archive->error, archive->name, 0,
                              "it unpacks to too much for a plan; save its cables as CSV");
        archive->budget -= length;
        walk->bytes_since_event += length;
        bool parsed = XML_ParseBuffer(walk->parser, (int)length, !length) == XML_STATUS_OK;
        if (walk->handler_failed)
            return false;
        if (walk->too_odd || walk->bytes_since_event > MAX_TOKEN)
            return fail_damaged(archive, path, "no spreadsheet writes such XML");
        if (!parsed)
            return fail_damaged(archive, path, XML_ErrorString(XML_GetErrorCode(walk->parser)));
    }
    return true;
}

bool zipped_xml_parse(struct zipped_xml *archive, const char *path,
                      const struct xml_handlers *handlers, void *user)
{
    zip_file_t *file = zip_fopen(archive->zip, path, ZIP_FL_NOCASE);
    if (!file)
        return fail_damaged(archive, path, zip_strerror(archive->zip));
    /* Even an empty part costs, so that a workbook cannot list one without end. */
    archive->budget -= MIN(archive->budget, CHUNK_SIZE);
    struct walk walk = {.parser = XML_ParserCreate(NULL), .handlers = handlers, .user = user};
    bool ok = walk.parser || fm_fail_memory(archive->error);
    if (ok) {
        XML_SetUserData(walk.parser, &walk);
        XML_SetElementHandler(walk.parser, on_start, on_end);
        XML_SetCharacterDataHandler(walk.parser, on_text);
        XML_SetStartDoctypeDeclHandler(walk.parser, on_doctype);
        ok = feed(archive, path, file, &walk);
        XML_ParserFree(walk.parser);
    }
    zip_fclose(file);
    return ok;
}
