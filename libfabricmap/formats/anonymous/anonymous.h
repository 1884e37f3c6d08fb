/* What in names and in raw attributes could identify a site. */
#ifndef FORMATS_ANONYMOUS_ANONYMOUS_H
#define FORMATS_ANONYMOUS_ANONYMOUS_H

#include "formats/anonymous/stand_ins.h"
#include "mad/attribute_kind.h"

/* The caller frees the result. NULL when memory runs out, which the table notes. */
char *anonymous_name(struct stand_ins *table, const char *name);

/* Replaces what is secret in these bytes. False if they are not understood, and must be dropped. */
bool anonymize_attribute(struct stand_ins *table, attribute_key key, uint8_t *bytes, size_t length);

#endif
