#include "formats/plan/row.h"

#include "formats/plan/port_text.h"
#include "formats/plan/values.h"

#include <string.h>
#include <unictype.h>
#include <unistr.h>

const char table_uncalculated[] = "=";

/* How many bytes of blank start text. Pasted text brings no-break and zero-width ones. */
static int blank_length(const char *text)
{
    if ((unsigned char)*text < 0x80)
        return *text && strchr(" \t\r\n", *text);
    ucs4_t character;
    int length = u8_strmbtouc(&character, (const uint8_t *)text);
    return length > 0 &&
                   (uc_is_property_white_space(character) || uc_is_property_zero_width(character))
               ? length
               : 0;
}

char *table_cell_tidy(char *text)
{
    char *out = text;
    char *end = text;
    for (const char *at = text; *at;) {
        int blank = blank_length(at);
        if (!blank)
            end = out + 1;
        if (!blank || out != text)
            *out++ = blank ? ' ' : *at;
        at += blank ? blank : 1;
    }
    *end = '\0';
    /* An apostrophe keeps a spreadsheet from running a name as a formula. */
    if (text[0] == '\'' && text[1] && strchr("=+-@", text[1]))
        return text + 1;
    return *text ? text : NULL;
}

size_t row_filled_cells(const struct table_row *row)
{
    size_t count = 0;
    for (size_t i = 0; i < row->count; i++)
        count += row->cells[i] != NULL;
    return count;
}

bool cell_is_ditto(const char *text)
{
    static const char *const marks[] = {"\"",     "''",     "-\"-",  "\u3003", "\u201c",
                                        "\u201d", "\u201e", "ditto", NULL};
    return text && strlen(text) <= strlen("ditto") && cell_is_one_of(text, marks);
}

/* A cell, but NULL for the words that people put in place of nothing. */
static const char *value(const struct table_row *row, unsigned column)
{
    static const char *const fillers[] = {"-",  "--",   "\u2013", "\u2014", "n/a",
                                          "na", "none", "null",   NULL};
    const char *text = table_cell(row, column);
    return text && strlen(text) <= 4 && cell_is_one_of(text, fillers) ? NULL : text;
}

/* "#REF!", "#NAME?" and the like. */
static bool is_formula_error(const char *text)
{
    return *text == '#' && cell_is_one_of(text, (const char *[]){"#N/A", "#*[?!]", NULL});
}

/* A place or an ID only adds to messages, so a formula that gave none costs no cable. */
static const char *detail(const struct table_row *row, unsigned column)
{
    const char *text = value(row, column);
    return text && text != table_uncalculated && !is_formula_error(text) ? text : NULL;
}

static struct fm_label location_in(const struct table_row *row, const unsigned *columns)
{
    const char *room = detail(row, columns[COLUMN_ROOM]);
    const char *rack = detail(row, columns[COLUMN_RACK]);
    const char *unit = detail(row, columns[COLUMN_UNIT]);
    struct fm_label place = fm_label_format("%.40s", room ? room : "");
    if (rack)
        place = fm_label_format("%s%s%s%.40s", place.text, room ? ", " : "",
                                strncasecmp(rack, "rack", 4) ? "rack " : "", rack);
    if (unit)
        place = fm_label_format("%s%s%s%.20s", place.text, room || rack ? ", " : "",
                                strchr("0123456789", *unit) ? "U" : "", unit);
    return place;
}

static bool names_a_device(const char *node)
{
    const char *blank = strrchr(node, ' ');
    return blank && adapter_device_length(blank + 1);
}

static bool parse_end(const struct table_row *row, const unsigned *columns, const char *labels,
                      struct plan_end *end, struct fm_label *port_text, struct fm_error *error)
{
    const char *guid = value(row, columns[COLUMN_GUID]);
    const char *port = value(row, columns[COLUMN_PORT]);
    const char *node = value(row, columns[COLUMN_NODE]);
    *end = (struct plan_end){.node = node ? node : guid};
    for (int role = 0; role < END_COLUMNS; role++)
        if (!plan_text_check(value(row, columns[role]), error))
            return false;
    if (!end->node)
        return fm_fail(error, FM_ERROR_INPUT, "port '%s' has no node; name the node in every row",
                       port);
    if (cell_is_ditto(end->node))
        return fm_fail(error, FM_ERROR_INPUT, "a ditto mark has no node above it");
    if (!guid && is_formula_error(end->node))
        return fm_fail(error, FM_ERROR_INPUT, "a formula gave '%s' in place of a node", end->node);
    if (guid && !plan_guid_parse(guid, &end->guid))
        return fm_fail(error, FM_ERROR_INPUT, "'%s' is not a GUID; write it with 0x", guid);
    if (!port && !names_a_device(end->node))
        return fm_fail(error, FM_ERROR_INPUT, "'%s' has no port", end->node);
    return !port || plan_port_read(port, labels, end, port_text) ||
           fm_fail(error, FM_ERROR_INPUT, "'%s' is not a port of '%s'; %s", port, end->node,
                   plan_port_resembles_date(port)
                       ? "if a spreadsheet made a date of a label like 3/2, format the column "
                         "as text and type it again"
                       : "write one port in each row, like 21, P21, 3/2, mlx5_0 or HCA1");
}

