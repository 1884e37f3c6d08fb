/* Streams the XML files of a zip archive, within limits that a small hostile file cannot pass. */
#ifndef FORMATS_PLAN_ZIPPED_XML_H
#define FORMATS_PLAN_ZIPPED_XML_H

#include "base/input.h"

#include <zip.h>

struct zipped_xml {
    zip_t *zip;
    const char *name;
    struct fm_error *error;
    uint64_t budget; /* how many more bytes may be unpacked */
};

/* Names come without their prefixes. A handler that returns false has filled the error. */
struct xml_handlers {
    bool (*start)(void *user, const char *element, const char **attributes);
    bool (*end)(void *user, const char *element);              /* may be NULL */
    void (*text)(void *user, const char *text, size_t length); /* may be NULL */
};

/* The input must outlive the archive. */
bool zipped_xml_open(struct zipped_xml *archive, const struct input *input, struct fm_error *error);
void zipped_xml_close(struct zipped_xml *archive);

bool zipped_xml_has(const struct zipped_xml *archive, const char *path);
bool zipped_xml_parse(struct zipped_xml *archive, const char *path,
                      const struct xml_handlers *handlers, void *user);

/* An attribute's value, or "". */
const char *xml_attribute(const char **attributes, const char *name);

#endif
