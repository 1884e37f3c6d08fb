/* The cells of an xlsx workbook, as text. */
#ifndef FORMATS_PLAN_XLSX_SHEET_H
#define FORMATS_PLAN_XLSX_SHEET_H

#include "formats/plan/table.h"
#include "formats/plan/zipped_xml.h"

/* The texts that cells refer to by number. All zeros is an empty list. */
struct xlsx_strings {
    struct arena arena;
    ARRAY(const char *) texts; /* NULL for a blank one */
};

bool xlsx_strings_read(struct zipped_xml *archive, const char *path, struct xlsx_strings *strings);
void xlsx_strings_free(struct xlsx_strings *strings);

/*
 * Gives the table each row that has a cell. Cells merged down a column repeat in each row. In a
 * workbook that awaits calculation, a formula's 0 is no result.
 */
bool xlsx_sheet_read(struct zipped_xml *archive, const char *path,
                     const struct xlsx_strings *strings, bool awaits_calculation,
                     struct plan_table *table);

#endif
