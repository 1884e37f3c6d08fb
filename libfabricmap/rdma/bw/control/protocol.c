/* Messages to and from JSON, as their schemas say. */
#include "rdma/bw/control/ip.h"
#include "rdma/bw/control/schema.h"

#include <cjson/cJSON.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* Structs nest only as deep as the schemas do. NOLINTBEGIN(misc-no-recursion) */

static cJSON *encode_struct(const struct field *fields, const char *base);

/* Takes over the value. If memory ran out, frees the parent too and returns NULL. */
static cJSON *with_member(cJSON *parent, const char *key, cJSON *value)
{
    if (key ? cJSON_AddItemToObjectCS(parent, key, value) : cJSON_AddItemToArray(parent, value))
        return parent;
    cJSON_Delete(value);
    cJSON_Delete(parent);
    return NULL;
}

/* As a string, since a JSON number is exact only to 53 bits. */
static cJSON *encode_int64(uint64_t value)
{
    return cJSON_CreateString(fm_label_format("%" PRIu64, value).text);
}

static cJSON *encode_numbers(const uint32_t *numbers, size_t count)
{
    while (count && !numbers[count - 1])
        count--;
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < count; i++)
        array = with_member(array, NULL, cJSON_CreateNumber(numbers[i]));
    return array;
}

static cJSON *encode_counters(const struct counters *counters)
{
    cJSON *object = cJSON_CreateObject();
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        if (counters->values[i])
            object = with_member(object, counter_name(i), encode_int64(counters->values[i]));
    return object;
}

static cJSON *encode_field(const struct field *field, const void *value)
{
    switch (field->kind) {
    case FIELD_FLAG:
        return cJSON_CreateBool(*(const bool *)value);
    case FIELD_INT32:
        return field->min < 0 ? cJSON_CreateNumber(*(const int32_t *)value)
                              : cJSON_CreateNumber(*(const uint32_t *)value);
    case FIELD_INT64:
        return encode_int64(*(const uint64_t *)value);
    case FIELD_REAL:
        return isfinite(*(const double *)value) ? cJSON_CreateNumber(*(const double *)value)
                                                : cJSON_CreateNull();
    case FIELD_TEXT:
    case FIELD_ADDRESS:
        return cJSON_CreateString(value);
    case FIELD_NUMBERS:
        return encode_numbers(value, field->size / sizeof(uint32_t));
    case FIELD_COUNTERS:
        return encode_counters(value);
    default:
        return encode_struct(field->members, value);
    }
}

static cJSON *encode_struct(const struct field *fields, const char *base)
{
    cJSON *object = cJSON_CreateObject();
    for (const struct field *field = fields; field->name; field++)
        object = with_member(object, field->name, encode_field(field, base + field->offset));
    return object;
}

size_t fields_encode(const struct field *fields, const void *base, char *text, size_t room)
{
    cJSON *object = encode_struct(fields, base);
    bool ok = object && cJSON_PrintPreallocated(object, text, (int)room, false);
    cJSON_Delete(object);
    return ok ? strlen(text) : 0;
}

size_t message_encode(const struct message *message, char body[MAX_BODY])
{
    return fields_encode(schema_of(message->type), &message->plan, body, MAX_BODY);
}

static bool decode_struct(const struct field *fields, const cJSON *object, char *base);

static bool is_in_range(const struct field *field, const cJSON *json)
{
    return cJSON_IsNumber(json) && json->valuedouble >= (double)field->min &&
           json->valuedouble <= (double)field->max;
}

static bool decode_int32(const struct field *field, const cJSON *json, uint32_t *value)
{
    if (!is_in_range(field, json) || json->valuedouble != floor(json->valuedouble))
        return false;
    *value = (uint32_t)(int64_t)json->valuedouble;
    return true;
}

static bool decode_int64(const struct field *field, const cJSON *json, uint64_t *value)
{
    return cJSON_IsString(json) &&
           fm_number_parse(json->valuestring, 10, field->min, field->max, value);
}

static bool decode_real(const struct field *field, const cJSON *json, double *value)
{
    *value = cJSON_GetNumberValue(json);
    return cJSON_IsNull(json) || is_in_range(field, json);
}

static bool decode_text(const struct field *field, const cJSON *json, char *text)
{
    if (!cJSON_IsString(json))
        return false;
    snprintf(text, field->size, "%s", json->valuestring);
    fm_text_clean(text);
    return true;
}

static bool decode_address(const struct field *field, const cJSON *json, char *text)
{
    return decode_text(field, json, text) &&
           (!*text || ip_parse(text, "", 0, &(union ip_address){0}));
}

static bool decode_numbers(const struct field *field, const cJSON *json, uint32_t *numbers)
{
    if (!cJSON_IsArray(json) || (size_t)cJSON_GetArraySize(json) > field->size / sizeof *numbers)
        return false;
    for (const cJSON *each = json->child; each; each = each->next)
        if (!decode_int32(field, each, numbers++))
            return false;
    return true;
}

static bool decode_counters(const struct field *field, const cJSON *json, struct counters *counters)
{
    for (size_t i = 0; i < COUNTER_COUNT; i++) {
        const cJSON *value = cJSON_GetObjectItemCaseSensitive(json, counter_name(i));
        if (value && !decode_int64(field, value, &counters->values[i]))
            return false;
    }
    return cJSON_IsObject(json);
}

static bool decode_field(const struct field *field, const cJSON *json, void *value)
{
    switch (field->kind) {
    case FIELD_FLAG:
        *(bool *)value = cJSON_IsTrue(json);
        return cJSON_IsBool(json);
    case FIELD_INT32:
        return decode_int32(field, json, value);
    case FIELD_INT64:
        return decode_int64(field, json, value);
    case FIELD_REAL:
        return decode_real(field, json, value);
    case FIELD_TEXT:
        return decode_text(field, json, value);
    case FIELD_ADDRESS:
        return decode_address(field, json, value);
    case FIELD_NUMBERS:
        return decode_numbers(field, json, value);
    case FIELD_COUNTERS:
        return decode_counters(field, json, value);
    default:
        return decode_struct(field->members, json, value);
    }
}

static bool decode_struct(const struct field *fields, const cJSON *object, char *base)
{
    for (const struct field *field = fields; field->name; field++)
        if (!decode_field(field, cJSON_GetObjectItemCaseSensitive(object, field->name),
                          base + field->offset))
            return false;
    return cJSON_IsObject(object);
}

/* NOLINTEND(misc-no-recursion) */

bool fields_decode(const struct field *fields, const char *text, void *base)
{
    cJSON *object = cJSON_ParseWithOpts(text, NULL, true);
    bool ok = decode_struct(fields, object, base);
    cJSON_Delete(object);
    return ok;
}

bool message_decode(unsigned type, const char *body, size_t length, struct message *message)
{
    const struct field *fields = schema_of(type);
    if (!fields)
        return false;
    memset(message, 0, sizeof *message);
    message->type = type;
    /* Old releases of cJSON read one byte past text that is cut short. */
    char *text = strndup(body, length);
    bool ok = fields_decode(fields, text, &message->plan);
    free(text);
    return ok;
}

bool outcome_fail(struct outcome *outcome, enum fault fault, const char *format, ...)
{
    if (outcome->fault)
        return false;
    outcome->fault = fault;
    va_list args;
    va_start(args, format);
    vsnprintf(outcome->detail, sizeof outcome->detail, format, args);
    va_end(args);
    return false;
}
