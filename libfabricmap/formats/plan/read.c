/* Tells the kinds of plan apart by their content, and takes a saved fabric as a plan. */
#include "formats/read.h"
#include "formats/cache/cache.h"
#include "formats/plan/port_text.h"
#include "formats/plan/readers.h"
#include "formats/plan/values.h"
#include "formats/snapshot/snapshot.h"

#include <errno.h>
#include <private/remedy.h>
#include <string.h>

#define ZIP_MARK "PK\x03\x04"
#define OLE_MARK "\xd0\xcf\x11\xe0"

static struct plan_end end_at(const struct fm_plan *plan, const struct fm_port *port)
{
    const struct fm_node *node = port->node;
    return (struct plan_end){
        .node = node->name,
        .file_id = node->file_id,
        .guid = node->guid ? node->guid : port->guid,
        .identity = plan->identities + node->index + 1,
        .type = (uint8_t)node->type,
        .chip = 1,
        .port = {1, {port->number}},
    };
}

static bool add_fabric(struct fm_plan *plan, const struct fm_fabric *fabric, const char *file,
                       struct fm_error *error)
{
    struct plan_source *source = plan_add_source(plan, file, NULL, error);
    if (!source)
        return false;
    source->logical = true;
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_link(fabric, port));) {
        struct plan_cable cable = {{end_at(plan, port), end_at(plan, port->peer)},
                                   {fm_link_rate(port), 0},
                                   .source = source};
        if (fm_link_is_cable(port) && !plan_add_cable(plan, cable, error))
            return false;
    }
    plan->identities += (uint32_t)fm_fabric_node_count(fabric);
    const struct fm_gap *gap;
    for (size_t i = 0; (gap = fm_fabric_gap(fabric, i)); i++)
        if (gap_may_hide_cable(gap) && !plan_add_remark(plan, true, error, "when %s was saved, %s",
                                                        file, fm_gap_label(gap).text))
            return false;
    return true;
}

static bool read_fabric(struct fm_plan *plan, const char *path, struct input *input,
                        const struct column_choice *choice, struct fm_error *error)
{
    unsigned wide_row = plan_csv_first_wide_row(input);
    bool is_known = snapshot_recognises(input) || cache_recognises(input);
    bool is_text = strlen(input->bytes) == input->length;
    /* Headings in another encoding cannot equal those that the user typed. */
    bool hides_headings = choice->given && is_text && !plan_text_check(input->bytes, NULL);
    struct fm_error cause;
    struct fm_fabric *fabric = fabric_from_input(path, input, &cause);
    if (fabric) {
        bool ok = add_fabric(plan, fabric, input->name, error);
        fm_fabric_free(fabric);
        return ok;
    }
    /* A fault at a line shows that the file was meant as a fabric. */
    if (cause.line || cause.kind != FM_ERROR_INPUT || is_known) {
        if (error)
            *error = cause;
        return false;
    }
    if (wide_row && hides_headings)
        return fm_fail_at(error, input->name, wide_row,
                          "no row has the chosen columns, and the file " NOT_UTF8_CAUSE) ||
               error_set_remedy(error, REMEDY_ENCODING);
    if (wide_row)
        return plan_table_fail_headings(input->name, wide_row, choice, error);
    return fm_fail_at(error, input->name, 0,
                      "%s; give a table as CSV, TSV or xlsx, a .topo file or a saved fabric",
                      !input->length ? "the file is empty"
                      : is_text      ? "not a plan"
                                     : "not UTF-8 text, and it has no byte-order mark");
}

static bool read_any(struct fm_plan *plan, const char *path, struct input *input,
                     const struct plan_request *request, struct fm_error *error)
{
    if (strncmp(input->bytes, ZIP_MARK, strlen(ZIP_MARK)) == 0)
        return plan_xlsx_read(plan, input, request, error);
    if (strncmp(input->bytes, OLE_MARK, strlen(OLE_MARK)) == 0)
        return fm_fail_at(error, input->name, 0,
                          "an old .xls workbook, or one with a password; save it as xlsx or CSV");
    if (!(request->encoding ? input_decode_from(input, request->encoding, error)
                            : input_decode(input, error)))
        return false;
    char delimiter = plan_csv_delimiter(input, request);
    if (delimiter)
        return plan_csv_read(plan, input, delimiter, request, error);
    if (plan_topo_recognise(input))
        return input_check_lines(input, error) &&
               plan_topo_read(plan, input, request->labels, error);
    return read_fabric(plan, path, input, &request->columns, error);
}

bool fm_plan_read(struct fm_plan *plan, const char *path, const struct fm_plan_options *options,
                  struct fm_error *error)
{
    struct fm_plan_options given;
    sized_copy(&given, sizeof given, options);
    struct plan_request request = {
        .sheet = given.sheet, .labels = given.labels, .encoding = given.encoding};
    if (!column_choice_parse(given.columns, &request.columns, error) ||
        !plan_labels_check(given.labels, error))
        return false;
    size_t before = plan->cables.count;
    struct input input;
    errno = 0;
    bool ok =
        input_read(&input, path, error) && read_any(plan, path, &input, &request, error) &&
        (plan->cables.count > before || fm_fail_at(error, input.name, 0, "it lists no cables"));
    /* To the parsers, a lack of memory can look like a fault in the file. */
    if (!ok && errno == ENOMEM)
        fm_fail_memory(error);
    input_free(&input);
    return ok;
}
