#include "formats/plan/values.h"

#include "formats/cursor.h"

#include <fnmatch.h>
#include <string.h>

enum { GUID_DIGITS = 16, MOST_GBPS = 3200, MOST_HALVES = 2 };

static bool take_small(char **at, uint8_t *number)
{
    uint64_t value;
    char *after = *at;
    if (!take_number(&after, 10, FM_MAX_PORT, &value) || !value)
        return false;
    *number = (uint8_t)value;
    *at = after;
    return true;
}

static bool take_prefixed(char **at, const char *prefix, uint8_t *number)
{
    char *after = *at;
    if (!take_text(&after, prefix) || !take_small(&after, number))
        return false;
    *at = after;
    return true;
}

static void skip_separator(char **at)
{
    *at += strspn(*at, " _/:-");
}

/* Programs that hold numbers as reals write 21 as "21.0". */
static void skip_zero_fraction(char **at)
{
    if ((**at == '.' || **at == ',') && (*at)[1] == '0')
        *at += 1 + strspn(*at + 1, "0");
}

/* "21", "P21", "Port 3/2", "1/3/2", and the "sw3p2" of NVOS. */
static bool parse_label(char *at, struct panel_label *label)
{
    *label = (struct panel_label){.depth = 1};
    if (take_prefixed(&at, "sw", &label->parts[0]))
        return take_prefixed(&at, "p", &label->parts[label->depth++]) && !*at;
    if (take_text(&at, "port"))
        at += strspn(at, " _#-");
    else
        take_text(&at, "p");
    if (!take_small(&at, &label->parts[0]))
        return false;
    skip_zero_fraction(&at);
    while (label->depth < PANEL_MAX_DEPTH && take_prefixed(&at, "/", &label->parts[label->depth]))
        label->depth++;
    /* This keeps out the date 3/2/26. */
    return !*at && (label->depth <= 2 || label->parts[label->depth - 1] <= MOST_HALVES);
}

/* After "Blade 16": "_Port 2/20", where 2 is the chip. After "L16": "/U2/P20". */
static bool parse_director_port(char *at, struct plan_end *end)
{
    skip_separator(&at);
    if (take_prefixed(&at, "U", &end->chip)) {
        skip_separator(&at);
        return parse_label(at, &end->port);
    }
    if (!parse_label(at, &end->port) || end->port.depth < 2)
        return false;
    end->chip = end->port.parts[0];
    memmove(end->port.parts, end->port.parts + 1, --end->port.depth);
    return true;
}

/* "mlx5_0", "mlx5_0/P1", "mlx5_0:1" or "HCA-1 port 2". */
static bool parse_device(char *at, struct plan_end *end)
{
    size_t length = adapter_device_length(at);
    char *rest = at + length;
    skip_separator(&rest);
    if (!length || (*rest && (rest == at + length || !parse_label(rest, &end->port))))
        return false;
    at[length] = '\0';
    end->device = at;
    end->type = FM_NODE_ADAPTER;
    return end->port.depth <= 1;
}

bool plan_port_parse(char *text, struct plan_end *end)
{
    char *at = text;
    /* UFM puts an adapter's whole description here, whatever its device is called. */
    size_t length = strlen(end->node);
    if (strncasecmp(text, end->node, length) == 0 && text[length] == ' ') {
        if (parse_label(text + length, &end->port))
            return true;
        end->port.depth = 0;
        end->device = text + length + 1;
        end->type = FM_NODE_ADAPTER;
        return true;
    }
    if (take_prefixed(&at, "Blade", &end->blade) || take_prefixed(&at, "L", &end->blade)) {
        end->type = FM_NODE_SWITCH;
        return parse_director_port(at, end);
    }
    if (take_prefixed(&at, "U", &end->chip)) {
        skip_separator(&at);
        return parse_label(at, &end->port);
    }
    /* A switch's own command line says IB1/21. */
    if (fnmatch("[Ii][Bb]1/[0-9]*", text, 0) == 0)
        return parse_label(text + strlen("IB1/"), &end->port);
    if (adapter_device_length(text))
        return parse_device(text, end);
    return parse_label(text, &end->port);
}

bool plan_port_resembles_date(const char *text)
{
    static const char *const patterns[] = {
        "[0-9]*[-. ][A-Za-z][a-z][a-z]*", "[A-Za-z][a-z][a-z][-. ][0-9]*",
        "[0-9]*[-/.][0-9]*[-/.][0-9]*", "[3-6][0-9][0-9][0-9][0-9]", /* days since 1900 */
    };
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (fnmatch(patterns[i], text, 0) == 0)
            return true;
    return false;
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
