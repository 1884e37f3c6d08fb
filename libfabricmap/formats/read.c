/* Tells the formats of saved fabrics apart, by their content. */
#include <fabricmap/topology.h>

#include "formats/cache/cache.h"
#include "formats/foreign.h"
#include "formats/read.h"
#include "formats/snapshot/snapshot.h"
#include "formats/text_reader.h"
#include "formats/topology/terminal_log.h"
#include "formats/topology/text.h"

#include <sys/param.h>

enum { SNIFFED_BYTES = 1024, FOREIGN_LINES = 200 };

#define WHAT_TO_GIVE                                                                               \
    "give a snapshot, the output of ibnetdiscover or iblinkinfo, a .lst or db_csv file, or an "    \
    "ibsim topology"

/* Where a terminal log holds several of these, the first here is read. */
static const struct text_format {
    bool (*recognises)(char *line);
    bool (*read)(struct text_reader *reader);
} formats[] = {
    {topology_text_recognises, topology_text_read},
    {db_csv_recognises, db_csv_read},
    {lst_recognises, lst_read},
    {linkinfo_recognises, linkinfo_read},
};

/* The index of the line's format, or limit. Each looks at a copy, which it may cut up. */
static size_t format_of_line(const char *line, size_t length, size_t limit)
{
    char copy[SNIFFED_BYTES];
    for (size_t i = 0; i < limit; i++) {
        *(char *)mempcpy(copy, line, MIN(length, sizeof copy - 1)) = '\0';
        if (formats[i].recognises(terminal_log_skip_prompt(copy)))
            return i;
    }
    return limit;
}

/* NULL if no line shows a format. *foreign then names the file's kind, if that is known. */
static const struct text_format *format_of(const struct input *input, const char **foreign)
{
    size_t best = COUNT_OF(formats);
    size_t looked_at = 0;
    for (const char *line = input->bytes; best && *line; line += strspn(line, "\r\n")) {
        size_t length = strcspn(line, "\r\n");
        best = format_of_line(line, length, best);
        if (best == COUNT_OF(formats) && !*foreign && looked_at++ < FOREIGN_LINES)
            *foreign = foreign_text_name(fm_label_format("%.*s", (int)length, line).text);
        line += length;
    }
    return best < COUNT_OF(formats) ? &formats[best] : NULL;
}

static bool read_lines(struct text_reader *reader)
{
    const struct input *input = reader->input;
    const char *foreign = NULL;
    const struct text_format *format = format_of(input, &foreign);
    if (!format && foreign)
        return fm_fail_at(reader->error, input->name, 0, "this is %s; " WHAT_TO_GIVE, foreign);
    /* The topology reader says what is wrong with a file whose only node is damaged. */
    if (!(format ? format->read : topology_text_read)(reader))
        return false;
    fabric_tidy_gaps(reader->fabric);
    return fm_fabric_node_count(reader->fabric) ||
           fm_fail_at(reader->error, input->name, 0, "%s; " WHAT_TO_GIVE,
                      input->length ? "no nodes in this file" : "the file is empty");
}

static struct fm_fabric *read_text(struct input *input, struct fm_error *error)
{
    if (!input_check_lines(input, error))
        return NULL;
    terminal_log_clean(input);
    struct text_reader reader = {
        .input = input,
        .fabric = fabric_new(error),
        .error = error,
        .lacks_last_newline = input->length && !strchr("\r\n", input->bytes[input->length - 1]),
    };
    if (reader.fabric && read_lines(&reader))
        return reader.fabric;
    fm_fabric_free(reader.fabric);
    return NULL;
}

struct fm_fabric *fabric_from_input(const char *path, struct input *input, struct fm_error *error)
{
    if (cache_recognises(input))
        return cache_read(path, input, error);
    if (!foreign_refuse_binary(input, error) || !input_decode(input, error))
        return NULL;
    return snapshot_recognises(input) ? snapshot_read(input, error) : read_text(input, error);
}

struct fm_fabric *fm_fabric_read(const char *path, struct fm_error *error)
{
    struct input input;
    /* Only a snapshot can be many times larger than its fabric, and is read in pieces. */
    bool ok = input_open(&input, path, error) &&
              (snapshot_recognises(&input) || input_fill(&input, SIZE_MAX, error));
    struct fm_fabric *fabric = ok ? fabric_from_input(path, &input, error) : NULL;
    input_free(&input);
    return fabric;
}
