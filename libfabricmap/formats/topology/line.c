#include "formats/topology/line.h"

#include "formats/cursor.h"
#include "formats/text_reader.h"

#include <ctype.h>
#include <string.h>

static bool ends_here(char *at)
{
    at = skip_blanks(at);
    return !*at || *at == '#';
}

static bool is_one_word(char *text)
{
    text = skip_blanks(text);
    return ends_here(text + strcspn(text, " \t"));
}

/* Early versions wrote "switchguids=" and "hcaguids=". */
static bool take_key(char **at, const char *key)
{
    char *next = *at;
    if (!take_text(&next, key) || !(take_text(&next, "=") || take_text(&next, "s=")))
        return false;
    *at = next;
    return true;
}

static bool take_id_value(char **at, uint64_t max, int32_t *id)
{
    uint64_t value;
    if (!take_number(at, 0, max, &value))
        return false;
    *id = (int32_t)value;
    return true;
}

static bool take_guid_in_parentheses(char **at, uint64_t *guid)
{
    return take_between(at, "(", 16, UINT64_MAX, guid, ")");
}

/* Whether a GUID, or the rest of one, runs into a letter that is no digit. */
static bool has_other_letter(char *at)
{
    take_text(&at, "(");
    take_text(&at, "0x");
    return isalpha((unsigned char)at[strspn(at, "0123456789abcdefABCDEF")]);
}

enum line_match identity_line_parse(char *line, struct node_identity *identity)
{
    bool ok;
    enum line_match fault = LINE_DAMAGED;
    if (take_key(&line, "vendid")) {
        ok = take_id_value(&line, MAX_VENDOR_ID, &identity->vendor_id);
    } else if (take_key(&line, "devid")) {
        ok = take_id_value(&line, UINT16_MAX, &identity->device_id);
    } else if (take_key(&line, "sysimgguid")) {
        ok = take_number(&line, 0, UINT64_MAX, &identity->system_guid);
        fault = LINE_BAD_GUID;
    } else if (take_key(&line, "switchguid") || take_key(&line, "caguid") ||
               take_key(&line, "hcaguid") || take_key(&line, "rtguid")) {
        ok = take_number(&line, 0, UINT64_MAX, &identity->guid);
        take_guid_in_parentheses(&line, &identity->port0_guid);
        fault = LINE_BAD_GUID;
    } else {
        return LINE_OTHER;
    }
    if (ok && ends_here(line))
        return LINE_READ;
    return has_other_letter(line) ? fault : LINE_DAMAGED;
}

/* False if "lid" or "lmc" has a number that it cannot have. */
static bool take_address(char **at, struct line_address *address)
{
    uint64_t value;
    if (!take_between(at, "lid", 10, UINT64_MAX, &value, ""))
        return true;
    if (value > UINT16_MAX)
        return false;
    address->lid = (int32_t)value;
    if (!take_between(at, "lmc", 10, UINT64_MAX, &value, ""))
        return true;
    address->lmc = (int)value;
    return value <= MAX_LMC;
}

/* Quotes inside a description are not escaped, so it runs to the last one. NULL if not closed. */
static char *take_description(char **at)
{
    char *start = skip_blanks(*at) + 1;
    char *end = strrchr(start, '"');
    if (!end)
        return NULL;
    *end = '\0';
    *at = end + 1;
    return start;
}

static enum fm_node_type take_node_type(char **at)
{
    if (take_text(at, "Switch"))
        return FM_NODE_SWITCH;
    if (take_text(at, "Ca") || take_text(at, "Hca"))
        return FM_NODE_ADAPTER;
    return take_text(at, "Rt") ? FM_NODE_ROUTER : FM_NODE_UNKNOWN;
}

/* ibnetdiscover's IDs are a letter, a dash and the node GUID in 16 digits. */
static uint64_t guid_in_id(const char *id)
{
    uint64_t guid = 0;
    if (strlen(id) == 18 && id[1] == '-')
        fm_number_parse(id + 2, 16, 0, UINT64_MAX, &guid);
    return guid;
}

/* The first versions did not quote a description. Returns what follows it. */
static char *take_bare_description(char *comment, struct node_line *node)
{
    static const char *const endings[] = {" enhanced port 0 ", " base port 0 ", " port 0 "};
    char *end = NULL;
    for (size_t i = 0; !end && i < COUNT_OF(endings); i++)
        end = strstr(comment, endings[i]);
    if (end)
        *end = '\0';
    node->description = text_trim(comment);
    return end ? end + 1 : strchr(comment, '\0');
}

static bool read_node_comment(char *at, struct node_line *node)
{
    if (*skip_blanks(at) == '"') {
        node->description = take_description(&at);
        if (!node->description)
            return false;
    } else if (node->guid_in_id) {
        at = take_bare_description(at, node);
    }
    if (take_text(&at, "enhanced"))
        node->enhanced_port0 = 1;
    else if (take_text(&at, "base"))
        node->enhanced_port0 = 0;
    take_text(&at, "port 0");
    return take_address(&at, &node->address);
}