static bool is_open_end(const struct table_row *row, const unsigned *columns)
{
    static const char *const words[] = {"spare", "empty", "unused", "free", "reserved", NULL};
    const char *node = value(row, columns[COLUMN_NODE]);
    return !value(row, columns[COLUMN_PORT]) && !value(row, columns[COLUMN_GUID]) &&
           (!node || cell_is_one_of(node, words));
}

int row_readable_ends(const struct table_row *row, const struct plan_columns *columns,
                      const char *labels)
{
    int count = 0;
    struct plan_end end;
    struct fm_label port;
    for (int i = 0; i < 2; i++)
        count += !is_open_end(row, columns->ends[i]) &&
                 parse_end(row, columns->ends[i], labels, &end, &port, NULL);
    return count;
}

/* Names can start with '#' too, but a row with a GUID was written by a program. */
static bool is_comment(const struct table_row *row, const struct plan_columns *columns)
{
    const char *first = table_cell(row, 1);
    if (!first || *first != '#' || table_cell(row, columns->ends[0][COLUMN_GUID]))
        return false;
    bool is_node = columns->ends[0][COLUMN_NODE] == 1 || columns->ends[1][COLUMN_NODE] == 1;
    return (first[1] == ' ' && columns->id != 1) || (is_node && !is_formula_error(first));
}

static bool lacks_results(const struct table_row *row, const struct plan_columns *columns)
{
    for (int end = 0; end < 2; end++)
        for (int role = COLUMN_NODE; role <= COLUMN_GUID; role++)
            if (table_cell(row, columns->ends[end][role]) == table_uncalculated)
                return true;
    return table_cell(row, columns->rate) == table_uncalculated ||
           table_cell(row, columns->width) == table_uncalculated ||
           table_cell(row, columns->protocol) == table_uncalculated;
}

static bool parse_rate(const char *text, struct stated_rate *rate, struct fm_error *error)
{
    return !text || (plan_text_check(text, error) &&
                     (plan_rate_parse(text, rate) ||
                      fm_fail(error, FM_ERROR_INPUT,
                              "'%s' is not a rate; write it like 4xHDR, HDR or 200G", text)));
}

static bool parse_cable(const struct table_row *row, const struct plan_columns *columns,
                        const char *labels, struct row_cable *read, struct fm_error *error)
{
    struct plan_cable *cable = &read->cable;
    *cable = (struct plan_cable){.row = row->number, .id = detail(row, columns->id)};
    for (int i = 0; i < 2; i++) {
        if (!parse_end(row, columns->ends[i], labels, &cable->ends[i], &read->ports[i], error))
            return false;
        read->locations[i] = location_in(row, columns->ends[i]);
        cable->ends[i].location = *read->locations[i].text ? read->locations[i].text : NULL;
    }
    struct stated_rate width = {0};
    if (!plan_text_check(cable->id, error) ||
        !parse_rate(value(row, columns->rate), &cable->rate, error) ||
        !parse_rate(value(row, columns->width), &width, error))
        return false;
    if (width.rate.lanes)
        cable->rate.rate.lanes = width.rate.lanes;
    return true;
}

enum row_kind row_read(const struct table_row *row, const struct plan_columns *columns,
                       const char *labels, struct row_cable *read, struct fm_error *cause)
{
    size_t filled = row_filled_cells(row);
    if (!filled)
        return ROW_BLANK;
    const char *protocol = value(row, columns->protocol);
    if (protocol && cell_is_one_of(protocol, (const char *[]){"eth*", "nvl*", "roce*", NULL}))
        return ROW_NOT_INFINIBAND;
    if (is_comment(row, columns))
        return filled >= 4 || row_readable_ends(row, columns, labels) == 2 ? ROW_COMMENTED_OUT
                                                                           : ROW_BLANK;
    if (lacks_results(row, columns))
        return ROW_UNCALCULATED;
    /* A spare port, a title between the rows, or a row that slipped into other columns. */
    if (is_open_end(row, columns->ends[0]) || is_open_end(row, columns->ends[1]))
        return ROW_ONE_ENDED;
    return parse_cable(row, columns, labels, read, cause) ? ROW_CABLE : ROW_FAULTY;
}
