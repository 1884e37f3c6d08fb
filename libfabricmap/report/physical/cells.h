/* Cells and JSON values in which what is unknown stays empty or null. */
#ifndef REPORT_PHYSICAL_CELLS_H
#define REPORT_PHYSICAL_CELLS_H

#include <fabricmap/json.h>
#include <fabricmap/table.h>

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

static inline void label_append(struct fm_label *label, const char *separator, const char *text)
{
    if (*text)
        *label = fm_label_format("%s%s%s", label->text, *label->text ? separator : "", text);
}

static inline void add_cell(struct fm_table *table, const char *text)
{
    fm_table_add(table, "%s", text ? text : "");
}

/* Writes a table, and frees it. */
static inline bool finish_table(struct fm_table *table, bool csv, FILE *stream,
                                struct fm_error *error)
{
    bool ok = (csv ? fm_table_write_csv : fm_table_write_text)(table, stream, error);
    fm_table_free(table);
    return ok;
}

static inline void json_known_text(struct fm_json *json, const char *key, const char *text)
{
    fm_json_text(json, key, text && *text ? text : NULL);
}

static inline void json_measure(struct fm_json *json, const char *key, double value)
{
    fm_json_real(json, key, to_hundredths(value));
}

#endif
