#include "formats/ibdiagnet/section.h"

#include "formats/cursor.h"

#include <csv.h>
#include <inttypes.h>

#define DELIMITERS ",;\t"

struct section {
    struct text_reader *reader;
    const struct section_kind *kind;
    struct csv_parser parser;
    size_t places[SECTION_MAX_COLUMNS]; /* of each column in a row, from 1; 0 if it is absent */
    size_t width;                       /* the place of the last heading */

    size_t place, last_filled; /* in the row that is being split */
    struct fm_label cells[SECTION_MAX_COLUMNS];
};

bool section_mark_is(char *line, const char *word, const char *name)
{
    take_text(&line, "\"");
    return take_text(&line, word) && take_text(&line, name) &&
           !line[strspn(line, DELIMITERS "\" ")];
}

static void take_heading(void *text, size_t length, void *user)
{
    struct section *section = user;
    section->place++;
    if (length)
        section->width = section->place;
    for (size_t i = 0; length && section->kind->columns[i].heading; i++)
        if (strcasecmp(text, section->kind->columns[i].heading) == 0)
            section->places[i] = section->place;
}

static void take_cell(void *text, size_t length, void *user)
{
    struct section *section = user;
    section->place++;
    if (length)
        section->last_filled = section->place;
    for (size_t i = 0; length && i < SECTION_MAX_COLUMNS; i++)
        if (section->places[i] == section->place)
            *stpncpy(section->cells[i].text, text, sizeof section->cells[i].text - 1) = '\0';
}

/* By default libcsv would take a tab that ends a cell for a blank. */
static int is_space(unsigned char character)
{
    return character == ' ';
}

static bool split(struct section *section, const char *line, void (*take)(void *, size_t, void *))
{
    section->place = section->last_filled = 0;
    for (size_t i = 0; i < SECTION_MAX_COLUMNS; i++)
        section->cells[i].text[0] = '\0';
    size_t length = strlen(line);
    return (csv_parse(&section->parser, line, length, take, NULL, section) == length &&
            csv_fini(&section->parser, take, NULL, section) == 0) ||
           fm_fail_memory(section->reader->error);
}

static bool read_headings(struct section *section, const char *line)
{
    csv_set_delim(&section->parser, (unsigned char)line[strcspn(line, DELIMITERS)]);
    if (!split(section, line, take_heading))
        return false;
    const struct section_column *columns = section->kind->columns;
    for (size_t i = 0; columns[i].heading; i++)
        if (columns[i].required && !section->places[i])
            return READER_FAIL(section->reader, "the %s section has no column %s",
                               section->kind->name, columns[i].heading);
    return true;
}

static bool read_cell(struct section *section, size_t index, struct section_row *row)
{
    const struct section_column *column = &section->kind->columns[index];
    const char *text = section->cells[index].text;
    if (!column->max) {
        row->text = section->cells[index];
        row->known[index] = section->places[index];
        return true;
    }
    if (!column->required && (!*text || strcasecmp(text, "N/A") == 0))
        return true;
    row->known[index] = fm_number_parse(text, 10, 0, column->max, &row->numbers[index]);
    if (!row->known[index] && column->max == UINT64_MAX)
        return READER_FAIL(section->reader, "%s is '%s', which is not a GUID", column->heading,
                           text);
    return row->known[index] ||
           READER_FAIL(section->reader, "%s is '%s', which is not a number from 0 to %" PRIu64,
                       column->heading, text, column->max);
}

static bool read_row(struct section *section, const char *line)
{
    if (!split(section, line, take_cell))
        return false;
    if (section->last_filled > section->width || section->place < section->width)
        return READER_FAIL(section->reader,
                           "this row has %zu cells, but its section has %zu columns",
                           section->place, section->width);
    struct section_row row = {0};
    for (size_t i = 0; section->kind->columns[i].heading; i++)
        if (!read_cell(section, i, &row))
            return false;
    return section->kind->add_row(section->reader, &row);
}

static bool read_lines(struct section *section)
{
    struct text_reader *reader = section->reader;
    for (char *line; (line = input_next_line(reader->input));) {
        if (section_mark_is(line, "END_", section->kind->name))
            return true;
        if (reader_in_unfinished_line(reader))
            break;
        if (!line[strspn(line, DELIMITERS " ")])
            continue;
        if (!(section->width ? read_row : read_headings)(section, line))
            return false;
    }
    return reader_fail_cut_off(reader);
}

bool section_read(struct text_reader *reader, const struct section_kind *kind)
{
    struct section section = {.reader = reader, .kind = kind};
    csv_init(&section.parser, CSV_APPEND_NULL);
    csv_set_space_func(&section.parser, is_space);
    csv_set_blk_size(&section.parser, INPUT_MAX_LINE);
    bool ok = read_lines(&section);
    csv_free(&section.parser);
    return ok;
}
