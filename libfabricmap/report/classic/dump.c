#include <fabricmap/dump.h>

#include <string.h>

enum { VALUE_COLUMN = 32 };

void fm_dump_line(FILE *stream, const char *indent, const char *name, const char *text)
{
    fprintf(stream, "%s%s:", indent, name);
    for (size_t column = strlen(name); column < VALUE_COLUMN; column++)
        fputc('.', stream);
    fprintf(stream, "%s\n", text);
}

void fm_dump_print(FILE *stream, const char *indent, const struct fm_dump *dump)
{
    struct fm_dump_field field = {.size = sizeof field};
    for (size_t i = 0; fm_dump_field(dump, i, &field); i++)
        fm_dump_line(stream, indent, field.name, field.text);
}

static void put_value(struct fm_json *json, const struct fm_dump_field *field)
{
    if (field->unknown)
        fm_json_null(json, field->name);
    else if (FM_FIELD_BITS(field->field) <= 32)
        fm_json_integer(json, field->name, (int64_t)field->value);
    else if (field->counter)
        fm_json_counter(json, field->name, field->value);
    else
        fm_json_text(json, field->name, fm_guid_label(field->value).text);
}

/* The lines of a capability mask become words. */
static void put_text(struct fm_json *json, struct fm_dump_field *field)
{
    char *to = field->text;
    for (const char *from = field->text; *from; from++)
        if (*from != '\t')
            *to++ = *from == '\n' ? ' ' : *from;
    *to = '\0';
    fm_json_text(json, field->name, field->unknown ? NULL : field->text);
}

void fm_json_dump_keys(struct fm_json *json, const struct fm_dump *dump)
{
    struct fm_dump_field field = {.size = sizeof field};
    fm_json_object(json, "fields");
    for (size_t i = 0; fm_dump_field(dump, i, &field); i++)
        put_value(json, &field);
    fm_json_end(json);
    if (FM_ATTRIBUTE_CLASS(dump->attribute) != FM_CLASS_SMP)
        return;
    fm_json_object(json, "text");
    for (size_t i = 0; fm_dump_field(dump, i, &field); i++)
        put_text(json, &field);
    fm_json_end(json);
}
