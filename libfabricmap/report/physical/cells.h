/* Measures as text and as JSON. What is unknown stays empty or null. */
#ifndef REPORT_PHYSICAL_CELLS_H
#define REPORT_PHYSICAL_CELLS_H

#include <private/cells.h>
#include <private/labels.h>

#include <inttypes.h>
#include <math.h>

/* Devices measure in binary fractions and in microwatts, and two decimals hold all that is real. */
static inline double to_hundredths(double value)
{
    return round(100 * value) / 100 + 0.0;
}

static inline struct fm_label measure_label(double value, const char *unit)
{
    return isnan(value) ? (struct fm_label){""}
                        : fm_label_format("%g%s", to_hundredths(value), unit);
}

static inline struct fm_label amount_or_none(int64_t amount, const char *unit)
{
    return amount < 0 ? (struct fm_label){""} : fm_label_format("%" PRId64 "%s", amount, unit);
}

static inline void json_measure(struct fm_json *json, const char *key, double value)
{
    fm_json_real(json, key, to_hundredths(value));
}

#endif
