#include "formats/plan/table.h"

#include "formats/plan/values.h"

#include <fnmatch.h>
#include <private/remedy.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>

enum { LISTED_ROWS = 8 };

#define FAIL(table, row, ...)                                                                      \
    fm_fail_at((table)->error, (table)->source->name, (row)->number, __VA_ARGS__)

/* Holds the text that an end points into. */
struct parsed_end {
    struct plan_end end;
    struct fm_label port, location;
};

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

static bool is_one_of(const char *text, const char *const *patterns)
{
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, text, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

static const char *cell(const struct table_row *row, unsigned column)
{
    return column && column <= row->count ? row->cells[column - 1] : NULL;
}

/* The same, but NULL for the words that people put in place of nothing. */
static const char *value(const struct table_row *row, unsigned column)
{
    static const char *const fillers[] = {"-",  "--",   "\u2013", "\u2014", "n/a",
                                          "na", "none", "null",   NULL};
    const char *text = cell(row, column);
    return text && strlen(text) <= 4 && is_one_of(text, fillers) ? NULL : text;
}

/* "#REF!", "#NAME?" and the like. */
static bool is_formula_error(const char *text)
{
    return *text == '#' && is_one_of(text, (const char *[]){"#N/A", "#*[?!]", NULL});
}

static struct fm_label location_in(const struct table_row *row, const unsigned *columns)
{
    const char *room = value(row, columns[COLUMN_ROOM]);
    const char *rack = value(row, columns[COLUMN_RACK]);
    const char *unit = value(row, columns[COLUMN_UNIT]);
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

static bool parse_end(const struct table_row *row, const unsigned *columns,
                      struct parsed_end *parsed, struct fm_error *error)
{
    struct plan_end *end = &parsed->end;
    const char *guid = value(row, columns[COLUMN_GUID]);
    const char *port = value(row, columns[COLUMN_PORT]);
    const char *node = value(row, columns[COLUMN_NODE]);
    *end = (struct plan_end){.node = node ? node : guid};
    if (!end->node)
        return fm_fail(error, FM_ERROR_INPUT, "port '%s' has no node; name the node in every row",
                       port);
    if (!guid && is_formula_error(end->node))
        return fm_fail(error, FM_ERROR_INPUT, "a formula gave '%s' in place of a node", end->node);
    if (guid && !plan_guid_parse(guid, &end->guid))
        return fm_fail(error, FM_ERROR_INPUT, "'%s' is not a GUID; write it with 0x", guid);
    if (!port && !names_a_device(end->node))
        return fm_fail(error, FM_ERROR_INPUT, "'%s' has no port", end->node);
    parsed->port = fm_label_format("%s", port ? port : "");
    if (port && !plan_port_parse(parsed->port.text, end))
        return fm_fail(error, FM_ERROR_INPUT, "'%s' is not a port of '%s'; %s", port, end->node,
                       plan_port_resembles_date(port)
                           ? "if a spreadsheet made a date of a label like 3/2, format the column "
                             "as text and type it again"
                           : "write it like 21, P21, 3/2, mlx5_0 or Blade 16_Port 2/20");
    parsed->location = location_in(row, columns);
    end->location = *parsed->location.text ? parsed->location.text : NULL;
    return true;
}

static bool is_open_end(const struct table_row *row, const unsigned *columns)
{
    static const char *const words[] = {"spare", "empty", "unused", "free", "reserved", NULL};
    const char *node = value(row, columns[COLUMN_NODE]);
    return !value(row, columns[COLUMN_PORT]) && !value(row, columns[COLUMN_GUID]) &&
           (!node || is_one_of(node, words));
}

static int readable_ends(const struct table_row *row, const struct plan_columns *columns)
{
    int count = 0;
    struct parsed_end parsed;
    for (int i = 0; i < 2; i++)
        count +=
            !is_open_end(row, columns->ends[i]) && parse_end(row, columns->ends[i], &parsed, NULL);
    return count;
}

static bool find_start(const struct table_row *row, const struct column_choice *choice,
                       struct plan_columns *columns)
{
    if (!choice->numbered)
        return plan_columns_find(row, choice, columns);
    *columns = plan_columns_by_number(choice);
    return readable_ends(row, columns) > 0;
}

bool plan_table_starts_at(const struct table_row *row, const struct column_choice *choice)
{
    struct plan_columns columns;
    return find_start(row, choice, &columns);
}

static bool leave_out(struct row_list *list, const struct table_row *row)
{
    if (list->count++ < LISTED_ROWS)
        list->numbers =
            fm_label_format("%s%s%u", list->numbers.text, list->count > 1 ? ", " : "", row->number);
    return true;
}

/* Names can start with '#' too, but a row with a GUID was written by a program. */
static bool is_comment(const struct table_row *row, const struct plan_columns *columns)
{
    const char *first = cell(row, 1);
    if (!first || *first != '#' || cell(row, columns->ends[0][COLUMN_GUID]))
        return false;
    bool is_node = columns->ends[0][COLUMN_NODE] == 1 || columns->ends[1][COLUMN_NODE] == 1;
    return first[1] == ' ' || (is_node && !is_formula_error(first));
}

static bool parse_rate(struct plan_table *table, const struct table_row *row, unsigned column,
                       struct plan_rate *rate)
{
    const char *text = value(row, column);
    return !text || plan_rate_parse(fm_label_format("%s", text).text, rate) ||
           FAIL(table, row, "'%s' is not a rate; write it like 4xHDR, HDR or 200G", text);
}

static bool add_cable(struct plan_table *table, const struct table_row *row,
                      const struct parsed_end ends[2])
{
    struct plan_cable cable = {
        {ends[0].end, ends[1].end}, .source = table->source, .row = row->number};
    struct plan_rate width = {0};
    if (!parse_rate(table, row, table->columns.rate, &cable.rate) ||
        !parse_rate(table, row, table->columns.width, &width))
        return false;
    if (width.rate.lanes)
        cable.rate.rate.lanes = width.rate.lanes;
    return plan_add_cable(table->plan, cable, table->error);
}

static bool start_at_headings(struct plan_table *table, const struct table_row *row)
{
    table->started = true;
    unsigned repeated = table->columns.repeated;
    return !repeated ||
           FAIL(table, row, "column %u repeats the heading '%s'; rename it, or choose columns",
                repeated, cell(row, repeated)) ||
           error_set_remedy(table->error, REMEDY_COLUMNS);
}

bool plan_table_add_row(struct plan_table *table, const struct table_row *row)
{
    struct plan_columns *columns = &table->columns;
    if (!table->started && !find_start(row, table->choice, columns))
        return true;
    if (!table->started && !table->choice->numbered)
        return start_at_headings(table, row);
    table->started = true;
    const char *protocol = value(row, columns->protocol);
    if (protocol && is_one_of(protocol, (const char *[]){"eth*", "nvl*", "roce*", NULL}))
        return leave_out(&table->not_infiniband, row);

    int open = is_open_end(row, columns->ends[0]) + is_open_end(row, columns->ends[1]);
    bool comment = is_comment(row, columns);
    struct parsed_end ends[2];
    struct fm_error cause;
    bool is_cable = !open && parse_end(row, columns->ends[0], &ends[0], &cause) &&
                    parse_end(row, columns->ends[1], &ends[1], &cause);
    if (is_cable)
        return comment ? leave_out(&table->commented_out, row) : add_cable(table, row, ends);
    /* Tables that were pasted one below the other each bring their headings. */
    if (!table->choice->numbered && plan_columns_find(row, table->choice, columns))
        return start_at_headings(table, row);
    if (comment || open == 2)
        return true;
    /* A spare port, or else a title between the rows. */
    if (open)
        return leave_out(&table->one_ended, row);
    return FAIL(table, row, "%s", cause.message);
}

static bool remark(struct plan_table *table, const struct row_list *list, const char *reason)
{
    struct fm_label more = {""};
    if (list->count > LISTED_ROWS)
        more = fm_label_format(" and %zu more", list->count - LISTED_ROWS);
    return !list->count || plan_add_remark(table->plan, false, table->error, "%s, %s %s%s: %s",
                                           table->source->name, list->count == 1 ? "row" : "rows",
                                           list->numbers.text, more.text, reason);
}

bool plan_table_finish(struct plan_table *table)
{
    return remark(table, &table->one_ended, "no cable with two ends") &&
           remark(table, &table->commented_out, "commented out with #") &&
           remark(table, &table->not_infiniband, "the protocol is not InfiniBand");
}

bool plan_table_fail_headings(const char *file, unsigned row, const struct column_choice *choice,
                              struct fm_error *error)
{
    const struct fm_label *names = choice->headings;
    if (choice->count)
        return fm_fail_at(error, file, row, "no row has %s '%s', '%s', '%s' and '%s'%s",
                          choice->numbered ? "a cable in the columns" : "all of the headings",
                          names[0].text, names[1].text, names[2].text, names[3].text,
                          choice->count > 4 ? ", with that of the rate" : "");
    return fm_fail_at(error, file, row,
                      "no row has the headings A-Node, A-Port, Z-Node and Z-Port, or StartDevice, "
                      "StartPort, EndDevice and EndPort; name yours") ||
           error_set_remedy(error, REMEDY_COLUMNS);
}
