#include <fabricmap/sa.h>

#include "base/memory.h"

#include <fabricmap/batch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define SA(id) ((enum fm_attribute)FM_ATTRIBUTE(FM_CLASS_SA, id))
#define PORT_INFO_RECORD SA(0x12)
#define SM_INFO_RECORD SA(0x18)
#define LINK_RECORD SA(0x20)

/* Each record that can be fetched a node at a time starts with a LID, and some go on with a port.
 */
#define RECORD_LID ((enum fm_field)FM_FIELD(0, 0, 16))
#define RECORD_PORT ((enum fm_field)FM_FIELD(2, 0, 8))
#define LINK_TO_LID ((enum fm_field)FM_FIELD(4, 0, 16))
#define NODE_PORT_COUNT ((enum fm_field)FM_FIELD(7, 0, 8))

enum { BY_LID = 1 << 0, BY_PORT = 1 << 1, SORT_KEY_SIZE = 3 };

struct record {
    uint8_t bytes[FM_SA_DATA_SIZE];
};

struct fm_sa_table {
    ARRAY(struct record) records;
    bool complete;
};

/* The nodes that the SA knows, found by following its links. */
struct crawl {
    struct fm_context *context;
    struct fm_error *error;
    ARRAY(uint16_t) lids;
    bool listed[FM_MAX_UNICAST_LID + 1];
    uint8_t port_counts[FM_MAX_UNICAST_LID + 1];
};

void fm_sa_match(struct fm_sa_query *query, enum fm_field field, uint64_t components,
                 uint64_t value)
{
    fm_field_set(query->match, field, value);
    query->component_mask |= components;
}

void fm_sa_table_free(struct fm_sa_table *table)
{
    if (table)
        free(table->records.items);
    free(table);
}

bool fm_sa_table_complete(const struct fm_sa_table *table)
{
    return table->complete;
}

const uint8_t *fm_sa_table_record(const struct fm_sa_table *table, size_t index)
{
    return index < table->records.count ? table->records.items[index].bytes : NULL;
}

static struct fm_request request_for(const struct fm_sa_query *query)
{
    bool single = query->attribute == FM_ATTR_SA_CLASS_PORT_INFO;
    return FM_INIT(fm_request, .to = query->sa, .attribute = query->attribute,
                   .method = single ? FM_METHOD_GET : FM_METHOD_GET_TABLE,
                   .modifier = query->modifier, .component_mask = query->component_mask,
                   .data = query->match, .data_length = sizeof query->match);
}

static bool add_records(struct fm_sa_table *table, const struct fm_reply *reply,
                        struct fm_error *error)
{
    for (size_t i = 0; i < reply->record_count; i++) {
        struct record record = {0};
        memcpy(record.bytes, reply->data + i * reply->record_size,
               MIN(reply->record_size, sizeof record));
        if (!ARRAY_PUSH(table->records, record))
            return fm_fail_memory(error);
    }
    return true;
}

/* A port below 0 leaves the query's own. */
static bool ask(struct fm_batch *batch, struct fm_sa_query query, uint16_t lid, int port,
                struct fm_error *error)
{
    fm_sa_match(&query, RECORD_LID, BY_LID, lid);
    if (port >= 0)
        fm_sa_match(&query, RECORD_PORT, BY_PORT, (uint64_t)port);
    struct fm_request request = request_for(&query);
    return fm_batch_add(batch, &request, error);
}

static bool ask_each_port(const struct crawl *crawl, struct fm_batch *batch,
                          const struct fm_sa_query *query, uint16_t lid)
{
    bool ok = true;
    for (int port = query->attribute == LINK_RECORD; ok && port <= crawl->port_counts[lid]; port++)
        ok = ask(batch, *query, lid, port, crawl->error);
    return ok;
}

/* Adds the records of crawl->lids[first] up to [end]. A node's that are cut are fetched by port.
 */
