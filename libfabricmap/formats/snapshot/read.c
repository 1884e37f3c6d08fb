#include "formats/snapshot/snapshot.h"

#include "formats/snapshot/fields.h"
#include "formats/snapshot/json_walk.h"
#include "model/parts.h"

#include <ctype.h>
#include <limits.h>

#define LARGEST_EXACT_NUMBER (INT64_C(1) << 53)

enum { MAX_VENDOR_ID = 0xffffff, MAX_LMC = 7 };

/* A node by its number, and perhaps one of its ports. */
struct place {
    int64_t node, port;
};

struct named_peer {
    const struct fm_port *port;
    struct place peer;
    unsigned line; /* of its node */
};

struct reader {
    struct fm_fabric *fabric;
    struct fields fields;
    ARRAY(struct named_peer) peers;
    /* The record that is being read, or has the fault. */
    const char *record;
    size_t record_number;
    unsigned line;
};

const char *snapshot_cause_name(unsigned cause)
{
    static const char *const names[] = {
        [FM_ERROR_LOCAL] = "no-local-lid", [FM_ERROR_NO_ANSWER] = "no-answer",
        [FM_ERROR_REFUSED] = "refused",    [FM_ERROR_BAD_REPLY] = "bad-reply",
        [FM_ERROR_INPUT] = "no-address",   [FM_ERROR_STOPPED] = "stopped",
        [FM_ERROR_CHANGED] = "changed",    [FM_ERROR_PARTITION] = "partition",
    };
    return cause < COUNT_OF(names) ? names[cause] : NULL;
}

bool snapshot_recognises(const struct input *input)
{
    /* The lines of a .lst file, and rich text, start with a brace too. */
    const char *at = input->bytes + strspn(input->bytes, " \t\r\n");
    if (*at != '{')
        return false;
    at += 1 + strspn(at + 1, " \t\r\n");
    return !isalpha((unsigned char)*at) && *at != '\\';
}

/* The code that was saved as a label such as "(ext speed 0x3)", since it has no name; else 0. */
static uint8_t code_in(const char *text, struct fm_label (*label_of)(struct fm_rate))
{
    const char *digits = text ? strstr(text, "0x") : NULL;
    /* A speed's code also tells which field held it, in steps of 0x10. */
    for (unsigned field = 0; digits && field <= 0x20; field += 0x10) {
        uint8_t code = (uint8_t)(field + strtoul(digits, NULL, 16));
        if (strcmp(label_of((struct fm_rate){.width_code = code, .speed_code = code}).text, text) ==
            0)
            return code;
    }
    return 0;
}

static struct fm_rate read_rate(struct fields *fields, const cJSON *object)
{
    const char *width = field_text(fields, object, "width");
    const char *speed = field_text(fields, object, "speed");
    struct fm_rate rate = {.width_code = code_in(width, fm_width_label),
                           .speed_code = code_in(speed, fm_speed_label)};
    struct fm_rate part;
    if (width && fm_rate_parse(width, &part))
        rate.lanes = part.lanes;
    if (speed && fm_rate_parse(speed, &part))
        rate.speed = part.speed;
    return rate;
}

/* Attributes come last: where they were saved, this release's reading of them counts. */
static void read_port(struct reader *reader, const cJSON *object, const struct fm_port *port)
{
    struct fields *fields = &reader->fields;
    if (field_integer(fields, object, "port", FM_MAX_PORT) != port->number)
        field_refuse(fields, "ports", "all of the node's ports, in order");
    if (port == fm_port_end_port(port)) {
        port_set_guid(port, field_guid(fields, object, "guid"));
        port_set_lid(port, (int32_t)field_integer(fields, object, "lid", UINT16_MAX),
                     (int)field_integer(fields, object, "lmc", MAX_LMC));
    }
    struct fm_port *edited = port_edit(port);
    edited->state = (uint8_t)field_word(fields, object, "state", fm_port_state_name);
    edited->physical_state =
        (uint8_t)field_word(fields, object, "physical_state", fm_physical_state_name);
    edited->rate = read_rate(fields, object);
    field_store_attributes(fields, object, reader->fabric, port->node, port);

    struct named_peer named = {.port = port, .line = reader->line};
    named.peer.node = field_integer(fields, object, "peer_node", FM_MAX_NODES);
    named.peer.port = field_integer(fields, object, "peer_port", FM_MAX_PORT);
    if (named.peer.node != FM_UNKNOWN || named.peer.port != FM_UNKNOWN)
        field_allocated(fields, ARRAY_PUSH(reader->peers, named));
}

