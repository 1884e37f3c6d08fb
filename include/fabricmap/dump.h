/* The fields of an attribute by name, spelled as infiniband-diags spells them. */
#ifndef FABRICMAP_DUMP_H
#define FABRICMAP_DUMP_H

#include <fabricmap/json.h>

FM_BEGIN_DECLS

/* What an attribute's own bytes do not tell about which fields it has. */
enum fm_dump_flag {
    FM_DUMP_KEYS = 1 << 0,           /* show keys */
    FM_DUMP_UNICAST = 1 << 1,        /* PortCountersExtended has unicast and multicast counters */
    FM_DUMP_ERRORS = 1 << 2,         /* PortCountersExtended has error counters */
    FM_DUMP_RS_FEC = 1 << 3,         /* PortExtendedSpeedsCounters has its layout for RS-FEC */
    FM_DUMP_NO_XMIT_WAIT = 1 << 4,   /* PortCounters lacks PortXmitWait */
    FM_DUMP_NO_QP1_DROPPED = 1 << 5, /* PortCounters lacks QP1Dropped */
};

struct fm_dump {
    enum fm_attribute attribute;
    unsigned flags;      /* a set of enum fm_dump_flag */
    const uint8_t *data; /* the whole attribute */
};

struct fm_dump_field {
    size_t size;
    const char *name; /* static */
    enum fm_field field;
    bool counter;
    bool unknown; /* a hidden key, or a counter that the device lacks; its value is then 0 */
    uint64_t value;
    char text[2048]; /* a capability mask has a further line, indented, for each bit */
};

/*
 * Fills a field made with FM_INIT. False past the last one, so also for an attribute that has no
 * named fields. NodeInfo, SwitchInfo, the three kinds of PortInfo and the PMA's attributes do.
 */
bool fm_dump_field(const struct fm_dump *dump, size_t index, struct fm_dump_field *field);

/* Prints "Name:.....text" on a line, and such a line for each field. */
void fm_dump_line(FILE *stream, const char *indent, const char *name, const char *text);
void fm_dump_print(FILE *stream, const char *indent, const struct fm_dump *dump);

/*
 * Adds "fields", with each value by name, to the open object. An unknown one is null, and a 64-bit
 * one a string. An SMP's attribute also gets "text", with the values as they are printed.
 */
void fm_json_dump_keys(struct fm_json *json, const struct fm_dump *dump);

FM_END_DECLS
#endif
