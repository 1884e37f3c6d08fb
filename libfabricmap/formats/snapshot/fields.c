#include "formats/snapshot/fields.h"

enum {
    MAX_ATTRIBUTES = 256, /* of one node or port, which keeps them in a list */
    MAX_ATTRIBUTE_BYTES = 1 << 24,
    PATH_RECORD_BYTES = 64,
    GENERAL_INFO_BYTES = 88,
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

enum fm_attribute field_attribute(struct fields *fields, const char *key, const char *text)
{
    uint64_t attribute = FM_ATTR_UNKNOWN;
    if (!text || !fm_number_parse(text, 16, 1, FM_ATTRIBUTE(UINT8_MAX, UINT16_MAX), &attribute))
        field_refuse(fields, key, "an attribute's class and ID, such as 0x010015");
    return (enum fm_attribute)attribute;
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

/* Decoders trust these lengths. Those of tables and counters go by the length that is stored. */
static bool has_valid_length(enum fm_attribute attribute, size_t length)
{
    switch (attribute) {
    case FM_ATTR_LINEAR_FORWARDING:
        return length <= FM_MAX_UNICAST_LID + 1;
    case FM_ATTR_PKEY_TABLE:
        return length % sizeof(uint16_t) == 0;
    case FM_ATTR_PATH_RECORD:
        return length >= PATH_RECORD_BYTES;
    case FM_ATTR_MELLANOX_GENERAL_INFO:
        return length >= GENERAL_INFO_BYTES;
    default:
        return FM_ATTRIBUTE_CLASS(attribute) != FM_CLASS_SMP || length % FM_SMP_DATA_SIZE == 0;
    }
}

/* Of a digit or a lower-case letter, without a branch: most of a snapshot passes through here. */
static unsigned digit_value(unsigned char digit)
{
    return (digit & 0xfU) + 9 * (digit >> 6U);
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
    uint8_t *bytes = fields->bytes.items;
    for (size_t i = 0; i < length; i++)
        bytes[i] = (uint8_t)(digit_value(digits[2 * i]) << 4 | digit_value(digits[2 * i + 1]));
    fields->bytes.count = length;
    return true;
}

static bool decode_attribute(struct fields *fields, const cJSON *member,
                             enum fm_attribute *attribute)
{
    const char *key = member->string;
    *attribute = field_attribute(fields, key, key);
    if (!*attribute || !decode_bytes(fields, key, member))
        return false;
    return has_valid_length(*attribute, fields->bytes.count) ||
           field_refuse(fields, key,
                        fm_label_format("a whole %s, not %zu bytes",
                                        fm_attribute_label(*attribute).text, fields->bytes.count)
                            .text);
}

void field_store_attributes(struct fields *fields, const cJSON *object, struct fm_fabric *fabric,
                            const struct fm_node *node, const struct fm_port *port)
{
    const cJSON *attributes = field_of_type(fields, object, "attributes", cJSON_Object);
    if (!attributes)
        return;
    if (cJSON_GetArraySize(attributes) > MAX_ATTRIBUTES) {
        field_refuse(fields, "attributes", fm_label_format("at most %d", MAX_ATTRIBUTES).text);
        return;
    }
    enum fm_attribute attribute;
    for (const cJSON *member = attributes->child;
         member && decode_attribute(fields, member, &attribute); member = member->next) {
        const uint8_t *bytes = fields->bytes.items;
        size_t length = fields->bytes.count;
        field_allocated(fields, port ? port_store(fabric, port, attribute, bytes, length)
                                     : node_store(fabric, node, attribute, bytes, length));
    }
}