static void describe_node(struct reader *reader, const cJSON *object, struct fm_node *node)
{
    struct fields *fields = &reader->fields;
    struct fm_fabric *fabric = reader->fabric;
    node->system_guid = field_guid(fields, object, "system_guid");
    node->vendor_id = (int32_t)field_integer(fields, object, "vendor_id", MAX_VENDOR_ID);
    node->device_id = (int32_t)field_integer(fields, object, "device_id", UINT16_MAX);
    node->enhanced_port0 = (int8_t)field_integer(fields, object, "enhanced_port0", 1);
    const char *id = field_text(fields, object, "file_id");
    const char *description = field_text(fields, object, "description");
    field_allocated(fields, !id || node_set_file_id(fabric, node, id));
    field_allocated(fields, !description || node_set_description(fabric, node, description,
                                                                 strlen(description)));
    field_store_attributes(fields, object, fabric, node, NULL);
    field_allocated(fields, node_set_name(fabric, node, field_text(fields, object, "name")));
}

static void read_node(const cJSON *object, unsigned line, void *user)
{
    struct reader *reader = user;
    struct fields *fields = &reader->fields;
    if (fields->fault.kind)
        return;
    reader->record = "node";
    reader->record_number = fm_fabric_node_count(reader->fabric);
    reader->line = line;
    if (field_integer(fields, object, "node", FM_MAX_NODES) != (int64_t)reader->record_number)
        field_refuse(fields, "node", "the node's place in the list, from 0");
    enum fm_node_type type = field_word(fields, object, "type", fm_node_type_name);
    if (!type)
        field_refuse(fields, "type", "switch, adapter or router");
    uint64_t guid = field_guid(fields, object, "guid");
    const cJSON *ports = field_of_type(fields, object, "ports", cJSON_Array);
    size_t listed = cJSON_GetArraySize(ports);
    unsigned first = type == FM_NODE_SWITCH ? 0 : 1;
    if (listed + first <= 1 || listed + first - 1 > FM_MAX_PORT)
        field_refuse(fields, "ports", "a list whose last port is from 1 to 254");
    if (fields->fault.kind)
        return;
    struct fm_node *node =
        fabric_add_node(reader->fabric, type, guid, (unsigned)listed + first - 1, &fields->fault);
    if (!node)
        return;
    describe_node(reader, object, node);
    unsigned number = first;
    const cJSON *port;
    cJSON_ArrayForEach (port, ports)
        read_port(reader, port, fm_node_port(node, number++));
}

static const struct fm_port *port_at(const struct reader *reader, struct place place)
{
    const struct fm_node *node = fm_fabric_node(reader->fabric, (size_t)place.node);
    return node && place.port >= 0 ? fm_node_port(node, (unsigned)place.port) : NULL;
}

static void link_peers(struct reader *reader)
{
    for (size_t i = 0; i < reader->peers.count; i++)
        port_edit(reader->peers.items[i].port)->peer = port_at(reader, reader->peers.items[i].peer);
    for (size_t i = 0; i < reader->peers.count && !reader->fields.fault.kind; i++) {
        const struct fm_port *port = reader->peers.items[i].port;
        if (port->number && port->peer && port->peer != port && port->peer->peer == port)
            continue;
        reader->record_number = port->node->index;
        reader->line = reader->peers.items[i].line;
        fm_fail(&reader->fields.fault, FM_ERROR_INPUT,
                "the peer of port %u is missing, or does not lead back to it", port->number);
    }
}

static struct place read_place(struct fields *fields, const cJSON *object)
{
    int64_t node = field_integer(fields, object, "node", FM_MAX_NODES);
    return (struct place){node, field_integer(fields, object, "port", FM_MAX_PORT)};
}

static void read_gap(struct reader *reader, const cJSON *object)
{
    struct fields *fields = &reader->fields;
    struct place place = read_place(fields, object);
    int64_t status = field_integer(fields, object, "mad_status", UINT16_MAX);
    attribute_key key =
        field_attribute(fields, "attribute", field_text(fields, object, "attribute"));
    struct fm_gap gap = {
        .node = fm_fabric_node(reader->fabric, (size_t)place.node),
        .port = port_at(reader, place),
        .attribute = KEY_ATTRIBUTE(key),
        .selector = KEY_SELECTOR(key),
        .cause = field_word(fields, object, "cause", snapshot_cause_name),
        .mad_status = status == FM_UNKNOWN ? 0 : (uint16_t)status,
    };
    if (!gap.node)
        field_refuse(fields, "node", "the number of a node");
    else if (!gap.port && place.port != FM_UNKNOWN)
        field_refuse(fields, "port", "a port of that node");
    else if (gap_part(&gap)) /* else it is about something that only a later release reads */
        field_allocated(fields, fabric_add_gap(reader->fabric, gap));
}

