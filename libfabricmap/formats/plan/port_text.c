#include "formats/plan/port_text.h"

#include "base/input.h"
#include "formats/cursor.h"
#include "formats/plan/values.h"

#include <private/labels.h>

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

enum { MOST_HALVES = 2 };

static bool take_small(char **at, uint8_t *number)
{
    uint64_t value;
    char *after = *at;
    if (!take_number(&after, 10, FM_MAX_PORT, &value) || !value)
        return false;
    *number = (uint8_t)value;
    *at = after;
    return true;
}

static bool take_prefixed(char **at, const char *prefix, uint8_t *number)
{
    char *after = *at;
    if (!take_text(&after, prefix) || !take_small(&after, number))
        return false;
    *at = after;
    return true;
}

static void skip_separator(char **at)
{
    *at += strspn(*at, " _/:-");
}

/* "21", "P21", "Port 3 / 2", "1/3/2", and the "sw3p2" of NVOS. */
static bool parse_label(char *at, struct panel_label *label)
{
    if (take_text(&at, "port"))
        at += strspn(at, " _#-");
    else
        take_text(&at, "p");
    struct fm_label text = {""};
    for (char *out = text.text; *at && out < text.text + PLAN_MAX_LABEL; at++)
        if (*at != ' ' ||
            (out > text.text && isdigit((unsigned char)out[-1]) && isdigit((unsigned char)at[1])))
            *out++ = *at;
    char *fraction = text.text + strspn(text.text, "0123456789");
    char *after = fraction;
    skip_zero_fraction(&after);
    if (!*after)
        *fraction = '\0';
    *label = panel_label_read(text.text);
    for (unsigned i = 0; i < label->depth; i++)
        if (!label->parts[i] || label->parts[i] > FM_MAX_PORT)
            return false;
    /* This keeps out the date 3/2/26. */
    return label->depth && (label->depth <= 2 || label->parts[label->depth - 1] <= MOST_HALVES);
}

/* After "Blade 16": "_Port 2/20", where 2 is the chip. After "L16": "/U2/P20". */
static bool parse_director_port(char *at, struct plan_end *end)
{
    skip_separator(&at);
    if (take_prefixed(&at, "U", &end->chip)) {
        skip_separator(&at);
        return parse_label(at, &end->port);
    }
    if (!parse_label(at, &end->port))
        return false;
    /* "L1/P12" does not say which chip and port are behind the blade's port 12. */
    if (end->port.depth == 1) {
        end->chip = 1;
        end->is_open = true;
        return true;
    }
    end->chip = end->port.parts[0];
    memmove(end->port.parts, end->port.parts + 1, --end->port.depth);
    return true;
}

/* "mlx5_0", "mlx5_0/P1", "mlx5_0:1" or "HCA-1 port 2". */
static bool parse_device(char *at, struct plan_end *end)
{
    size_t length = adapter_device_length(at);
    char *rest = at + length;
    skip_separator(&rest);
    if (!length || (*rest && (rest == at + length || !parse_label(rest, &end->port))))
        return false;
    at[length] = '\0';
    end->device = at;
    end->type = FM_NODE_ADAPTER;
    return end->port.depth <= 1;
}

static bool parse_port(char *text, struct plan_end *end)
{
    char *at = text;
    /* UFM puts an adapter's whole description here, whatever its device is called. */
    size_t length = strlen(end->node);
    if (strncasecmp(text, end->node, length) == 0 && text[length] == ' ') {
        if (parse_label(text + length, &end->port))
            return true;
        end->port.depth = 0;
        end->device = text + length + 1;
        end->type = FM_NODE_ADAPTER;
        return true;
    }
    if (take_prefixed(&at, "Blade", &end->blade) || take_prefixed(&at, "L", &end->blade)) {
        end->type = FM_NODE_SWITCH;
        return parse_director_port(at, end);
    }
    /* ibdm calls the only board of a switch M or main. */
    bool on_board = take_text(&at, "M/") || take_text(&at, "main/");
    if (take_prefixed(&at, "U", &end->chip)) {
        skip_separator(&at);
        return parse_label(at, &end->port);
    }
    if (on_board)
        return parse_label(at, &end->port);
    /* A switch's own command line says IB1/21. */
    if (fnmatch("[Ii][Bb]1/[0-9]*", text, 0) == 0)
        return parse_label(text + strlen("IB1/"), &end->port);
    if (adapter_device_length(text))
        return parse_device(text, end);
    return parse_label(text, &end->port);
}