enum line_match node_line_parse(char *line, struct node_line *node)
{
    *node = (struct node_line){.type = take_node_type(&line),
                               .enhanced_port0 = FM_UNKNOWN,
                               .address = {FM_UNKNOWN, FM_UNKNOWN}};
    if (!node->type)
        return LINE_OTHER;
    uint64_t port_count = 0;
    bool counted = take_number(&line, 10, UINT64_MAX, &port_count);
    /* A banner may say "Switch 2 restarts at noon". */
    if (*skip_blanks(line) != '"' && !(counted && is_one_word(line)))
        return LINE_OTHER;
    node->id = take_quoted(&line);
    if (!node->id || !*node->id || !port_count || port_count > FM_MAX_PORT || !ends_here(line))
        return LINE_DAMAGED;
    node->port_count = (unsigned)port_count;
    node->guid_in_id = guid_in_id(node->id);
    return !take_text(&line, "#") || read_node_comment(line, node) ? LINE_READ : LINE_DAMAGED;
}

/* "[12]", then perhaps a chassis's "[ext 3]" and a port GUID. */
static bool take_port(char **at, unsigned *number, uint64_t *guid)
{
    uint64_t value;
    if (!take_between(at, "[", 10, FM_MAX_PORT, &value, "]"))
        return false;
    *number = (unsigned)value;
    take_between(at, "[ext", 10, UINT64_MAX, &value, "]");
    take_guid_in_parentheses(at, guid);
    return *number != 0;
}

/* ibsim's options are PortInfo's bit masks of what is enabled. The best choice is listed first. */
static const struct option_bit {
    char option;
    uint8_t bit, lanes, speed;
} option_bits[] = {
    {'w', 8, .lanes = 12},
    {'w', 4, .lanes = 8},
    {'w', 2, .lanes = 4},
    {'w', 16, .lanes = 2},
    {'w', 1, .lanes = 1},
    {'s', 4, .speed = FM_SPEED_QDR},
    {'s', 2, .speed = FM_SPEED_DDR},
    {'s', 1, .speed = FM_SPEED_SDR},
    {'e', 4, .speed = FM_SPEED_HDR},
    {'e', 2, .speed = FM_SPEED_EDR},
    {'e', 1, .speed = FM_SPEED_FDR},
};

static bool read_option(const char *word, struct fm_rate *rate)
{
    uint64_t mask;
    if (word[1] != '=' || !fm_number_parse(word + 2, 10, 0, UINT8_MAX, &mask))
        return false;
    for (size_t i = 0; i < COUNT_OF(option_bits); i++) {
        const struct option_bit *choice = &option_bits[i];
        if (choice->option != word[0] || !(mask & choice->bit))
            continue;
        if (choice->lanes)
            rate->lanes = choice->lanes;
        if (choice->speed > rate->speed)
            rate->speed = choice->speed;
        return true;
    }
    return strchr("wse", word[0]) ? word[0] == 'e' && !mask : true;
}

/* "4xHDR". Of "4x???", and of a speed from after this release, only the width is known. */
static bool read_rate(char *word, struct fm_rate *rate)
{
    char *x = word + strspn(word, "0123456789");
    if (x == word || tolower((unsigned char)*x) != 'x')
        return false;
    if (fm_rate_parse(word, rate))
        return true;
    x[1] = '\0';
    return fm_rate_parse(word, rate);
}

static bool read_port_comment(char *at, struct port_line *port)
{
    if (!take_address(&at, &port->address))
        return false;
    if (*skip_blanks(at) == '"') {
        uint64_t peer_lid;
        if (!take_description(&at))
            return false;
        port->names_peer_lid = take_between(&at, "lid", 10, UINT64_MAX, &peer_lid, "");
    }
    port->is_blank = take_text(&at, "?????");
    /* What -f adds after a rate only repeats it. */
    for (char *word; (word = take_word(&at)) && !read_rate(word, &port->rate);)
        read_option(word, &port->rate);
    return true;
}

/* A shell reports its jobs as "[1] 4711" and "[1]+ Done". */
static bool starts_port_line(char *line)
{
    uint64_t number;
    if (!take_between(&line, "[", 10, UINT64_MAX, &number, "]") || *line == '+' || *line == '-')
        return false;
    return !take_number(&line, 10, UINT64_MAX, &number);
}

enum line_match port_line_parse(char *line, struct port_line *port)
{
    if (!starts_port_line(line))
        return LINE_OTHER;
    *port = (struct port_line){.address = {FM_UNKNOWN, FM_UNKNOWN}};
    if (!take_port(&line, &port->number, &port->guid))
        return LINE_DAMAGED;
    port->peer_id = take_quoted(&line);
    bool has_peer = port->peer_id && take_port(&line, &port->peer_number, &port->peer_guid);
    if (*line == '(' && has_other_letter(line))
        return LINE_BAD_GUID;
    if (!has_peer)
        return LINE_DAMAGED;
    char *comment = strchr(line, '#');
    if (comment)
        *comment++ = '\0';
    for (char *word; (word = take_word(&line));)
        if (!read_rate(word, &port->rate) && !read_option(word, &port->rate))
            return LINE_DAMAGED;
    return !comment || read_port_comment(comment, port) ? LINE_READ : LINE_DAMAGED;
}

bool line_is_ibsim_command(char *line)
{
    static const char *const commands[] = {
        "!",     "Attached", "Baselid", "Clear",          "Dump", "Error",
        "Guid",  "Help",     "Link",    "PerformanceSet", "Quit", "ReLink",
        "Route", "Start",    "Unlink",  "Verbose",        "Wait"};
    if (take_text(&line, "include"))
        return *skip_blanks(line) == '"' || (isblank((unsigned char)*line) && is_one_word(line));
    /* A banner may say "do not log in". */
    if (!take_text(&line, "do") || !isblank((unsigned char)*line))
        return false;
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (take_text(&line, commands[i]))
            return true;
    return strchr(line, '"') != NULL;
}
