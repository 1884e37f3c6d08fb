/* Tables of records from the subnet administrator. */
#ifndef FABRICMAP_SA_H
#define FABRICMAP_SA_H

#include <fabricmap/context.h>

FM_BEGIN_DECLS

struct fm_sa_query {
    size_t size;
    struct fm_address sa;
    enum fm_attribute attribute;
    uint32_t modifier;
    uint64_t component_mask; /* which parts of `match` a record must have */
    uint8_t match[FM_SA_DATA_SIZE];
};

/* Sets a field of `match`, and the bits of the component mask that select it. */
void fm_sa_match(struct fm_sa_query *query, enum fm_field field, uint64_t components,
                 uint64_t value);

struct fm_sa_table;

/*
 * The caller frees the table. Where the answer arrives cut, as every long one does without RMPP,
 * records of nodes, ports, links and SMs are fetched a node at a time, and come sorted by LID and
 * port. Any other table is then not complete.
 */
struct fm_sa_table *fm_sa_fetch(struct fm_context *context, const struct fm_sa_query *query,
                                struct fm_error *error);

/* Takes NULL. */
void fm_sa_table_free(struct fm_sa_table *table);

/* False if the SA had more records than could be fetched. */
bool fm_sa_table_complete(const struct fm_sa_table *table);

/* FM_SA_DATA_SIZE bytes, zero after the record, that live as long as the table. NULL past the end.
 */
const uint8_t *fm_sa_table_record(const struct fm_sa_table *table, size_t index);

FM_END_DECLS
#endif
