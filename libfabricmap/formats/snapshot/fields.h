/*
 * The values in a snapshot, checked as they are taken. A key that is absent or null gives the
 * unknown value. So does a bad one, after recording the first fault, so a record reads straight on.
 */
#ifndef FORMATS_SNAPSHOT_FIELDS_H
#define FORMATS_SNAPSHOT_FIELDS_H

#include "model/build.h"

#include <cjson/cJSON.h>

struct fields {
    struct fm_error fault; /* its kind is unknown while there is none */
    ARRAY(uint8_t) bytes;  /* room to decode an attribute; free its items */
};

/* Records that the key's value is not what `expected` says. Returns false. */
bool field_refuse(struct fields *fields, const char *key, const char *expected);

/* Records a lack of memory unless succeeded, which it returns. */
bool field_allocated(struct fields *fields, bool succeeded);

/* type is cJSON_Number, cJSON_String, cJSON_Array or cJSON_Object. */
const cJSON *field_of_type(struct fields *fields, const cJSON *object, const char *key, int type);
const char *field_text(struct fields *fields, const cJSON *object, const char *key);
int64_t field_integer(struct fields *fields, const cJSON *object, const char *key, int64_t max);
uint64_t field_guid(struct fields *fields, const cJSON *object, const char *key);
/* "0x010015", or with a selector "0x0a0051:0x50310003". 0 if the text is neither. */
attribute_key field_attribute(struct fields *fields, const char *key, const char *text);

/* The value from 1 up that name_of calls by this text; 0 for a word that this release lacks. */
unsigned field_word(struct fields *fields, const cJSON *object, const char *key,
                    const char *(*name_of)(unsigned value));

/* Stores the object's attributes at the port or, if that is NULL, at the node. */
void field_store_attributes(struct fields *fields, const cJSON *object, struct fm_fabric *fabric,
                            const struct fm_node *node, const struct fm_port *port);

#endif
