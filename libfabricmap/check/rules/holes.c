/* A run of ports with no link, where the names on both sides of it skip a number. */
#include "check/kin.h"
#include "check/rules/vacancies.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DIGITS = 6, SPINES_FOR_A_PATTERN = 3 };

/* Two names that differ in one number, such as "leaf04" and "leaf06". */
struct series {
    const char *name, *tail;
    int head, digits;
    long first, second;
};

static bool find_series(const struct fm_port *a, const struct fm_port *b, struct series *series)
{
    const char *first = a->peer->node->name;
    const char *second = b->peer->node->name;
    int head = 0;
    while (first[head] && first[head] == second[head])
        head++;
    while (head && isdigit((unsigned char)first[head - 1]))
        head--;
    size_t digits = strspn(first + head, "0123456789");
    size_t other_digits = strspn(second + head, "0123456789");
    if (!digits || !other_digits || digits > MOST_DIGITS || other_digits > MOST_DIGITS)
        return false;
    *series = (struct series){first,
                              first + head + digits,
                              head,
                              (int)(digits < other_digits ? digits : other_digits),
                              strtol(first + head, NULL, 10),
                              strtol(second + head, NULL, 10)};
    return strcmp(series->tail, second + head + other_digits) == 0;
}

static struct fm_label name_in(const struct series *series, long number)
{
    return fm_label_format("%.*s%0*ld%s", series->head, series->name, series->digits, number,
                           series->tail);
}

static bool lies_between(const struct side *side, const struct fm_port *port,
                         const struct fm_port *before, const struct fm_port *after,
                         struct fm_label *name)
{
    struct series series;
    if (!find_series(before, after, &series))
        return false;
    long skipped = labs(series.second - series.first) - 1;
    if (after->number - before->number - 1 != skipped * side->widest)
        return false;
    long steps = 1 + (port->number - before->number - 1) / side->widest;
    *name = name_in(&series, series.first + (series.second > series.first ? steps : -steps));
    return true;
}

/* The ports just before those to "spine2" and "spine3" are for "spine1". */
static bool lies_first(const struct check *check, const struct side *side,
                       const struct fm_port *port, const struct fm_port *after,
                       struct fm_label *name)
{
    const struct fm_port *next = after;
    while (next && next->peer->node == after->peer->node)
        next = next_link(check, next, 1);
    struct series series;
    if (!next || after->number - port->number > side->widest ||
        lead_of(check, next) != lead_of(check, port) || !find_series(after, next, &series) ||
        series.first != 2 || series.second != 3)
        return false;
    *name = name_in(&series, 1);
    return true;
}

bool is_in_hole(const struct check *check, const struct fm_port *port, struct fm_label *name)
{
    enum lead lead = lead_of(check, port);
    const struct side *side = side_of(check, port->node, lead);
    const struct fm_port *before = next_link(check, port, -1);
    const struct fm_port *after = next_link(check, port, 1);
    *name->text = '\0';
    if (lead_of(check, after) != lead)
        return false;
    if (lead_of(check, before) != lead)
        return lies_first(check, side, port, after, name);
    /* Spines with no names are bought all at once, though leaves may be left for later. */
    if (fm_node_has_factory_name(after->peer->node))
        return lead == LEADS_UP && side->peers >= SPINES_FOR_A_PATTERN &&
               before->peer->node != after->peer->node &&
               after->number - before->number - 1 == side->widest;
    return lies_between(side, port, before, after, name);
}
