#include <private/expected_rate.h>

#include <fabricmap/text.h>

#include <string.h>

/* An empty list of names leaves nothing that can be read. */
static const char *value_of(const char *text)
{
    const char *equals = strrchr(text, '=');
    return equals && equals != text ? equals + 1 + strspn(equals + 1, " ") : text;
}

bool expected_rate_parse(const char *text, struct fm_rate *rate, struct fm_error *error)
{
    return fm_rate_parse(value_of(text), rate) ||
           fm_fail(error, FM_ERROR_INPUT,
                   "cannot expect '%s': give a rate like 4xHDR, 4x or HDR, or NODES=RATE", text);
}

bool expected_ports_parse(const char *text, unsigned *count, struct fm_error *error)
{
    uint64_t number;
    if (!fm_number_parse(value_of(text), 10, 0, UINT16_MAX, &number))
        return fm_fail(error, FM_ERROR_INPUT, "cannot expect '%s' ports: give a number, or HOSTS=N",
                       text);
    *count = (unsigned)number;
    return true;
}
