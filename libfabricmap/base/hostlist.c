#include "base/hostlist.h"

#include "base/memory.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MAX_DIGITS = 18 };

/* A name, split before the number that it ends in. */
struct numbered {
    const char *name;
    size_t prefix, digits; /* lengths; no digits if there is no number, or it is too long */
    uint64_t number;
};

static struct numbered split(const char *name)
{
    size_t length = strlen(name);
    size_t prefix = length;
    while (prefix && isdigit((unsigned char)name[prefix - 1]))
        prefix--;
    if (length - prefix > MAX_DIGITS)
        prefix = length;
    return (struct numbered){name, prefix, length - prefix, strtoull(name + prefix, NULL, 10)};
}

static int compare_prefixes(struct numbered a, struct numbered b)
{
    int order = strncmp(a.name, b.name, MIN(a.prefix, b.prefix));
    if (!order)
        order = COMPARE(a.prefix, b.prefix);
    return order ? order : COMPARE(a.digits != 0, b.digits != 0);
}

static int compare_names(const void *left, const void *right)
{
    struct numbered a = split(*(const char *const *)left);
    struct numbered b = split(*(const char *const *)right);
    int order = compare_prefixes(a, b);
    if (!order)
        order = COMPARE(a.digits, b.digits);
    return order ? order : COMPARE(a.number, b.number);
}

/* Slurm pads each number of a range to the width of its first. */
static bool extends(struct numbered first, struct numbered last, struct numbered next)
{
    return next.number == last.number + 1 &&
           (next.digits == first.digits || next.name[next.prefix] != '0');
}

static void write_ranges(const char **names, size_t count, FILE *stream)
{
    for (size_t start = 0, end = 0; start < count; start = end) {
        struct numbered first = split(names[start]);
        struct numbered last = first;
        for (end++; end < count && extends(first, last, split(names[end])); end++)
            last = split(names[end]);
        fprintf(stream, "%s%s", start ? "," : "", first.name + first.prefix);
        if (end - start > 1)
            fprintf(stream, "-%s", last.name + last.prefix);
    }
}

static size_t sort_and_drop_repeats(const char **names, size_t count)
{
    qsort(names, count, sizeof *names, compare_names);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!kept || strcmp(names[kept - 1], names[i]) != 0)
            names[kept++] = names[i];
    return kept;
}

void hostlist_write(const char **names, size_t count, FILE *stream)
{
    count = sort_and_drop_repeats(names, count);
    for (size_t start = 0, end = 0; start < count; start = end) {
        struct numbered first = split(names[start]);
        while (end < count && compare_prefixes(first, split(names[end])) == 0)
            end++;
        fputs(start ? "," : "", stream);
        if (end - start == 1) {
            fputs(first.name, stream);
            continue;
        }
        fprintf(stream, "%.*s[", (int)first.prefix, first.name);
        write_ranges(names + start, end - start, stream);
        fputc(']', stream);
    }
}
