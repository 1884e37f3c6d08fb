#include "classic/queries/smp_tables.h"

#include <fabricmap/batch.h>
#include <fabricmap/smp.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define FIELD(byte) ((enum fm_field)FM_FIELD(byte, 0, 8))
#define PORT_INFO_VL_HIGH_CAP FIELD(39)
#define PORT_INFO_VL_LOW_CAP FIELD(40)
#define PORT_INFO_GUID_CAP FIELD(50)

enum {
    BLOCK = FM_SMP_DATA_SIZE,
    SL_COUNT = 16,
    VL_ENTRIES = BLOCK / 2,
    LOW_BLOCK = 1,
    HIGH_BLOCK = 3
};

static bool get(const struct smp_query *query, enum fm_attribute attribute, unsigned modifier,
                uint8_t *data)
{
    return fm_smp_get(query->cli->context, &query->to, attribute, modifier, data,
                      &query->cli->error);
}

static bool get_node(const struct smp_query *query, uint8_t *data, bool *is_switch)
{
    if (!fm_smp_get_node(query->cli->context, &query->to, query->port, data, &query->cli->error))
        return false;
    *is_switch = fm_field_get(data, FM_NODE_INFO_TYPE) == FM_NODE_SWITCH;
    return true;
}

/* The blocks whose modifiers are first, first + step and so on, end to end. Free the result. */
static uint8_t *get_blocks(const struct smp_query *query, enum fm_attribute attribute,
                           uint32_t first, uint32_t step, unsigned count)
{
    struct fm_error *error = &query->cli->error;
    struct fm_batch *batch = fm_batch_new(query->cli->context, error);
    uint8_t *table = calloc(count + 1, BLOCK);
    bool ok = batch && (table || fm_fail_memory(error));
    for (unsigned i = 0; ok && i < count; i++)
        ok = fm_batch_add(batch,
                          &FM_INIT(fm_request, .to = query->to, .attribute = attribute,
                                   .modifier = first + i * step),
                          error);
    for (unsigned i = 0; ok && table && i < count; i++) {
        const struct fm_reply *reply = fm_batch_reply(batch, i, error);
        ok = reply != NULL;
        if (ok)
            memcpy(table + i * BLOCK, reply->data, BLOCK);
    }
    fm_batch_free(batch);
    if (ok)
        return table;
    free(table);
    return NULL;
}

static uint64_t entry(const uint8_t *table, unsigned index, unsigned bits)
{
    return fm_field_get(table + index * bits / 8, FM_FIELD(0, index * bits % 8, bits));
}

/* A table of P_Keys or GUIDs, 16 bytes to a row. */
static bool show_list(const struct smp_query *query, enum fm_attribute attribute,
                      uint32_t first_block, const char *noun, unsigned bits, unsigned capacity)
{
    uint8_t *table =
        get_blocks(query, attribute, first_block, 1, howmany(capacity * bits / 8, BLOCK));
    if (!table)
        return false;
    if (query->cli->json) {
        fm_json_array(query->cli->json, noun);
        for (unsigned i = 0; i < capacity; i++)
            fm_json_text(query->cli->json, NULL,
                         fm_label_format("0x%0*" PRIx64, bits / 4, entry(table, i, bits)).text);
        fm_json_end(query->cli->json);
    } else {
        unsigned per_row = 128 / bits;
        for (unsigned row = 0; row < capacity; row += per_row) {
            printf("%4u:", row);
            for (unsigned i = row; i < row + per_row; i++)
                printf(" 0x%0*" PRIx64, bits / 4, entry(table, i, bits));
            putchar('\n');
        }
        printf("%u %s capacity for this port\n", capacity, noun);
    }
    free(table);
    return true;
}

bool show_pkeys(const struct smp_query *query)
{
    uint8_t data[BLOCK];
    bool is_switch;
    if (!get_node(query, data, &is_switch))
        return false;
    bool external = is_switch && query->port;
    if (external && !get(query, FM_ATTR_SWITCH_INFO, 0, data))
        return false;
    enum fm_field capacity = external ? FM_SWITCH_INFO_PARTITION_CAP : FM_NODE_INFO_PARTITION_CAP;
    return show_list(query, FM_ATTR_PKEY_TABLE, query->port << 16, "pkeys", 16,
                     (unsigned)fm_field_get(data, capacity));
}

bool show_guids(const struct smp_query *query)
{
    uint8_t data[BLOCK];
    return get(query, FM_ATTR_PORT_INFO, 0, data) &&
           show_list(query, FM_ATTR_GUID_INFO, 0, "guids", 64,
                     (unsigned)fm_field_get(data, PORT_INFO_GUID_CAP));
}

