#include <fabricmap/text.h>

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>

struct fm_label fm_label_format(const char *format, ...)
{
    struct fm_label label;
    va_list args;
    va_start(args, format);
    /* The cut may fall inside a character. */
    if (vsnprintf(label.text, sizeof label.text, format, args) >= (int)sizeof label.text)
        fm_text_clean(label.text);
    va_end(args);
    return label;
}

struct fm_label fm_guid_label(uint64_t guid)
{
    /* Large reports have millions, on which printf would spend a tenth of their time. */
    struct fm_label label;
    char *at = stpcpy(label.text, "0x");
    for (int shift = 60; shift >= 0; shift -= 4)
        *at++ = "0123456789abcdef"[guid >> shift & 0xf];
    *at = '\0';
    return label;
}

bool fm_number_parse(const char *text, int base, uint64_t min, uint64_t max, uint64_t *value)
{
    /* strtoull would skip blanks, and wrap a negative number round. */
    if (!isxdigit((unsigned char)text[0]))
        return false;
    if (base == 10 && strncasecmp(text, "0x", 2) == 0)
        base = 16;
    char *end;
    errno = 0;
    uint64_t parsed = strtoull(text, &end, base);
    if (errno || *end || parsed < min || parsed > max)
        return false;
    *value = parsed;
    return true;
}

char *fm_text_clean(char *text)
{
    for (uint8_t *at = (uint8_t *)text; *at;) {
        if (*at >= ' ' && *at <= '~') {
            at++;
            continue;
        }
        ucs4_t character;
        int length = u8_strmbtouc(&character, at);
        if (length < 0 || uc_is_cntrl(character) || uc_is_property_bidi_control(character) ||
            uc_is_property_not_a_character(character))
            *at++ = '?';
        else
            at += length;
    }
    return text;
}

static int compare_digit_runs(const char **a, const char **b)
{
    *a += strspn(*a, "0");
    *b += strspn(*b, "0");
    size_t length_a = strspn(*a, "0123456789");
    size_t length_b = strspn(*b, "0123456789");
    int order = length_a != length_b ? (length_a < length_b ? -1 : 1) : memcmp(*a, *b, length_a);
    *a += length_a;
    *b += length_b;
    return order;
}

int fm_name_compare(const char *a, const char *b)
{
    const char *at_a = a;
    const char *at_b = b;
    while (*at_a || *at_b) {
        int order = isdigit((unsigned char)*at_a) && isdigit((unsigned char)*at_b)
                        ? compare_digit_runs(&at_a, &at_b)
                        : tolower((unsigned char)*at_a++) - tolower((unsigned char)*at_b++);
        if (order)
            return order;
    }
    return strcmp(a, b);
}
