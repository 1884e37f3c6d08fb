/* iblinkinfo's rows, sorted into nodes. */
#ifndef FORMATS_LINKINFO_RECORDS_H
#define FORMATS_LINKINFO_RECORDS_H

#include "formats/linkinfo/row.h"
#include "formats/text_reader.h"

/* A node, and its rows in the order of their ports. */
struct record {
    struct linkinfo_heading heading;
    size_t first_row, row_count;
};

/* All zeros is an empty list; free the items of both arrays. */
struct records {
    ARRAY(struct record) nodes;
    ARRAY(struct linkinfo_row) rows; /* each has its near end's name */
    bool as_lines;
    bool has_complaints; /* the file is a log, and says that some PortInfo could not be read */
};

bool records_read(struct records *records, struct text_reader *reader);

/* Starts a node, or adds to the last one. False if memory runs out. */
bool records_add(struct records *records, const struct linkinfo_heading *new_node,
                 struct linkinfo_row row);

/* With --switches-only, and in old versions, adapters appear only as far ends. This adds theirs. */
bool records_add_adapters(struct records *records);

#endif