static void show_mapping(struct fm_json *json, unsigned in, unsigned out, const uint8_t *mapping)
{
    if (!json) {
        printf("ports: in %2u, out %2u: |", in, out);
        for (unsigned sl = 0; sl < SL_COUNT; sl++)
            printf("%2" PRIu64 "|", entry(mapping, sl, 4));
        putchar('\n');
        return;
    }
    fm_json_object(json, NULL);
    fm_json_integer(json, "in", in);
    fm_json_integer(json, "out", out);
    fm_json_array(json, "vls");
    for (unsigned sl = 0; sl < SL_COUNT; sl++)
        fm_json_integer(json, NULL, (int64_t)entry(mapping, sl, 4));
    fm_json_end(json);
    fm_json_end(json);
}

bool show_sl_to_vl(const struct smp_query *query)
{
    uint8_t data[BLOCK];
    bool is_switch;
    if (!get_node(query, data, &is_switch))
        return false;
    unsigned count = is_switch ? (unsigned)fm_field_get(data, FM_NODE_INFO_PORT_COUNT) + 1 : 1;
    unsigned out = is_switch ? query->port : 0;
    uint8_t *table = get_blocks(query, FM_ATTR_SL_TO_VL_TABLE, out, 1 << 8, count);
    if (!table)
        return false;
    if (query->cli->json) {
        fm_json_array(query->cli->json, "mappings");
    } else {
        printf("# SL2VL table: %s\n#%22s", cli_address_label(query->cli, &query->to).text, "SL: |");
        for (unsigned sl = 0; sl < SL_COUNT; sl++)
            printf("%2u|", sl);
        putchar('\n');
    }
    for (unsigned in = 0; in < count; in++)
        show_mapping(query->cli->json, in, out, table + in * BLOCK);
    if (query->cli->json)
        fm_json_end(query->cli->json);
    free(table);
    return true;
}

static void print_weights(const uint8_t *block, unsigned count)
{
    fputs("VL    : |", stdout);
    for (unsigned i = 0; i < count; i++)
        printf("0x%-2X|", block[2 * i] & 0x0f);
    fputs("\nWEIGHT: |", stdout);
    for (unsigned i = 0; i < count; i++)
        printf("0x%-2X|", block[2 * i + 1]);
    putchar('\n');
}

static bool show_weights(const struct smp_query *query, unsigned first_block, unsigned capacity)
{
    unsigned count = MIN(capacity, 2 * VL_ENTRIES);
    uint8_t *table = get_blocks(query, FM_ATTR_VL_ARBITRATION, first_block << 16 | query->port,
                                1 << 16, howmany(count, VL_ENTRIES));
    if (!table)
        return false;
    if (query->cli->json) {
        fm_json_array(query->cli->json, first_block == LOW_BLOCK ? "low" : "high");
        for (unsigned i = 0; i < count; i++) {
            fm_json_object(query->cli->json, NULL);
            fm_json_integer(query->cli->json, "vl", table[2 * i] & 0x0f);
            fm_json_integer(query->cli->json, "weight", table[2 * i + 1]);
            fm_json_end(query->cli->json);
        }
        fm_json_end(query->cli->json);
    } else if (count) {
        printf("# %s priority VL Arbitration Table:\n", first_block == LOW_BLOCK ? "Low" : "High");
        for (unsigned first = 0; first < count; first += VL_ENTRIES) {
            if (first)
                putchar('\n');
            print_weights(table + 2 * first, MIN(count - first, VL_ENTRIES));
        }
    }
    free(table);
    return true;
}

bool show_vl_arbitration(const struct smp_query *query)
{
    uint8_t data[BLOCK];
    bool is_switch;
    if (!get_node(query, data, &is_switch))
        return false;
    struct fm_label target = cli_address_label(query->cli, &query->to);
    if (is_switch && !query->port) {
        if (!get(query, FM_ATTR_SWITCH_INFO, 0, data))
            return false;
        if (!fm_field_get(data, FM_SWITCH_INFO_ENHANCED_PORT0)) {
            if (!query->cli->json)
                printf("# No VLArbitration tables (BSP0): %s port 0\n", target.text);
            return show_weights(query, LOW_BLOCK, 0) && show_weights(query, HIGH_BLOCK, 0);
        }
    }
    if (!get(query, FM_ATTR_PORT_INFO, query->port, data))
        return false;
    unsigned low = (unsigned)fm_field_get(data, PORT_INFO_VL_LOW_CAP);
    unsigned high = (unsigned)fm_field_get(data, PORT_INFO_VL_HIGH_CAP);
    if (!query->cli->json)
        printf("# VLArbitration tables: %s port %u LowCap %u HighCap %u\n", target.text,
               query->port, low, high);
    return show_weights(query, LOW_BLOCK, low) && show_weights(query, HIGH_BLOCK, high);
}