static bool fetch_by_node(const struct crawl *crawl, const struct fm_sa_query *query, size_t first,
                          size_t end, struct fm_sa_table *table)
{
    bool has_ports = (query->attribute == PORT_INFO_RECORD || query->attribute == LINK_RECORD) &&
                     !(query->component_mask & BY_PORT);
    struct fm_batch *batch = fm_batch_new(crawl->context, crawl->error);
    bool ok = batch != NULL;
    for (size_t i = first; ok && i < end; i++)
        ok = ask(batch, *query, crawl->lids.items[i], -1, crawl->error);
    for (size_t i = 0; ok && i < fm_batch_count(batch); i++) {
        const struct fm_reply *reply = fm_batch_reply(batch, i, crawl->error);
        if (reply && reply->truncated && has_ports && first + i < end) {
            ok = ask_each_port(crawl, batch, query, crawl->lids.items[first + i]);
        } else {
            ok = reply && add_records(table, reply, crawl->error);
            table->complete &= ok && !reply->truncated;
        }
    }
    fm_batch_free(batch);
    return ok;
}

static bool note_lid(struct crawl *crawl, uint64_t lid)
{
    if (!lid || lid > FM_MAX_UNICAST_LID || crawl->listed[lid])
        return true;
    crawl->listed[lid] = true;
    return ARRAY_PUSH(crawl->lids, (uint16_t)lid) || fm_fail_memory(crawl->error);
}

/* Learns the port counts of the nodes from `first` on and, if asked to, lists their neighbours. */
static bool crawl_step(struct crawl *crawl, const struct fm_address *sa, size_t first,
                       bool follow_links, bool *complete)
{
    size_t end = crawl->lids.count;
    struct fm_sa_table found = {.complete = true};
    struct fm_sa_query query = {.sa = *sa, .attribute = FM_ATTR_NODE_RECORD};
    bool ok = fetch_by_node(crawl, &query, first, end, &found);
    for (size_t i = 0; i < found.records.count; i++) {
        const uint8_t *node = found.records.items[i].bytes;
        uint64_t lid = MIN(fm_field_get(node, RECORD_LID), FM_MAX_UNICAST_LID);
        crawl->port_counts[lid] = (uint8_t)fm_field_get(node, NODE_PORT_COUNT);
    }
    /* Without its port count, a node's links and ports could go missing unnoticed. */
    *complete &= found.records.count >= end - first;
    found.records.count = 0;
    query.attribute = LINK_RECORD;
    ok = ok && (!follow_links || fetch_by_node(crawl, &query, first, end, &found));
    for (size_t i = 0; ok && i < found.records.count; i++)
        ok = note_lid(crawl, fm_field_get(found.records.items[i].bytes, LINK_TO_LID));
    *complete &= found.complete;
    free(found.records.items);
    return ok;
}

static int by_lid_and_port(const void *a, const void *b)
{
    return memcmp(a, b, SORT_KEY_SIZE);
}

static bool fetch_piecemeal(struct fm_context *context, const struct fm_sa_query *query,
                            struct fm_sa_table *table, struct fm_error *error)
{
    struct crawl *crawl = calloc(1, sizeof *crawl);
    if (!crawl)
        return fm_fail_memory(error);
    crawl->context = context;
    crawl->error = error;
    table->complete = true;
    bool one_node = query->component_mask & BY_LID;
    bool ok = note_lid(crawl, one_node ? fm_field_get(query->match, RECORD_LID) : query->sa.lid);
    for (size_t done = 0, end; ok && done < (end = crawl->lids.count); done = end)
        ok = crawl_step(crawl, &query->sa, done, !one_node, &table->complete);
    ok = ok && fetch_by_node(crawl, query, 0, crawl->lids.count, table);
    ARRAY_SORT(table->records, by_lid_and_port);
    free(crawl->lids.items);
    free(crawl);
    return ok;
}

static bool starts_with_lid(enum fm_attribute attribute)
{
    return attribute == FM_ATTR_NODE_RECORD || attribute == PORT_INFO_RECORD ||
           attribute == LINK_RECORD || attribute == SM_INFO_RECORD;
}

struct fm_sa_table *fm_sa_fetch(struct fm_context *context, const struct fm_sa_query *given,
                                struct fm_error *error)
{
    struct fm_sa_query query;
    sized_copy(&query, sizeof query, given);
    struct fm_request request = request_for(&query);
    const struct fm_reply *reply = fm_query(context, &request, error);
    if (!reply)
        return NULL;
    struct fm_sa_table *table = calloc(1, sizeof *table);
    if (!table) {
        fm_fail_memory(error);
        return NULL;
    }
    table->complete = !reply->truncated;
    if (reply->truncated && starts_with_lid(query.attribute)
            ? fetch_piecemeal(context, &query, table, error)
            : add_records(table, reply, error))
        return table;
    fm_sa_table_free(table);
    return NULL;
}
