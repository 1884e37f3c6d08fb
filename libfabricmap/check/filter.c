/* Selecting and silencing findings by code and node. */
#include "base/input.h"
#include "base/memory.h"
#include "check/places.h"
#include "model/codes.h"
#include "model/patterns.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct term {
    enum fm_filter_action action;
    uint64_t codes;    /* a bit for each of check_codes */
    const char *nodes; /* NULL for all */
};

struct fm_filter {
    struct arena arena;
    ARRAY(struct term) terms;
    bool selects;
    unsigned rules;
};

struct fm_filter *fm_filter_new(struct fm_error *error)
{
    struct fm_filter *filter = calloc(1, sizeof *filter);
    if (!filter)
        fm_fail_memory(error);
    return filter;
}

void fm_filter_free(struct fm_filter *filter)
{
    if (!filter)
        return;
    free(filter->terms.items);
    arena_free(&filter->arena);
    free(filter);
}

unsigned fm_filter_rules(const struct fm_filter *filter)
{
    return filter->rules;
}

static bool parse_codes(struct fm_filter *filter, struct term *term, const char *list,
                        struct fm_error *error)
{
    while (list) {
        struct fm_label item = pattern_next(&list);
        uint64_t matched = 0;
        for (size_t i = 0; check_codes[i].name; i++) {
            if (!pattern_matches(item.text, check_codes[i].name))
                continue;
            matched |= UINT64_C(1) << i;
            if (term->action == FM_FILTER_ONLY && strcmp(item.text, "*") != 0)
                filter->rules |= check_codes[i].family;
        }
        if (!matched)
            return fm_fail(error, FM_ERROR_INPUT,
                           "no finding has the code '%s'; give CODES or CODES:NODES, such as "
                           "link-errors or '*:leaf01'",
                           item.text);
        term->codes |= matched;
    }
    return true;
}

/* The codes end at a colon, or at blanks that are not beside a comma. Returns the nodes, or NULL.
 */
static char *cut_off_nodes(char *text)
{
    char *end = text + strcspn(text, ":, \t");
    char *next = end + strspn(end, " \t");
    while (*next == ',') {
        end = next + 1 + strspn(next + 1, " \t");
        end += strcspn(end, ":, \t");
        next = end + strspn(end, " \t");
    }
    char *nodes = *next ? text_trim(next + (*next == ':')) : NULL;
    *end = '\0';
    return nodes;
}

bool fm_filter_add(struct fm_filter *filter, enum fm_filter_action action, const char *term,
                   struct fm_error *error)
{
    char *codes = arena_copy_text(&filter->arena, term, strlen(term));
    if (!codes)
        return fm_fail_memory(error);
    codes = text_trim(codes);
    struct term parsed = {.action = action, .nodes = cut_off_nodes(codes)};
    if (parsed.nodes && !*parsed.nodes)
        return fm_fail(error, FM_ERROR_INPUT, "no node follows the colon in '%s'", term);
    if (!parse_codes(filter, &parsed, codes, error))
        return false;
    filter->selects |= action == FM_FILTER_ONLY;
    return ARRAY_PUSH(filter->terms, parsed) || fm_fail_memory(error);
}

/* Names may have a '#' inside a word. */
static char *without_comment(char *line)
{
    for (char *at = line; (at = strchr(at, '#')); at++)
        if (at == line || isblank((unsigned char)at[-1]))
            *at = '\0';
    return text_trim(line);
}

bool fm_filter_load(struct fm_filter *filter, enum fm_filter_action action, const char *path,
                    struct fm_error *error)
{
    struct input input;
    bool ok = input_read_text(&input, path, error);
    for (char *line; ok && (line = input_next_line(&input));) {
        struct fm_error cause;
        line = without_comment(line);
        if (*line && !fm_filter_add(filter, action, line, &cause))
            ok = cause.kind == FM_ERROR_INPUT
                     ? fm_fail_at(error, input.name, input.line, "%s", cause.message)
                     : fm_fail_memory(error);
    }
    input_free(&input);
    return ok;
}

struct sieve {
    const struct fm_filter *filter;
    const struct fm_fabric *fabric;
};

static bool term_has(const struct term *term, enum fm_filter_action action, size_t code)
{
    return term->action == action && term->codes >> code & 1;
}

/* With no node, whether a term names the code for all nodes. */
static bool is_named(const struct fm_filter *filter, enum fm_filter_action action, size_t code,
                     const struct fm_node *node)
{
    for (size_t i = 0; i < filter->terms.count; i++) {
        const struct term *term = &filter->terms.items[i];
        if (term_has(term, action, code) &&
            (!term->nodes || (node && nodes_include(term->nodes, node))))
            return true;
    }
    return false;
}

static bool place_is_named(const struct sieve *sieve, enum fm_filter_action action, size_t code,
                           const struct fm_place *place)
{
    const struct fm_node *node = place_node(place, sieve->fabric);
    struct fm_node absent = absent_node(place);
    return is_named(sieve->filter, action, code, node ? node : &absent);
}

/* Whether the next place is the far end of this one's cable, or was before it left the fabric. */
static bool starts_cable(const struct fm_place *place, const struct fm_fabric *fabric)
{
    const struct fm_port *port = place_port(place, fabric);
    return port && place->next &&
           (!place_node(place->next, fabric) ||
            (port->peer && port->peer == place_port(place->next, fabric)));
}

static bool is_selected(const struct sieve *sieve, const struct fm_finding *finding, size_t code)
{
    const struct fm_filter *filter = sieve->filter;
    /* What is wrong with the SM, or with no place in particular, concerns every node. */
    bool concerns_all = !finding->places || check_codes[code].family == FM_RULES_SM;
    for (size_t i = 0; concerns_all && i < filter->terms.count; i++)
        if (term_has(&filter->terms.items[i], FM_FILTER_ONLY, code))
            return true;
    for (const struct fm_place *place = finding->places; place; place = place->next)
        if (place_is_named(sieve, FM_FILTER_ONLY, code, place))
            return true;
    return !filter->selects;
}

static bool is_ignored(const struct sieve *sieve, const struct fm_finding *finding, size_t code)
{
    if (!finding->places)
        return is_named(sieve->filter, FM_FILTER_IGNORE, code, NULL);
    for (const struct fm_place *place = finding->places; place; place = place->next) {
        bool named = place_is_named(sieve, FM_FILTER_IGNORE, code, place);
        if (starts_cable(place, sieve->fabric)) {
            place = place->next;
            named |= place_is_named(sieve, FM_FILTER_IGNORE, code, place);
        }
        if (!named)
            return false;
    }
    return true;
}

static bool keep(const struct fm_finding *finding, void *user)
{
    size_t code = code_index(finding->code);
    return !check_codes[code].name ||
           (is_selected(user, finding, code) && !is_ignored(user, finding, code));
}

bool fm_filter_apply(const struct fm_filter *filter, struct fm_findings *findings,
                     const struct fm_fabric *fabric, struct fm_error *error)
{
    for (size_t i = 0; i < filter->terms.count; i++) {
        const struct term *term = &filter->terms.items[i];
        if (term->action == FM_FILTER_ONLY && term->nodes &&
            !nodes_exist(term->nodes, fabric, error))
            return false;
    }
    fm_findings_filter(findings, keep, &(struct sieve){filter, fabric});
    return true;
}
