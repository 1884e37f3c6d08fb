/* Options, to and from the words for them. */
#include "base/memory.h"

#include <fabricmap/bandwidth.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *fm_bw_operation_name(enum fm_bw_operation operation)
{
    static const char *const names[] = {NULL, "write", "read", "send"};
    return (size_t)operation < COUNT_OF(names) ? names[operation] : NULL;
}

static double gbps_per(const char *unit)
{
    if (!*unit)
        return 1;
    double scale = strchr("Gg", *unit) ? 1 : strchr("Mm", *unit) ? 1e-3 : 0;
    unit++;
    if (strcmp(unit, "B/s") == 0 || strcmp(unit, "B") == 0)
        return 8 * scale;
    static const char *const bits[] = {"", "b", "b/s", "bps", "bit", "bit/s"};
    for (size_t i = 0; i < COUNT_OF(bits); i++)
        if (strcmp(unit, bits[i]) == 0)
            return scale;
    return 0;
}

bool fm_bw_parse_minimum(const char *text, struct fm_bw_options *options)
{
    /* The caller's locale may have a decimal comma. */
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", NULL);
    if (!plain)
        return false;
    char *unit;
    double number = strtod_l(text, &unit, plain);
    freelocale(plain);
    if (unit != text + strspn(text, "0123456789.") || !(number > 0) || !isfinite(number))
        return false;
    unit += *unit == ' ';
    bool share = strcmp(unit, "%") == 0;
    if (share ? number > 100 : gbps_per(unit) == 0)
        return false;
    options->min_percent = share ? number : 0;
    options->min_gbps = share ? 0 : number * gbps_per(unit);
    return true;
}
