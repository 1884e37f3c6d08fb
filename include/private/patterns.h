/* The text of lists such as "leaf01,stor*,gpu[01-16,20]", which name nodes, codes or devices. */
#ifndef PRIVATE_PATTERNS_H
#define PRIVATE_PATTERNS_H

#include <fabricmap/text.h>

/* The bytes up to the comma or the end that follows a list's first item. A set can be long. */
size_t pattern_item_length(const char *list);

/* Takes the next of some short items off a list, which becomes NULL after the last. */
struct fm_label pattern_next(const char **list);

/* In any letter case. * and ? are wildcards, and [01-16,20] is a set of numbers. */
bool pattern_matches(const char *pattern, const char *text);

/* How many names the sets of a pattern stand for: 1 if it has none, 4 for "r[1-2]n[1-2]". */
double pattern_name_count(const char *pattern);

/* Visits each of those names, with any wildcards left in it, until visit returns false. */
bool pattern_expand(const char *pattern, bool (*visit)(const char *name, void *user), void *user);

/* The longest run of plain characters, which every text that matches must hold. */
struct fm_label pattern_longest_literal(const char *pattern);

#endif
