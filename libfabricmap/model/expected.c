#include <private/expected_rate.h>

#include <fabricmap/text.h>

#include <string.h>

enum { MOST_LANES = 12 };

/* An empty list of names leaves nothing that can be read. */
const char *expected_value(const char *text)
{
    const char *equals = strrchr(text, '=');
    return equals && equals != text ? equals + 1 + strspn(equals + 1, " ") : text;
}

bool expected_rate_parse(const char *text, struct stated_rate *rate, struct fm_error *error)
{
    /* A bare 4 may be meant as a width, and as Gb/s would let every link pass. */
    const char *value = expected_value(text);
    bool is_width = fm_number_parse(value, 10, 1, MOST_LANES, &(uint64_t){0});
    return (!is_width && stated_rate_parse(value, rate)) ||
           fm_fail(error, FM_ERROR_INPUT,
                   "cannot expect '%s': give a rate like " STATED_RATE_EXAMPLES ", or NODES=RATE",
                   text);
}

bool expected_ports_parse(const char *text, unsigned *count, struct fm_error *error)
{
    uint64_t number;
    if (!fm_number_parse(expected_value(text), 10, 0, UINT16_MAX, &number))
        return fm_fail(error, FM_ERROR_INPUT, "cannot expect '%s' ports: give a number, or HOSTS=N",
                       text);
    *count = (unsigned)number;
    return true;
}
