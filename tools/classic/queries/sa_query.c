#include "classic/queries/sa_query.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <errno.h>
#include <string.h>

#define BIT(n) (UINT64_C(1) << (n))
/* A selector and its value share a byte, but are two components. */
#define BITS(n) (UINT64_C(3) << (n))
#define PART(byte, skip, bits, component)                                                          \
    {                                                                                              \
        FIELD(byte, skip, bits), BIT(component)                                                    \
    }
#define LID_PART PART(0, 0, 16, 0)
/* A LID, and a field of one byte after it: a port or a block. */
#define LID_AND_BYTE LID_PART, PART(2, 0, 8, 1)
#define LID_AND_TWO_BYTES LID_AND_BYTE, PART(3, 0, 8, 2)

enum { PATH_ID = 0x35, MEMBERSHIP_ID = 0x38, GID_BITS = 128, MOST_PATHS = 0x7f };

static const struct sa_kind kinds[] = {
    {"ClassPortInfo", "CPI", 0x01, &class_port_info_format, {{{0}}}},
    {"NodeRecord", "NR", 0x11, &node_format, {{LID_PART}}},
    {"PortInfoRecord", "PIR", 0x12, &port_format, {{LID_AND_TWO_BYTES}}},
    {"SL2VLTableRecord", "SL2VL", 0x13, &sl_to_vl_format, {{LID_AND_TWO_BYTES}}},
    {"PKeyTableRecord",
     "PKTR",
     0x33,
     &pkey_format,
     {{LID_PART, PART(4, 0, 8, 2), PART(2, 0, 16, 1)}}},
    {"VLArbitrationTableRecord", "VLAR", 0x36, &arbitration_format, {{LID_AND_TWO_BYTES}}},
    {"InformInfoRecord", "IIR", 0xf3, &inform_format, {{PART(0, 0, GID_BITS, 0)}}},
    {"LinkRecord",
     "LR",
     0x20,
     &link_format,
     {{LID_AND_BYTE}, {PART(4, 0, 16, 3), PART(3, 0, 8, 2)}}},
    {"ServiceRecord", "SR", 0x31, &service_format, {{{0}}}},
    {"PathRecord", "PR", PATH_ID, &path_format, {{{0}}}},
    {"MCMemberRecord", "MCMR", MEMBERSHIP_ID, &membership_format, {{{0}}}},
    {"LFTRecord", "LFTR", 0x15, &lft_format, {{LID_PART, PART(2, 0, 16, 1)}}},
    {"MFTRecord", "MFTR", 0x17, &mft_format, {{LID_PART, PART(2, 0, 4, 1), PART(2, 7, 9, 3)}}},
    {"GUIDInfoRecord", "GIR", 0x30, &guid_format, {{LID_AND_BYTE}}},
    {"SwitchInfoRecord", "SWIR", 0x14, &switch_format, {{LID_PART}}},
    {"SMInfoRecord", "SMIR", 0x18, &sm_format, {{LID_PART}}},
    {0},
};

enum filter_name { SLID, DLID, SGID, DGID, PATH_COUNT };

static const struct filter {
    const char *option;
    struct sa_part of_path, of_membership;
} filters[] = {
    [SLID] = {"slid", PART(42, 0, 16, 5), {0}},
    [DLID] = {"dlid", PART(40, 0, 16, 4), {0}},
    [SGID] = {"sgid", PART(24, 0, GID_BITS, 3), {0}},
    [DGID] = {"dgid", PART(8, 0, GID_BITS, 2), {0}},
    [PATH_COUNT] = {"numb_path", PART(49, 1, 7, 12), {0}},
    {"reversible", PART(49, 0, 1, 11), {0}},
    {"qos_class", PART(52, 0, 12, 14), {0}},
    {"service_id", {FIELD(0, 0, 64), BITS(0)}, {0}},
    {"pkey", PART(50, 0, 16, 13), PART(40, 0, 16, 7)},
    {"sl", PART(53, 4, 4, 15), PART(44, 0, 4, 12)},
    {"mtu", {FIELD(54, 0, 8), BITS(16)}, {FIELD(38, 0, 8), BITS(4)}},
    {"rate", {FIELD(55, 0, 8), BITS(18)}, {FIELD(42, 0, 8), BITS(8)}},
    {"pkt_lifetime", {FIELD(56, 0, 8), BITS(20)}, {FIELD(43, 0, 8), BITS(10)}},
    {"tclass", PART(48, 0, 8, 10), PART(39, 0, 8, 6)},
    {"flow_label", PART(44, 4, 20, 8), PART(44, 4, 20, 13)},
    {"hop_limit", PART(47, 0, 8, 9), PART(47, 0, 8, 14)},
    {"mgid", {0}, PART(0, 0, GID_BITS, 0)},
    {"gid", {0}, PART(16, 0, GID_BITS, 1)},
    {"qkey", {0}, PART(32, 0, 32, 2)},
    {"mlid", {0}, PART(36, 0, 16, 3)},
    {"scope", {0}, PART(48, 0, 4, 15)},
    {"join_state", {0}, PART(48, 4, 4, 16)},
    {"proxy_join", {0}, PART(49, 0, 1, 17)},
    {0},
};

