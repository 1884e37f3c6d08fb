#include "formats/snapshot/fields.h"

#include "formats/snapshot/snapshot.h"

enum {
    MAX_ATTRIBUTES = 256, /* of one node or port, which keeps them in a list */
    MAX_ATTRIBUTE_BYTES = 1 << 24,
    VECTOR_SIZE = 16,
};

bool field_refuse(struct fields *fields, const char *key, const char *expected)
{
    if (!fields->fault.kind)
        fm_fail(&fields->fault, FM_ERROR_INPUT, "\"%s\" must be %s", key, expected);
    return false;
}

bool field_allocated(struct fields *fields, bool succeeded)
{
    return succeeded || fm_fail_memory(&fields->fault);
}

static const char *type_name(int type)
{
    switch (type) {
    case cJSON_Number:
        return "a number";
    case cJSON_String:
        return "a string";
    case cJSON_Array:
        return "a list";
    default:
        return "an object";
    }
}

const cJSON *field_of_type(struct fields *fields, const cJSON *object, const char *key, int type)
{
    const cJSON *value = cJSON_GetObjectItemCaseSensitive(object, key);
    if (value && value->type == type)
        return value;
    if (value && !cJSON_IsNull(value))
        field_refuse(fields, key, type_name(type));
    return NULL;
}

const char *field_text(struct fields *fields, const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(field_of_type(fields, object, key, cJSON_String));
}

int64_t field_integer(struct fields *fields, const cJSON *object, const char *key, int64_t max)
{
    const cJSON *value = field_of_type(fields, object, key, cJSON_Number);
    if (!value)
        return FM_UNKNOWN;
    double number = value->valuedouble;
    if (number >= 0 && number <= (double)max && number == (double)(int64_t)number)
        return (int64_t)number;
    field_refuse(fields, key, fm_label_format("a whole number from 0 to %jd", (intmax_t)max).text);
    return FM_UNKNOWN;
}

uint64_t field_guid(struct fields *fields, const cJSON *object, const char *key)
{
    const char *text = field_text(fields, object, key);
    uint64_t guid = 0;
    if (text && !fm_number_parse(text, 16, 0, UINT64_MAX, &guid))
        field_refuse(fields, key, "a GUID");
    return guid;
}

attribute_key field_attribute(struct fields *fields, const char *key, const char *text)
{
    uint64_t attribute;
    uint64_t selector = 0;
    const char *colon = text ? strchr(text, ':') : NULL;
    if (text &&
        fm_number_parse(colon ? fm_label_format("%.*s", (int)(colon - text), text).text : text, 16,
                        1, FM_ATTRIBUTE(UINT8_MAX, UINT16_MAX), &attribute) &&
        (!colon || fm_number_parse(colon + 1, 16, 1, UINT32_MAX, &selector)))
        return ATTRIBUTE_KEY(attribute, selector);
    field_refuse(fields, key, "an attribute's class and ID, such as 0x010015");
    return 0;
}

unsigned field_word(struct fields *fields, const cJSON *object, const char *key,
                    const char *(*name_of)(unsigned value))
{
    const char *text = field_text(fields, object, key);
    for (unsigned value = 1; text && name_of(value); value++)
        if (strcmp(text, name_of(value)) == 0)
            return value;
    return 0;
}

/* Of a digit or a lower-case letter, without a branch: most of a snapshot passes through here. */
static unsigned digit_value(unsigned char digit)
{
    return (digit & 0xfU) + 9 * (digit >> 6U);
}

/* Given a constant length, the compiler does this with vector instructions. */
static inline void decode_digits(uint8_t *restrict bytes, const char *restrict digits,
                                 size_t length)
{
    for (size_t i = 0; i < length; i++)
        bytes[i] = (uint8_t)(digit_value(digits[2 * i]) << 4 | digit_value(digits[2 * i + 1]));
}

static bool decode_bytes(struct fields *fields, const char *key, const cJSON *value)
{
    const char *digits = cJSON_GetStringValue(value);
    size_t digit_count = digits ? strspn(digits, "0123456789abcdef") : 0;
    size_t length = digit_count / 2;
    if (!length || digits[digit_count] || digit_count % 2 || length > MAX_ATTRIBUTE_BYTES)
        return field_refuse(fields, key, "pairs of lower-case hexadecimal digits");
    if (!field_allocated(fields,
                         array_reserve(&fields->bytes.items, &fields->bytes.capacity, length, 1)))
        return false;
    size_t done = 0;
    for (; length - done >= VECTOR_SIZE; done += VECTOR_SIZE)
        decode_digits(fields->bytes.items + done, digits + 2 * done, VECTOR_SIZE);
    decode_digits(fields->bytes.items + done, digits + 2 * done, length - done);
    fields->bytes.count = length;
    return true;
}

/* 0 if the member is not a whole attribute. */
static attribute_key decode_attribute(struct fields *fields, const cJSON *member)
{
    attribute_key key = field_attribute(fields, member->string, member->string);
    if (!key || !decode_bytes(fields, member->string, member))
        return 0;
    if (attribute_length_is_valid(key, fields->bytes.count))
        return key;
    field_refuse(fields, member->string,
                 fm_label_format("a whole %s, not %zu bytes", attribute_key_label(key).text,
                                 fields->bytes.count)
                     .text);
    return 0;
}

void field_store_attributes(struct fields *fields, const cJSON *object, struct fm_fabric *fabric,
                            const struct fm_node *node, const struct fm_port *port)
{
    for (int selected = 0; selected <= 1; selected++) {
        const char *name = SNAPSHOT_ATTRIBUTES(selected);
        const cJSON *attributes = field_of_type(fields, object, name, cJSON_Object);
        if (cJSON_GetArraySize(attributes) > MAX_ATTRIBUTES) {
            field_refuse(fields, name, fm_label_format("at most %d", MAX_ATTRIBUTES).text);
            return;
        }
        attribute_key key;
        for (const cJSON *member = attributes ? attributes->child : NULL;
             member && (key = decode_attribute(fields, member)); member = member->next) {
            const uint8_t *bytes = fields->bytes.items;
            size_t length = fields->bytes.count;
            field_allocated(fields, port ? port_store(fabric, port, key, bytes, length)
                                         : node_store(fabric, node, key, bytes, length));
        }
    }
}
