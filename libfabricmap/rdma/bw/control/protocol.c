/* Messages to and from JSON, as their schemas say. */
#include "rdma/bw/control/ip.h"
#include "rdma/bw/control/schema.h"

#include <json-c/json.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

/* Structs nest only as deep as the schemas do. NOLINTBEGIN(misc-no-recursion) */

static json_object *encode_struct(const struct field *fields, const char *base);

static json_object *encode_numbers(const uint32_t *numbers, size_t count)
{
    while (count && !numbers[count - 1])
        count--;
    json_object *array = json_object_new_array();
    for (size_t i = 0; array && i < count; i++)
        json_object_array_add(array, json_object_new_int64(numbers[i]));
    return array;
}

static json_object *encode_counters(const struct counters *counters)
{
    json_object *object = json_object_new_object();
    for (size_t i = 0; object && i < COUNTER_COUNT; i++)
        if (counters->values[i])
            json_object_object_add(object, counter_name(i),
                                   json_object_new_int64((int64_t)counters->values[i]));
    return object;
}

static json_object *encode_field(const struct field *field, const void *value)
{
    switch (field->kind) {
    case FIELD_FLAG:
        return json_object_new_boolean(*(const bool *)value);
    case FIELD_INT32:
        return field->min < 0 ? json_object_new_int(*(const int32_t *)value)
                              : json_object_new_int64(*(const uint32_t *)value);
    case FIELD_INT64:
        return json_object_new_int64(*(const int64_t *)value);
    case FIELD_REAL:
        return isfinite(*(const double *)value) ? json_object_new_double(*(const double *)value)
                                                : NULL;
    case FIELD_TEXT:
    case FIELD_ADDRESS:
        return json_object_new_string(value);
    case FIELD_NUMBERS:
        return encode_numbers(value, field->size / sizeof(uint32_t));
    case FIELD_COUNTERS:
        return encode_counters(value);
    default:
        return encode_struct(field->members, value);
    }
}

static json_object *encode_struct(const struct field *fields, const char *base)
{
    json_object *object = json_object_new_object();
    for (const struct field *field = fields; object && field->name; field++)
        json_object_object_add(object, field->name, encode_field(field, base + field->offset));
    return object;
}

size_t message_encode(const struct message *message, char body[MAX_BODY])
{
    json_object *object = encode_struct(schema_of(message->type), (const char *)&message->plan);
    size_t length = 0;
    const char *text =
        object ? json_object_to_json_string_length(object, JSON_C_TO_STRING_PLAIN, &length) : NULL;
    if (text && length <= MAX_BODY)
        memcpy(body, text, length);
    else
        length = 0;
    json_object_put(object);
    return length;
}

static bool decode_struct(const struct field *fields, json_object *object, char *base);

static bool decode_int64(const struct field *field, json_object *json, int64_t *value)
{
    *value = json_object_get_int64(json);
    return json_object_is_type(json, json_type_int) && *value >= field->min && *value <= field->max;
}

static bool decode_int32(const struct field *field, json_object *json, uint32_t *value)
{
    int64_t wide;
    bool ok = decode_int64(field, json, &wide);
    *value = (uint32_t)wide;
    return ok;
}

static bool decode_real(json_object *json, double *value)
{
    *value = json ? json_object_get_double(json) : NAN;
    bool is_number =
        json_object_is_type(json, json_type_double) || json_object_is_type(json, json_type_int);
    return !json || (is_number && isfinite(*value) && *value >= 0);
}

static bool decode_text(const struct field *field, json_object *json, char *text)
{
    if (!json_object_is_type(json, json_type_string))
        return false;
    snprintf(text, field->size, "%s", json_object_get_string(json));
    fm_text_clean(text);
    return true;
}

static bool decode_address(const struct field *field, json_object *json, char *text)
{
    return decode_text(field, json, text) &&
           (!*text || ip_parse(text, "", 0, &(union ip_address){0}));
}

static bool decode_numbers(const struct field *field, json_object *json, uint32_t *numbers)
{
    if (!json_object_is_type(json, json_type_array) ||
        json_object_array_length(json) > field->size / sizeof *numbers)
        return false;
    for (size_t i = 0; i < json_object_array_length(json); i++)
        if (!decode_int32(field, json_object_array_get_idx(json, i), &numbers[i]))
            return false;
    return true;
}

static bool decode_counters(const struct field *field, json_object *json, struct counters *counters)
{
    json_object *value;
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        if (json_object_object_get_ex(json, counter_name(i), &value) &&
            !decode_int64(field, value, (int64_t *)&counters->values[i]))
            return false;
    return json_object_is_type(json, json_type_object);
}

static bool decode_field(const struct field *field, json_object *json, void *value)
{
    switch (field->kind) {
    case FIELD_FLAG:
        *(bool *)value = json_object_get_boolean(json);
        return json_object_is_type(json, json_type_boolean);
    case FIELD_INT32:
        return decode_int32(field, json, value);
    case FIELD_INT64:
        return decode_int64(field, json, value);
    case FIELD_REAL:
        return decode_real(json, value);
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

static bool decode_struct(const struct field *fields, json_object *object, char *base)
{
    json_object *value;
    for (const struct field *field = fields; field->name; field++)
        if (!json_object_object_get_ex(object, field->name, &value) ||
            !decode_field(field, value, base + field->offset))
            return false;
    return json_object_is_type(object, json_type_object);
}

/* NOLINTEND(misc-no-recursion) */

bool message_decode(unsigned type, const char *body, size_t length, struct message *message)
{
    const struct field *fields = schema_of(type);
    json_tokener *tokener = fields ? json_tokener_new() : NULL;
    if (!tokener)
        return false;
    memset(message, 0, sizeof *message);
    message->type = type;
    json_object *object = json_tokener_parse_ex(tokener, body, (int)length);
    bool ok = decode_struct(fields, object, (char *)&message->plan);
    json_object_put(object);
    json_tokener_free(tokener);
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