const struct sa_kind *sa_kind_named(const char *name)
{
    for (const struct sa_kind *kind = kinds; kind->name; kind++)
        if (strcasecmp(name, kind->name) == 0 || strcasecmp(name, kind->alias) == 0)
            return kind;
    return NULL;
}

bool sa_load_nodes(struct sa_session *session)
{
    struct cli *cli = session->cli;
    if (!session->nodes)
        session->nodes =
            fm_sa_fetch(cli->context,
                        &FM_INIT(fm_sa_query, .sa = session->sa, .attribute = FM_ATTR_NODE_RECORD),
                        &cli->error);
    return session->nodes &&
           (fm_sa_table_complete(session->nodes) ||
            fm_fail(&cli->error, FM_ERROR_BAD_REPLY, "the SA's list of nodes is incomplete"));
}

bool sa_node_is_called(const struct cli *cli, const uint8_t *node_record, const char *name)
{
    const char *description = (const char *)node_record + NODE_RECORD_DESCRIPTION;
    return strcmp(sa_node_name(cli, node_record).text, name) == 0 ||
           strcmp(fm_label_format("%.*s", FM_SMP_DATA_SIZE, description).text, name) == 0;
}

static bool find_lid(struct sa_session *session, const char *name, uint64_t *lid)
{
    struct cli *cli = session->cli;
    if (!sa_load_nodes(session))
        return false;
    const uint8_t *found = NULL;
    const uint8_t *node;
    bool ambiguous = false;
    for (size_t i = 0; (node = fm_sa_table_record(session->nodes, i)); i++) {
        if (!sa_node_is_called(cli, node, name))
            continue;
        found = found ? found : node;
        ambiguous |= fm_field_get(found, NODE_RECORD_GUID) != fm_field_get(node, NODE_RECORD_GUID);
    }
    if (found && !ambiguous) {
        *lid = fm_field_get(found, NODE_RECORD_LID);
        return true;
    }
    session->failure = isdigit((unsigned char)*name) && !found ? EINVAL : ENONET;
    if (found)
        return fm_fail(&cli->error, FM_ERROR_INPUT,
                       "several nodes are called '%s'; 'saquery -L' lists their LIDs", name);
    return fm_fail(&cli->error, FM_ERROR_INPUT,
                   "'%s' is neither a LID (1 to %d) nor a node's full name; 'saquery' lists them",
                   name, FM_MAX_UNICAST_LID);
}

static bool match_lid(struct sa_session *session, const struct sa_part *part, const char *text,
                      struct fm_sa_query *query)
{
    uint64_t lid = 0;
    if (!fm_number_parse(text, 0, 1, FM_MAX_UNICAST_LID, &lid) && !find_lid(session, text, &lid))
        return false;
    fm_sa_match(query, part->field, part->components, lid);
    return true;
}

static bool match_value(struct sa_session *session, const struct sa_part *part, const char *what,
                        const char *text, struct fm_sa_query *query)
{
    struct cli *cli = session->cli;
    unsigned bits = FM_FIELD_BITS(part->field);
    query->component_mask |= part->components;
    if (bits == GID_BITS)
        return inet_pton(AF_INET6, text, query->match + (part->field >> 8) / 8) == 1 ||
               cli_misuse(cli, "'%s' is not a GID: give one like fe80::2:c903:0:1", text);
    uint64_t value;
    if (!cli_parse_number(cli, what, text, 0, UINT64_MAX >> (64 - bits), &value))
        return false;
    fm_field_set(query->match, part->field, value);
    return true;
}

