#include "formats/cursor.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

char *skip_blanks(char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

bool take_text(char **at, const char *text)
{
    char *next = skip_blanks(*at);
    for (; *text; text++, next++)
        if (tolower((unsigned char)*next) != tolower((unsigned char)*text))
            return false;
    *at = next;
    return true;
}

bool take_number(char **at, int base, uint64_t max, uint64_t *value)
{
    char *start = skip_blanks(*at);
    if (!isxdigit((unsigned char)*start))
        return false;
    char *end;
    int earlier = errno; /* may be the only trace of a failed allocation */
    errno = 0;
    uint64_t number = strtoull(start, &end, base);
    bool overflows = errno;
    errno = earlier;
    if (overflows || end == start || number > max)
        return false;
    *value = number;
    *at = end;
    return true;
}

bool take_between(char **at, const char *before, int base, uint64_t max, uint64_t *value,
                  const char *after)
{
    char *next = *at;
    uint64_t number;
    if (!take_text(&next, before) || !take_number(&next, base, max, &number) ||
        !take_text(&next, after))
        return false;
    *value = number;
    *at = next;
    return true;
}

char *take_quoted(char **at)
{
    char *start = skip_blanks(*at);
    char *end = *start == '"' ? strchr(start + 1, '"') : NULL;
    if (!end)
        return NULL;
    *end = '\0';
    *at = end + 1;
    return start + 1;
}

char *take_word(char **at)
{
    char *start = skip_blanks(*at);
    char *end = start + strcspn(start, " \t");
    if (end == start)
        return NULL;
    *at = *end ? end + 1 : end;
    *end = '\0';
    return start;
}
