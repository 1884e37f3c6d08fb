/* What the readers of fabrics that were saved as lines of text share. */
#ifndef FORMATS_TEXT_READER_H
#define FORMATS_TEXT_READER_H

#include "base/input.h"
#include "model/build.h"

enum { MAX_LMC = 7, MAX_VENDOR_ID = 0xffffff };

struct text_reader {
    struct input *input;
    struct fm_fabric *fabric; /* empty at first */
    struct fm_error *error;
    bool lacks_last_newline;
};

/* Blames the line that was read last. */
#define READER_FAIL(reader, ...)                                                                   \
    fm_fail_at((reader)->error, (reader)->input->name, (reader)->input->line, __VA_ARGS__)

/* The next line, without a pager's prompt or blanks at its start. NULL after the last. */
char *reader_next_line(struct text_reader *reader);

/* Whether the line that was read last ends the file, and has no newline. */
bool reader_in_unfinished_line(const struct text_reader *reader);

bool reader_fail_cut_off(const struct text_reader *reader);
bool reader_fail_damaged(const struct text_reader *reader, const char *example);

/* fabric_add_node, with the line in its error. description may be NULL. */
struct fm_node *reader_add_node(struct text_reader *reader, enum fm_node_type type, uint64_t guid,
                                unsigned port_count, const char *description);

/* Fails if the node lacks it. */
const struct fm_port *reader_port(struct text_reader *reader, const struct fm_node *node,
                                  unsigned number);

/* Links two ports. Fails if either has another link already. */
bool reader_link(struct text_reader *reader, const struct fm_port *near, const struct fm_port *far);

/* Records that the program which wrote the file got no answer at this port. */
bool reader_add_gap(struct text_reader *reader, const struct fm_port *port,
                    enum fm_attribute attribute);

/* libibnetdisc's tools print zeros for a PortInfo that they lack, so a LID of 0 means nothing. */
bool reader_add_blank_port(struct text_reader *reader, const struct fm_port *port);

/* The formats. Recognising a line may cut it up. */

/* ibdiagnet/db_csv.c: the nodes, ports and links of ibdiagnet2.db_csv, and no other section. */
bool db_csv_recognises(char *line);
bool db_csv_read(struct text_reader *reader);

/* ibdiagnet/lst.c: the lists of links in opensm-subnet.lst and ibdiagnet2.lst. */
bool lst_recognises(char *line);
bool lst_read(struct text_reader *reader);

/* linkinfo/: the output of iblinkinfo, in blocks under headings or, with -l, as whole lines. */
bool linkinfo_recognises(char *line);
bool linkinfo_read(struct text_reader *reader);

#endif
