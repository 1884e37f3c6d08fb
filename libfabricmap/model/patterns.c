#include "model/patterns.h"

#include "base/input.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

enum { GUID_DIGITS = 16, MAX_NUMBER_DIGITS = 9 };

struct fm_label pattern_next(const char **list)
{
    const char *start = *list;
    const char *end = start;
    for (bool in_set = false; *end && (in_set || *end != ','); end++)
        in_set = *end == '[' || (in_set && *end != ']');
    *list = *end ? end + 1 : NULL;
    struct fm_label item = fm_label_format("%.*s", (int)(end - start), start);
    return fm_label_format("%s", text_trim(item.text));
}

/* The length of a set like "[01-16,20]" at the start of a pattern, or 0. */
static size_t set_length(const char *pattern)
{
    if (pattern[0] != '[' || !isdigit((unsigned char)pattern[1]))
        return 0;
    size_t length = 1 + strspn(pattern + 1, DIGITS ",-");
    return pattern[length] == ']' ? length + 1 : 0;
}

/* As in Slurm, a range's first number gives the width to which its numbers are padded. */
static bool set_has(const char *set, const char *digits, size_t length)
{
    unsigned long number = strtoul(fm_label_format("%.*s", (int)length, digits).text, NULL, 10);
    while (*set == '[' || *set == ',') {
        size_t width = strspn(set + 1, DIGITS);
        char *end;
        unsigned long first = strtoul(set + 1, &end, 10);
        unsigned long last = *end == '-' ? strtoul(end + 1, &end, 10) : first;
        bool padded_alike = length == width || (length > width && *digits != '0');
        if (width && padded_alike && number >= first && number <= last)
            return true;
        set = end;
    }
    return false;
}

/* reached[n] says whether the pattern so far can match the first n bytes of the text. */
struct progress {
    bool reached[sizeof(struct fm_label)];
};

static struct progress advance(const struct progress *before, const char *pattern, const char *text,
                               size_t length)
{
    struct progress after = {{false}};
    bool is_set = set_length(pattern);
    for (size_t at = 0; at <= length; at++) {
        if (*pattern == '*')
            after.reached[at] = before->reached[at] || (at && after.reached[at - 1]);
        if (*pattern == '*' || !before->reached[at] || at == length)
            continue;
        if (!is_set)
            after.reached[at + 1] = *pattern == '?' || strncasecmp(pattern, text + at, 1) == 0;
        for (size_t n = 1; is_set && n <= MAX_NUMBER_DIGITS && n <= strspn(text + at, DIGITS); n++)
            after.reached[at + n] |= set_has(pattern, text + at, n);
    }
    return after;
}

bool pattern_matches(const char *pattern, const char *text)
{
    size_t literal = strcspn(pattern, "*?[");
    if (strncasecmp(pattern, text, literal) != 0)
        return false;
    pattern += literal;
    text += literal;
    struct progress progress = {{true}};
    size_t length = strnlen(text, sizeof progress.reached - 1);
    for (; *pattern; pattern += set_length(pattern) ? set_length(pattern) : 1)
        progress = advance(&progress, pattern, text, length);
    return progress.reached[length];
}

static bool has_address(const struct fm_node *node, const char *item)
{
    uint64_t number;
    if (!fm_number_parse(item, strlen(item) == GUID_DIGITS ? 16 : 10, 1, UINT64_MAX, &number))
        return false;
    for (unsigned i = 0; i <= node->port_count; i++) {
        const struct fm_port *port = fm_node_port(node, i);
        if (port && (port->guid == number ||
                     (fm_port_has_lid(port) &&
                      number - (uint64_t)port->lid < 1U << (port->lmc > 0 ? port->lmc : 0))))
            return true;
    }
    return node->guid == number;
}

static bool item_means(const char *item, const struct fm_node *node)
{
    return pattern_matches(item, node->name) || pattern_matches(item, fm_node_host(node).text) ||
           (node->file_id && strcmp(item, node->file_id) == 0) || has_address(node, item);
}

bool nodes_include(const char *nodes, const struct fm_node *node)
{
    /* A name may itself have commas and brackets. */
    if (strcmp(nodes, node->name) == 0)
        return true;
    while (nodes)
        if (item_means(pattern_next(&nodes).text, node))
            return true;
    return false;
}

bool nodes_exist(const char *nodes, const struct fm_fabric *fabric, struct fm_error *error)
{
    size_t count = fm_fabric_node_count(fabric);
    for (size_t i = 0; i < count; i++)
        if (strcmp(nodes, fm_fabric_node(fabric, i)->name) == 0)
            return true;
    while (nodes) {
        struct fm_label item = pattern_next(&nodes);
        size_t i = 0;
        while (i < count && !item_means(item.text, fm_fabric_node(fabric, i)))
            i++;
        if (i == count)
            return fm_fail(error, FM_ERROR_INPUT,
                           "no node%s has the name, LID or GUID '%s'; 'fabricmap links' lists them",
                           fm_fabric_gap_count(fabric) ? " that could be read" : "", item.text);
    }
    return true;
}
