/* One table of a db_csv file: START_NAME, a row of headings, rows, and END_NAME. */
#ifndef FORMATS_IBDIAGNET_SECTION_H
#define FORMATS_IBDIAGNET_SECTION_H

#include "formats/text_reader.h"

enum { SECTION_MAX_COLUMNS = 10 };

/* A list of these ends with {0}. Other columns are never looked at: one of them holds M_Keys. */
struct section_column {
    const char *heading;
    uint64_t max; /* of its numbers; 0 for text */
    bool required;
};

/* In the order of the columns. A cell is not known if it says N/A, or its column is absent. */
struct section_row {
    bool known[SECTION_MAX_COLUMNS];
    uint64_t numbers[SECTION_MAX_COLUMNS];
    struct fm_label text;
};

struct section_kind {
    const char *name;
    const struct section_column *columns;
    bool (*add_row)(struct text_reader *reader, const struct section_row *row);
};

/* Whether a line is the word, then the name, then only the empty cells that a spreadsheet adds. */
bool section_mark_is(char *line, const char *word, const char *name);

/* Reads from the line after START_NAME. */
bool section_read(struct text_reader *reader, const struct section_kind *kind);

#endif
