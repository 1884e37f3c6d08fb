#include "classic/queries/sa_print.h"

#include "cli/address.h"

#include <byteswap.h>
#include <inttypes.h>
#include <string.h>

struct fm_label sa_node_name(const struct cli *cli, const uint8_t *node_record)
{
    const char *name = fm_name_map_find(cli->name_map, fm_field_get(node_record, NODE_RECORD_GUID));
    return name ? fm_label_format("%s", name)
                : ascii_description(node_record + NODE_RECORD_DESCRIPTION);
}

static const char *node_type_name(uint64_t type)
{
    static const char *const names[] = {"UNKNOWN", "Channel Adapter", "Switch", "Router"};
    return names[type <= FM_NODE_ROUTER ? type : FM_NODE_UNKNOWN];
}

static bool is_hidden(const struct sa_view *view, enum sa_style style, uint64_t value)
{
    return !cli_flag(view->cli, "show_keys") &&
           (style == SECRET || style == SECRET_KEY || (style == SECRET_IF_SET && value));
}

static struct fm_label spell(const struct sa_view *view, enum sa_style style, enum fm_field field)
{
    const uint8_t *start = view->record + (field >> 8) / 8;
    uint64_t value = fm_field_get(view->record, field);
    int digits = (FM_FIELD_BITS(field) + 7) / 8 * 2;
    switch (style) {
    case DECIMAL:
        return fm_label_format("%" PRIu64, value);
    case SWAPPED:
        return fm_label_format("%u", bswap_16((uint16_t)value));
    case HEX:
        return fm_label_format("0x%" PRIX64, value);
    case HEX_LOWER:
        return fm_label_format("0x%" PRIx64, value);
    case HEX_PADDED:
    case SECRET:
        return fm_label_format("0x%0*" PRIX64, digits, value);
    case GID:
        return cli_gid_label(start);
    case STRING:
        return ascii_description(start);
    case NODE_TYPE:
        return fm_label_format("%s", node_type_name(value));
    case NODE_NAME:
        return view->node_name ? fm_label_format("%s", view->node_name)
                               : sa_node_name(view->cli, view->record);
    case SECRET_KEY:
        return fm_label_format("0x%016" PRIx64 "%016" PRIx64, value,
                               fm_field_get(start + 8, FIELD(0, 0, 64)));
    default:
        return fm_label_format("0x%0*" PRIx64, digits, value);
    }
}

static void print_value(const struct sa_view *view, const char *label, enum sa_style style,
                        enum fm_field field, int value_column)
{
    uint64_t value = fm_field_get(view->record, field);
    bool hidden = is_hidden(view, style, value);
    if (!view->cli->json) {
        printf("\t\t%s", label);
        for (int column = (int)strlen(label); column < value_column; column++)
            putchar('.');
        puts(hidden ? "<not displayed>" : spell(view, style, field).text);
    } else if (hidden) {
        fm_json_null(view->cli->json, label);
    } else if (style != NODE_TYPE && FM_FIELD_BITS(field) <= 32) {
        fm_json_integer(view->cli->json, label,
                        style == SWAPPED ? bswap_16((uint16_t)value) : (int64_t)value);
    } else {
        fm_json_text(view->cli->json, label, spell(view, style, field).text);
    }
}

void sa_print_lines(const struct sa_view *view, const struct sa_line *lines, int value_column)
{
    for (const struct sa_line *line = lines; line->label; line++) {
        if (line->style == LITERAL && !view->cli->json)
            puts(line->label);
        else if (line->style != LITERAL && !line->count)
            print_value(view, line->label, line->style, line->field, value_column);
        /* GUIDs are numbered from 0, and a service's data from 1. */
        unsigned first = strchr(line->label, '.') ? 1 : 0;
        for (unsigned i = 0; i < line->count; i++)
            print_value(view, fm_label_format("%s%u", line->label, first + i).text, line->style,
                        line->field + (i * FM_FIELD_BITS(line->field) << 8), value_column);
    }
}

void sa_print(const struct sa_view *view, const struct sa_format *format)
{
    if (view->cli->json)
        fm_json_object(view->cli->json, NULL);
    else if (format->heading)
        puts(format->heading);
    sa_print_lines(view, format->lines, format->value_column);
    if (format->rest)
        format->rest(view);
    if (view->cli->json)
        fm_json_end(view->cli->json);
}