static void read_gaps(struct reader *reader, const cJSON *gaps, const char *record)
{
    size_t number = 0;
    for (const cJSON *gap = gaps ? gaps->child : NULL; gap && !reader->fields.fault.kind;
         gap = gap->next) {
        reader->record = record;
        reader->record_number = number++;
        read_gap(reader, gap);
    }
}

static unsigned read_parts(struct fields *fields, const cJSON *top)
{
    const cJSON *names = field_of_type(fields, top, "parts", cJSON_Array);
    unsigned parts = 0;
    const cJSON *item;
    cJSON_ArrayForEach (item, names) {
        const char *name = cJSON_GetStringValue(item);
        for (const struct part_kind *kind = part_kinds; name && kind->part; kind++)
            if (strcmp(name, kind->key) == 0)
                parts |= kind->part;
    }
    return parts;
}

static void read_top(struct reader *reader, const cJSON *top)
{
    struct fields *fields = &reader->fields;
    struct fm_fabric *fabric = reader->fabric;
    reader->record = NULL;
    reader->line = 0;
    if (!fm_fabric_node_count(fabric))
        field_refuse(fields, "nodes", "a list of at least one node");
    fabric->time = field_integer(fields, top, "time_us", LARGEST_EXACT_NUMBER);
    fabric->parts = read_parts(fields, top);
    fabric->is_anonymous = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(top, SNAPSHOT_ANONYMOUS));
    const cJSON *origin = field_of_type(fields, top, "origin", cJSON_Object);
    fabric->origin = port_at(reader, read_place(fields, origin));
    if (origin && !fabric->origin)
        field_refuse(fields, "origin", "a node's number and one of its ports");
    /* Without its gaps, a partial map would look whole. */
    const cJSON *gaps = field_of_type(fields, top, SNAPSHOT_GAPS(false), cJSON_Array);
    const cJSON *selected = field_of_type(fields, top, SNAPSHOT_GAPS(true), cJSON_Array);
    if (!gaps)
        field_refuse(fields, SNAPSHOT_GAPS(false), "a list");
    read_gaps(reader, gaps, "gap");
    read_gaps(reader, selected, "selected gap");
}

static bool check_version(const struct input *input, const cJSON *top, struct fm_error *error)
{
    struct fields fields = {0};
    const char *format = field_text(&fields, top, "format");
    int64_t version = field_integer(&fields, top, "version", INT_MAX);
    if (!format || strcmp(format, SNAPSHOT_FORMAT) != 0 || version < 1)
        return fm_fail_at(error, input->name, 0,
                          "this JSON is not a snapshot; save one with 'fabricmap snapshot'");
    if (version > SNAPSHOT_VERSION)
        return fm_fail_at(error, input->name, 0,
                          "a snapshot of version %d, and this release reads up to version %d; "
                          "use a newer fabricmap",
                          (int)version, SNAPSHOT_VERSION);
    return true;
}

static bool fail_damaged(const struct reader *reader, const struct input *input,
                         struct fm_error *error)
{
    const struct fm_error *fault = &reader->fields.fault;
    if (fault->kind != FM_ERROR_INPUT)
        return fm_fail_memory(error);
    struct fm_label record = {""};
    if (reader->record)
        record = fm_label_format(" at %s %zu", reader->record, reader->record_number);
    return fm_fail_at(error, input->name, reader->line, "the snapshot is damaged%s: %s",
                      record.text, fault->message);
}

/* Keys come in any order, so a fault in a node counts only once the version is known. */
static bool read_all(struct reader *reader, struct input *input, struct fm_error *error)
{
    cJSON *top = json_walk(input, "nodes", read_node, reader, error);
    bool ok = top && check_version(input, top, error);
    if (ok && !reader->fields.fault.kind)
        link_peers(reader);
    if (ok && !reader->fields.fault.kind)
        read_top(reader, top);
    cJSON_Delete(top);
    return ok && (!reader->fields.fault.kind || fail_damaged(reader, input, error));
}

struct fm_fabric *snapshot_read(struct input *input, struct fm_error *error)
{
    struct reader reader = {.fabric = fabric_new(error)};
    bool ok = reader.fabric && read_all(&reader, input, error);
    free(reader.peers.items);
    free(reader.fields.bytes.items);
    if (ok)
        return reader.fabric;
    fm_fabric_free(reader.fabric);
    return NULL;
}