static bool apply_filter(struct sa_session *session, const struct filter *filter,
                         const struct sa_part *part, struct fm_sa_query *query)
{
    struct cli *cli = session->cli;
    const char *text = cli_value(cli, filter->option);
    if (filter == &filters[SLID] || filter == &filters[DLID])
        return match_lid(session, part, text, query);
    struct fm_label typed;
    if (strstr(filter->option, "key") && !isdigit((unsigned char)*text)) {
        uint64_t key = 0;
        if (!cli_key(cli, filter->option, &key))
            return false;
        typed = fm_guid_label(key);
        text = typed.text;
    }
    return match_value(session, part, fm_label_format("a value for --%s", filter->option).text,
                       text, query);
}

bool sa_query_start(struct sa_session *session, const struct sa_kind *kind,
                    struct fm_sa_query *query)
{
    *query = FM_INIT(fm_sa_query, .sa = session->sa,
                     .attribute = FM_ATTRIBUTE(FM_CLASS_SA, kind->attribute_id));
    for (const struct filter *filter = filters; filter->option; filter++) {
        if (!cli_flag(session->cli, filter->option))
            continue;
        const struct sa_part *part =
            kind->attribute_id == PATH_ID ? &filter->of_path : &filter->of_membership;
        if (!part->field || (kind->attribute_id != PATH_ID && kind->attribute_id != MEMBERSHIP_ID))
            return cli_misuse(session->cli, "--%s does not filter a %s; ask for %s", filter->option,
                              kind->name, filter->of_path.field ? "PR" : "MCMR");
        if (!apply_filter(session, filter, part, query))
            return false;
    }
    return true;
}

static bool add_operand(struct sa_session *session, const struct sa_part *parts, const char *text,
                        struct fm_sa_query *query)
{
    const char *at = text;
    for (int i = 0; i < SA_OPERAND_PARTS && parts[i].field; i++) {
        /* Where nothing follows a name, a slash is part of it, as in "MF0;leaf1:MQM8700/U1". */
        bool whole = i == 0 && !parts[1].field;
        int length = (int)(whole ? strlen(at) : strcspn(at, "/"));
        struct fm_label word = fm_label_format("%.*s", length, at);
        bool is_lid = i == 0 && FM_FIELD_BITS(parts[i].field) != GID_BITS;
        if (length &&
            !(is_lid ? match_lid(session, &parts[i], word.text, query)
                     : match_value(session, &parts[i], "a port or block", word.text, query)))
            return false;
        at += length + (at[length] == '/');
    }
    return !*at || cli_misuse(session->cli, "unexpected argument '%s'", text);
}

bool sa_query_add_operands(struct sa_session *session, const struct sa_kind *kind,
                           struct fm_sa_query *query)
{
    for (int i = 0; session->operands[i]; i++) {
        if (i == SA_OPERANDS)
            return cli_misuse(session->cli, "unexpected argument '%s'", session->operands[i]);
        if (!add_operand(session, kind->operands[i], session->operands[i], query))
            return false;
    }
    return true;
}

bool sa_query_add_ends(struct sa_session *session, struct fm_sa_query *query)
{
    struct cli *cli = session->cli;
    const char *lids = cli_value(cli, "src-to-dst");
    const char *text = lids ? lids : cli_value(cli, "sgid-to-dgid");
    if (!text)
        return true;
    const char *middle = strchr(text, lids ? ':' : '-');
    if (!middle)
        return cli_misuse(cli, "'%s' is not two ends: give %s", text,
                          lids ? "SOURCE:DESTINATION" : "SGID-DGID");
    struct fm_label source = fm_label_format("%.*s", (int)(middle - text), text);
    const struct sa_part *count = &filters[PATH_COUNT].of_path;
    if (!(query->component_mask & count->components))
        fm_sa_match(query, count->field, count->components, MOST_PATHS);
    if (lids)
        return match_lid(session, &filters[SLID].of_path, source.text, query) &&
               match_lid(session, &filters[DLID].of_path, middle + 1, query);
    return match_value(session, &filters[SGID].of_path, "a GID", source.text, query) &&
           match_value(session, &filters[DGID].of_path, "a GID", middle + 1, query);
}
