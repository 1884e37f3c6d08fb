/* How saquery shows each kind of record, as text and as JSON. */
#ifndef CLASSIC_QUERIES_SA_PRINT_H
#define CLASSIC_QUERIES_SA_PRINT_H

#include "cli/cli.h"

#define FIELD(byte, skip, bits) ((enum fm_field)FM_FIELD(byte, skip, bits))
#define NODE_RECORD_LID FIELD(0, 0, 16)
#define NODE_RECORD_TYPE FIELD(6, 0, 8)
#define NODE_RECORD_GUID FIELD(16, 0, 64)
#define NODE_RECORD_PORT_GUID FIELD(24, 0, 64)

enum { NODE_RECORD_DESCRIPTION = 44 };

enum sa_style {
    LITERAL, /* the label is a line of its own, and no value */
    DECIMAL,
    SWAPPED,    /* decimal, of two bytes that OpenSM sends low byte first */
    HEX,        /* 0xAB */
    HEX_LOWER,  /* 0xab */
    HEX_PADDED, /* 0x00AB: as many digits as the field can need */
    ALL_DIGITS, /* 0x00ab */
    GID,
    STRING,
    NODE_TYPE,
    NODE_NAME,
    SECRET,        /* shown only with -K */
    SECRET_KEY,    /* the same, of 16 bytes */
    SECRET_IF_SET, /* an untrusted query gets 0, which is no secret */
};

/* A list of these ends with {0}. With a count, it is that many numbered fields in a row. */
struct sa_line {
    const char *label;
    enum sa_style style;
    enum fm_field field;
    unsigned count;
};

/* One record to show. */
struct sa_view {
    const struct cli *cli;
    const uint8_t *record;
    const char *node_name; /* for NODE_NAME */
};

struct sa_format {
    const char *heading;
    int value_column;
    const struct sa_line *lines;
    void (*rest)(const struct sa_view *view); /* what follows the lines; may be NULL */
};

/* sa_print.c */
void sa_print(const struct sa_view *view, const struct sa_format *format);
void sa_print_lines(const struct sa_view *view, const struct sa_line *lines, int value_column);
/* The name of a NodeRecord's node: from the name map, or its description made printable. */
struct fm_label sa_node_name(const struct cli *cli, const uint8_t *node_record);

/* sa_formats.c and sa_table_formats.c */
extern const struct sa_format class_port_info_format, node_format, port_format, sm_port_format,
    sl_to_vl_format, pkey_format, arbitration_format, inform_format, link_format, service_format,
    path_format, membership_format, group_format, member_format, lft_format, mft_format,
    guid_format, switch_format, sm_format;

#endif
