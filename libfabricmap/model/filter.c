#include "model/filter.h"

#include "base/input.h"

#include <fabricmap/diff.h>
#include <private/patterns.h>
#include <private/place_search.h>

#include <stdlib.h>
#include <string.h>

struct fm_filter *fm_filter_new(struct fm_error *error)
{
    struct fm_filter *filter = calloc(1, sizeof *filter);
    if (!filter)
        fm_fail_memory(error);
    return filter;
}

struct fm_filter *fm_diff_filter_new(struct fm_error *error)
{
    struct fm_filter *filter = fm_filter_new(error);
    if (filter)
        filter->of_diff = true;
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

/*
 * One file may silence findings for both commands. But to select only what is never found would
 * pass any fabric.
 */
static bool parse_code(struct fm_filter *filter, struct term *term, const char *pattern,
                       struct fm_error *error)
{
    bool selects = term->action == FM_FILTER_ONLY;
    bool known = false;
    bool given = false;
    const char *finder = "check";
    for (size_t i = 0; check_codes[i].name; i++) {
        if (!pattern_matches(pattern, check_codes[i].name))
            continue;
        unsigned rules = check_codes[i].family & ~(OF_DIFF | OF_LOCAL);
        term->codes[i] = known = true;
        if (!rules)
            finder = check_codes[i].family & OF_DIFF ? "diff" : "local";
        given |= (filter->of_diff ? check_codes[i].family & OF_DIFF : rules) != 0;
        if (selects && strcmp(pattern, "*") != 0)
            filter->rules |= rules;
    }
    if (!known)
        return fm_fail(error, FM_ERROR_INPUT,
                       "no finding has the code '%s'; give CODES or CODES:NODES, such as %s or "
                       "'*:leaf01'",
                       pattern, filter->of_diff ? "node-lost" : "link-errors");
    return given || !selects ||
           fm_fail(error, FM_ERROR_INPUT, "'%s' is found only by %s", pattern, finder);
}

/* The codes end at a colon, or at blanks that are not beside a comma. NULL if no nodes follow. */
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
    for (const char *list = codes; list;)
        if (!parse_code(filter, &parsed, pattern_next(&list).text, error))
            return false;
    return ARRAY_PUSH(filter->terms, parsed) || fm_fail_memory(error);
}

bool fm_filter_ignores(const struct fm_filter *filter, const char *code,
                       const struct fm_place *places)
{
    bool named = false;
    for (size_t i = 0; !named && i < filter->terms.count; i++) {
        const struct term *term = &filter->terms.items[i];
        if (term->action != FM_FILTER_IGNORE || !term->codes[code_index(code)])
            continue;
        if (!term->nodes)
            return true;
        /* For want of memory, a finding is kept. */
        nodes_name_any(term->nodes, places, &named, NULL);
    }
    return named;
}
