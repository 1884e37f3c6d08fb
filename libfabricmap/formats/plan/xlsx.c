/* Plans as Excel workbooks: finds the sheets, and reads those that list cables. */
#include "formats/plan/readers.h"

#include "formats/plan/xlsx_sheet.h"

#include <stdlib.h>
#include <string.h>

#define WORKBOOK "xl/workbook.xml"
#define RELATIONS "xl/_rels/workbook.xml.rels"

enum { MAX_SHEETS = 1024 };

struct sheet {
    struct fm_label name, relation, path;
    bool hidden;
};

struct workbook {
    struct zipped_xml archive;
    ARRAY(struct sheet) sheets;
    struct fm_label strings_path;
    struct xlsx_strings strings;
    bool awaits_calculation;
};

static struct fm_label attribute_label(const char **attributes, const char *name)
{
    return fm_label_format("%s", xml_attribute(attributes, name));
}

static bool note_sheet(void *user, const char *element, const char **attributes)
{
    struct workbook *book = user;
    if (strcmp(element, "calcPr") == 0)
        book->awaits_calculation = strspn(xml_attribute(attributes, "fullCalcOnLoad"), "1t") > 0;
    if (strcmp(element, "sheet") != 0)
        return true;
    if (book->sheets.count == MAX_SHEETS)
        return fm_fail_at(book->archive.error, book->archive.name, 0, "it has more than %d sheets",
                          MAX_SHEETS);
    struct sheet sheet = {
        .name = attribute_label(attributes, "name"),
        .relation = attribute_label(attributes, "id"),
        .hidden = strcasestr(xml_attribute(attributes, "state"), "hidden") != NULL,
    };
    return ARRAY_PUSH(book->sheets, sheet) || fm_fail_memory(book->archive.error);
}

static bool note_path(void *user, const char *element, const char **attributes)
{
    struct workbook *book = user;
    const char *target = xml_attribute(attributes, "Target");
    if (strcmp(element, "Relationship") != 0 || !*target)
        return true;
    struct fm_label path =
        *target == '/' ? fm_label_format("%s", target + 1) : fm_label_format("xl/%s", target);
    if (strstr(xml_attribute(attributes, "Type"), "/sharedStrings"))
        book->strings_path = path;
    const char *id = xml_attribute(attributes, "Id");
    for (size_t i = 0; i < book->sheets.count; i++)
        if (strcmp(book->sheets.items[i].relation.text, id) == 0)
            book->sheets.items[i].path = path;
    return true;
}

static bool open_workbook(struct workbook *book, const struct input *input, struct fm_error *error)
{
    struct zipped_xml *archive = &book->archive;
    if (!zipped_xml_open(archive, input, error))
        return false;
    if (!zipped_xml_has(archive, WORKBOOK))
        return fm_fail_at(error, input->name, 0,
                          "a zip archive, but no xlsx workbook; save the plan as xlsx or CSV");
    const char *strings = book->strings_path.text;
    return zipped_xml_parse(archive, WORKBOOK, &(struct xml_handlers){.start = note_sheet}, book) &&
           zipped_xml_parse(archive, RELATIONS, &(struct xml_handlers){.start = note_path}, book) &&
           (!zipped_xml_has(archive, strings) ||
            xlsx_strings_read(archive, strings, &book->strings));
}

static bool fail_no_such_sheet(const struct workbook *book, const char *wanted)
{
    struct fm_label names = {""};
    for (size_t i = 0; i < book->sheets.count; i++)
        names =
            fm_label_format("%s%s'%s'", names.text, i ? ", " : "", book->sheets.items[i].name.text);
    return fm_fail_at(book->archive.error, book->archive.name, 0,
                      "no sheet is called '%s'; there are %s", wanted, names.text);
}

static bool read_sheet(struct workbook *book, const struct sheet *sheet, bool chosen,
                       struct plan_table *table)
{
    table->source =
        plan_add_source(table->plan, book->archive.name, sheet->name.text, table->error);
    if (!table->source)
        return false;
    if (sheet->hidden && !chosen)
        return plan_add_remark(table->plan, false, table->error, "%s: the sheet is hidden",
                               table->source->name);
    if (!xlsx_sheet_read(&book->archive, sheet->path.text, &book->strings, book->awaits_calculation,
                         table))
        return false;
    if (!table->started)
        return plan_add_remark(table->plan, false, table->error,
                               "%s: the sheet has no headings of a plan%s", table->source->name,
                               table->has_formulas ? ", and formulas without their results" : "");
    return plan_table_finish(table);
}

static bool read_sheets(struct workbook *book, struct fm_plan *plan,
                        const struct plan_request *request)
{
    const char *wanted = request->sheet;
    struct fm_error *error = book->archive.error;
    bool found = !wanted;
    bool has_table = false;
    bool has_formulas = false;
    for (size_t i = 0; i < book->sheets.count; i++) {
        const struct sheet *sheet = &book->sheets.items[i];
        if (wanted && strcasecmp(sheet->name.text, wanted) != 0)
            continue;
        struct plan_table table = {.plan = plan, .request = request, .error = error};
        bool ok = read_sheet(book, sheet, wanted != NULL, &table);
        plan_table_free(&table);
        if (!ok)
            return false;
        found = true;
        has_table |= table.started;
        has_formulas |= table.has_formulas;
    }
    if (!found)
        return fail_no_such_sheet(book, wanted);
    if (!has_table && has_formulas)
        return fm_fail_at(error, book->archive.name, 0,
                          "no row has the headings of a plan, and " UNCALCULATED_CAUSE);
    return has_table || plan_table_fail_headings(book->archive.name, 0, &request->columns, error);
}

bool plan_xlsx_read(struct fm_plan *plan, const struct input *input,
                    const struct plan_request *request, struct fm_error *error)
{
    struct workbook book = {0};
    bool ok = open_workbook(&book, input, error) && read_sheets(&book, plan, request);
    free(book.sheets.items);
    xlsx_strings_free(&book.strings);
    zipped_xml_close(&book.archive);
    return ok;
}
