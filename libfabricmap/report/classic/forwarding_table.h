/* One forwarding table, as text or JSON. */
#ifndef REPORT_CLASSIC_FORWARDING_TABLE_H
#define REPORT_CLASSIC_FORWARDING_TABLE_H

#include "model/lids.h"
#include "query/forwarding.h"

#include <fabricmap/json.h>

struct forwarding_writer {
    struct fm_forwarding options;
    FILE *stream;
    struct fm_json *json;
    const struct lid_owners *owners;
    const char *unknown; /* what stands for a LID that no port is known to have */
    /* Kept by LID, since a large fabric has each destination in millions of lines. */
    char *destinations[FM_MAX_UNICAST_LID + 1];
};

/* False if memory ran out. */
bool forwarding_write_text(struct forwarding_writer *writer, const struct forwarding_table *table,
                           const char *label);
void forwarding_write_json(const struct forwarding_writer *writer,
                           const struct forwarding_table *table);

#endif