bool plan_port_resembles_date(const char *text)
{
    static const char *const patterns[] = {
        "[0-9]*[-. ][A-Za-z][a-z][a-z]*", "[A-Za-z][a-z][a-z][-. ][0-9]*",
        "[0-9]*[-/.][0-9]*[-/.][0-9]*", "[3-6][0-9][0-9][0-9][0-9]", /* days since 1900 */
    };
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (fnmatch(patterns[i], text, 0) == 0)
            return true;
    return false;
}

/* Whether text can be the name of one port, such as "OSFP1-P1", "Slot 3 Port 1" or "IB-A". */
static bool may_be_label(const char *text)
{
    static const char *const named[] = {"hca[ _-][0-9a-h]",
                                        "hca[ _-][0-9][0-9]",
                                        "nic[ _-][0-9a-h]",
                                        "nic[ _-][0-9][0-9]",
                                        "ib[ _-][a-h]",
                                        "*port[ _-][a-h]",
                                        NULL};
    static const char *const several[] = {"*[,;&+]*", "p[0-9]*[ -]*[0-9]*", "port*[0-9][ -]*[0-9]*",
                                          NULL};
    if (strlen(text) > PLAN_MAX_LABEL || cell_is_one_of(text, several))
        return false;
    return cell_is_one_of(text, named) ||
           (strpbrk(text, "0123456789") && fnmatch("*[a-z]*", text, FNM_CASEFOLD) == 0 &&
            *text != '#' && *text != '=' && !plan_port_resembles_date(text));
}

/* One "gpu*:HCA1=mlx5_0" of a list. */
struct statement {
    struct fm_label text;
    char *label, *port;
};

/* False at the end of the list. port is NULL if the item has no '='. */
static bool take_statement(const char **list, struct statement *statement)
{
    if (!*list)
        return false;
    statement->text = take_item(list);
    char *port = statement->text.text;
    statement->label = text_trim(strsep(&port, "="));
    statement->port = port ? text_trim(port) : NULL;
    return true;
}

/* A statement for some nodes goes before one for all. */
static bool find_stated(const char *labels, const char *node, const char *text,
                        struct fm_label *port)
{
    bool found = false;
    for (struct statement statement; take_statement(&labels, &statement);) {
        bool for_all = strcasecmp(statement.label, text) == 0;
        char *label = statement.label;
        const char *nodes = strsep(&label, ":");
        bool for_node = label && strcasecmp(text_trim(label), text) == 0 &&
                        fnmatch(nodes, node, FNM_CASEFOLD) == 0;
        if (for_all || for_node)
            *port = fm_label_format("%s", statement.port);
        if (for_node)
            return true;
        found |= for_all;
    }
    return found;
}

bool plan_labels_check(const char *labels, struct fm_error *error)
{
    const char *item = labels;
    for (struct statement statement; take_statement(&labels, &statement); item = labels)
        if (!*statement.label || !statement.port ||
            !parse_port(statement.port, &(struct plan_end){.node = ""}))
            return fm_fail(error, FM_ERROR_INPUT,
                           "'%.*s' does not say what a label means: write it like HCA1=mlx5_0, "
                           "gpu*:HCA2=mlx5_3 or 19A=19/1",
                           (int)strcspn(item, ","), item);
    return true;
}

bool plan_port_read(const char *text, const char *labels, struct plan_end *end,
                    struct fm_label *storage)
{
    struct plan_end parsed = *end;
    *storage = fm_label_format("%s", text);
    parsed.is_stated = find_stated(labels, end->node, text, storage);
    if (parse_port(storage->text, &parsed)) {
        *end = parsed;
    } else {
        end->is_open = true;
        if (!may_be_label(text))
            return false;
    }
    if (end->is_open || end->is_stated)
        end->label = text;
    return true;
}
