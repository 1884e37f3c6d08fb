#include "formats/plan/values.h"

#include "formats/cursor.h"

#include <fnmatch.h>
#include <private/remedy.h>
#include <string.h>
#include <unistr.h>

enum { GUID_DIGITS = 16, MOST_GBPS = 3200 };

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

static bool parse_bit_rate(char *at, uint32_t *mbps)
{
    uint64_t number;
    if (!take_number(&at, 10, MOST_GBPS * 1000, &number) || !number)
        return false;
    skip_zero_fraction(&at);
    bool mega = take_text(&at, "M") || (!take_text(&at, "G") && number > MOST_GBPS);
    if (!mega && number > MOST_GBPS)
        return false;
    *mbps = (uint32_t)(mega ? number : number * 1000);
    static const char *const units[] = {"", "b", "b/s", "bps", "bit/s", "b/sec"};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strcasecmp(at, units[i]) == 0)
            return true;
    return false;
}

/* A width or a speed, or both; '?' stands for a part that an exported fabric did not know. */
static bool parse_named_rate(const char *text, struct fm_rate *rate)
{
    text += strspn(text, "?");
    text += *text == 'x';
    struct fm_label known = fm_label_format("%.*s", (int)strcspn(text, "?"), text);
    return !*known.text || fm_rate_parse(known.text, rate);
}

bool plan_rate_parse(char *text, struct plan_rate *rate)
{
    *rate = (struct plan_rate){0};
    if (fm_rate_parse(text, &rate->rate) ||
        (strchr(text, '?') && parse_named_rate(text, &rate->rate)))
        return true;
    /* "HDR100" and "NDR 400G" */
    size_t letters = strcspn(text, " -0123456789");
    if (letters && !fm_rate_parse(fm_label_format("%.*s", (int)letters, text).text, &rate->rate))
        return false;
    return parse_bit_rate(text + letters + (letters && text[letters] == '-'), &rate->mbps);
}
