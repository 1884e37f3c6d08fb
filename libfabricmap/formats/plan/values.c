#include "formats/plan/values.h"

#include <fnmatch.h>
#include <private/remedy.h>
#include <string.h>
#include <unistr.h>

enum { GUID_DIGITS = 16 };

bool cell_is_one_of(const char *text, const char *const *patterns)
{
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, text, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

bool plan_text_check(const char *text, struct fm_error *error)
{
    return !text || !u8_check((const uint8_t *)text, strlen(text)) ||
           fm_fail(error, FM_ERROR_INPUT, "the text '%.60s' " NOT_UTF8_CAUSE, text) ||
           error_set_remedy(error, REMEDY_ENCODING);
}

void skip_zero_fraction(char **at)
{
    if ((**at == '.' || **at == ',') && (*at)[1] == '0')
        *at += 1 + strspn(*at + 1, "0");
}

bool plan_guid_parse(const char *text, uint64_t *guid)
{
    if (strncasecmp(text, "0x", 2) == 0)
        return fm_number_parse(text, 16, 0, UINT64_MAX, guid);
    char digits[GUID_DIGITS + 1] = "";
    size_t count = 0;
    for (; *text && count < GUID_DIGITS; text++)
        if (*text != ':')
            digits[count++] = *text;
    return !*text && count == GUID_DIGITS && fm_number_parse(digits, 16, 0, UINT64_MAX, guid);
}

/* A width or a speed, or both; '?' stands for a part that an exported fabric did not know. */
static bool parse_named_rate(const char *text, struct fm_rate *rate)
{
    text += strspn(text, "?");
    text += *text == 'x';
    struct fm_label known = fm_label_format("%.*s", (int)strcspn(text, "?"), text);
    return !*known.text || fm_rate_parse(known.text, rate);
}

bool plan_rate_parse(const char *text, struct stated_rate *rate)
{
    *rate = (struct stated_rate){0};
    return strchr(text, '?') ? parse_named_rate(text, &rate->rate) : stated_rate_parse(text, rate);
}
