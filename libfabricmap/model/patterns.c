#include <private/patterns.h>

#include "base/input.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define DIGITS "0123456789"

enum { MAX_NUMBER_DIGITS = 9 };

size_t pattern_item_length(const char *list)
{
    const char *end = list;
    for (bool in_set = false; *end && (in_set || *end != ','); end++)
        in_set = *end == '[' || (in_set && *end != ']');
    return (size_t)(end - list);
}

struct fm_label pattern_next(const char **list)
{
    const char *start = *list;
    const char *end = start + pattern_item_length(start);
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

struct range {
    unsigned long first, last;
    size_t width; /* as in Slurm, the first number gives the width to which all are padded */
};

/* Takes the next range off a set, which starts at its bracket. */
static bool next_range(const char **set, struct range *range)
{
    if (**set != '[' && **set != ',')
        return false;
    char *end;
    range->width = strspn(*set + 1, DIGITS);
    range->first = strtoul(*set + 1, &end, 10);
    range->last = *end == '-' ? strtoul(end + 1, &end, 10) : range->first;
    if (!range->width || range->width > MAX_NUMBER_DIGITS)
        *range = (struct range){.first = 1};
    *set = end;
    return true;
}

static bool set_has(const char *set, const char *digits, size_t length)
{
    unsigned long number = strtoul(fm_label_format("%.*s", (int)length, digits).text, NULL, 10);
    for (struct range range; next_range(&set, &range);) {
        bool padded_alike = length == range.width || (length > range.width && *digits != '0');
        if (padded_alike && number >= range.first && number <= range.last)
            return true;
    }
    return false;
}

static const char *first_set(const char *pattern)
{
    while (*pattern && !set_length(pattern))
        pattern++;
    return *pattern ? pattern : NULL;
}

double pattern_name_count(const char *pattern)
{
    double count = 1;
    while ((pattern = first_set(pattern))) {
        double numbers = 0;
        for (struct range range; next_range(&pattern, &range);)
            numbers += range.first <= range.last ? (double)(range.last - range.first) + 1 : 0;
        count *= numbers;
    }
    return count;
}

/* The last set counts fastest. */
static struct fm_label name_at(const char *pattern, size_t index)
{
    struct fm_label name = {""};
    for (const char *set; (set = first_set(pattern));) {
        name = fm_label_format("%s%.*s", name.text, (int)(set - pattern), pattern);
        pattern = set + set_length(set);
        size_t later = MAX((size_t)pattern_name_count(pattern), 1);
        size_t place = index / later;
        index %= later;
        struct range range = {0};
        while (next_range(&set, &range) &&
               (range.first > range.last || place > range.last - range.first))
            place -= range.first > range.last ? 0 : range.last - range.first + 1;
        name = fm_label_format("%s%0*lu", name.text, (int)range.width, range.first + place);
    }
    return fm_label_format("%s%s", name.text, pattern);
}

bool pattern_expand(const char *pattern, bool (*visit)(const char *name, void *user), void *user)
{
    size_t count = (size_t)pattern_name_count(pattern);
    for (size_t i = 0; i < count; i++)
        if (!visit(name_at(pattern, i).text, user))
            return false;
    return true;
}

struct fm_label pattern_longest_literal(const char *pattern)
{
    const char *longest = pattern;
    size_t most = 0;
    while (*pattern) {
        size_t length = strcspn(pattern, "*?[");
        if (length > most) {
            longest = pattern;
            most = length;
        }
        pattern += length;
        pattern += set_length(pattern) ? set_length(pattern) : *pattern != '\0';
    }
    return fm_label_format("%.*s", (int)most, longest);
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
