#include "classic/queries/sa_query.h"
#include "cli/address.h"

#include <string.h>

#define PORT_RECORD_CAPABILITIES FIELD(24, 0, 32)
#define MEMBER_PORT_GUID FIELD(24, 0, 64)
#define MEMBER_MLID FIELD(36, 0, 16)
/* Without this, a capability mask matches only as a whole. */
#define MATCH_ANY_CAPABILITY (UINT32_C(1) << 31)

enum { BY_LID = 1 << 0, BY_MLID = 1 << 3, BY_CAPABILITIES = 1 << 7, BY_PORT_GUID = 1 << 8 };
enum { MEMBER_PORT_GID = 16, FIRST_MLID = 0xc000 };

/* One query, as a mode has shaped it. */
struct listing {
    struct sa_session *session;
    const struct sa_kind *kind;
    const struct sa_format *format;
    struct fm_sa_query query;
    char letter;      /* of the mode's option */
    const char *name; /* show only the nodes called this */
    size_t shown;
};

static struct fm_label member_name(const struct sa_session *session, const uint8_t *member)
{
    const uint8_t *node;
    for (size_t i = 0; (node = fm_sa_table_record(session->nodes, i)); i++)
        if (fm_field_get(node, NODE_RECORD_PORT_GUID) == fm_field_get(member, MEMBER_PORT_GUID))
            return sa_node_name(session->cli, node);
    return fm_label_format("<unknown>");
}

/* False if the mode has no short form. */
static bool print_short(const struct listing *listing, const struct sa_view *view)
{
    unsigned lid = (unsigned)fm_field_get(view->record, NODE_RECORD_LID);
    char letter = listing->letter;
    if (letter == 'L' || letter == 'l')
        printf("%u\n", lid);
    else if (letter == 'G')
        puts(fm_guid_label(fm_field_get(view->record, NODE_RECORD_PORT_GUID)).text);
    else if (letter == 'O' || letter == 'U')
        puts(sa_node_name(view->cli, view->record).text);
    else if (letter == 'D')
        printf("%6u  \"%s\"\n", lid, sa_node_name(view->cli, view->record).text);
    else if (letter == 'm' && listing->session->operands[0])
        printf("\t\tPortGid.................%s (%s)\n",
               cli_gid_label(view->record + MEMBER_PORT_GID).text, view->node_name);
    else
        return false;
    return true;
}

static void show_record(struct listing *listing, const uint8_t *record)
{
    const struct sa_session *session = listing->session;
    if ((listing->name && !sa_node_is_called(session->cli, record, listing->name)) ||
        (listing->letter == 'D' && fm_field_get(record, NODE_RECORD_TYPE) != FM_NODE_ADAPTER))
        return;
    if (listing->shown++ && listing->letter == 'l')
        return;
    struct fm_label name =
        listing->letter == 'm' ? member_name(session, record) : (struct fm_label){""};
    struct sa_view view = {session->cli, record, listing->letter == 'm' ? name.text : NULL};
    if (session->cli->json || !print_short(listing, &view))
        sa_print(&view, listing->format);
}

/* A heading is for text, and is printed once there is an answer to put under it. */
static bool show_table(struct listing *listing, const char *heading)
{
    struct cli *cli = listing->session->cli;
    struct fm_sa_table *table = fm_sa_fetch(cli->context, &listing->query, &cli->error);
    if (!table)
        return false;
    if (!cli->json)
        fputs(heading, stdout);
    size_t count = 0;
    for (const uint8_t *record; (record = fm_sa_table_record(table, count)); count++)
        show_record(listing, record);
    bool complete = fm_sa_table_complete(table);
    fm_sa_table_free(table);
    return complete ||
           fm_fail(&cli->error, FM_ERROR_BAD_REPLY,
                   "the table is incomplete: the SA's answer was cut after %zu %s, as happens "
                   "without RMPP (in ibsim, for one); ask for fewer with arguments or filters",
                   count, count == 1 ? "record" : "records");
}

static bool refuse_operands_from(const struct listing *listing, int first)
{
    char **operands = listing->session->operands;
    for (int i = 0; operands[i]; i++)
        if (i == first)
            return cli_misuse(listing->session->cli, "unexpected argument '%s'", operands[i]);
    return true;
}

static bool show_records(struct listing *listing)
{
    return sa_query_add_operands(listing->session, listing->kind, &listing->query) &&
           (listing->format != &path_format ||
            sa_query_add_ends(listing->session, &listing->query)) &&
           show_table(listing, "");
}

static bool show_named_nodes(struct listing *listing)
{
    struct cli *cli = listing->session->cli;
    listing->name = listing->session->operands[0];
    if (!listing->name && listing->letter != 'N')
        return cli_misuse(cli, "-%c needs a node's name", listing->letter);
    if (!refuse_operands_from(listing, 1) || !show_table(listing, ""))
        return false;
    if (listing->name && !listing->shown)
        cli_warn(cli, "no node has the full name '%s'; 'saquery -D' lists adapters", listing->name);
    if (listing->letter == 'l' && listing->shown > 1)
        cli_warn(cli, "%zu ports have that name, and this is the first", listing->shown);
    return true;
}

static bool show_name(struct listing *listing)
{
    struct cli *cli = listing->session->cli;
    bool by_lid = listing->letter == 'O';
    const char *what = by_lid ? "a LID" : "a port GUID";
    const char *text = listing->session->operands[0];
    uint64_t value;
    if (!text)
        return cli_misuse(cli, "-%c needs %s", listing->letter, what);
    if (!refuse_operands_from(listing, 1) ||
        !cli_parse_number(cli, what, text, 1, by_lid ? FM_MAX_UNICAST_LID : UINT64_MAX, &value))
        return false;
    fm_sa_match(&listing->query, by_lid ? NODE_RECORD_LID : NODE_RECORD_PORT_GUID,
                by_lid ? BY_LID : BY_PORT_GUID, value);
    if (!show_table(listing, ""))
        return false;
    if (!listing->shown)
        cli_warn(cli, "the SA knows no port with %s of %s", what, text);
    return true;
}

static bool show_adapters(struct listing *listing)
{
    char **operands = listing->session->operands;
    return refuse_operands_from(listing,
                                operands[0] && sa_kind_named(operands[0]) == listing->kind) &&
           show_table(listing, "   LID \"name\"\n================\n");
}

static bool show_sm_ports(struct listing *listing)
{
    listing->format = &sm_port_format;
    listing->query.modifier = MATCH_ANY_CAPABILITY;
    fm_sa_match(&listing->query, PORT_RECORD_CAPABILITIES, BY_CAPABILITIES, FM_PORT_CAP_IS_SM);
    if (!refuse_operands_from(listing, 0) || !show_table(listing, "IsSM ports\n"))
        return false;
    fm_field_set(listing->query.match, PORT_RECORD_CAPABILITIES, FM_PORT_CAP_SM_DISABLED);
    return show_table(listing, "\nIsSMdisabled ports\n");
}

static bool show_groups(struct listing *listing)
{
    listing->format = &group_format;
    return show_records(listing);
}

static bool show_members(struct listing *listing)
{
    struct sa_session *session = listing->session;
    listing->format = &member_format;
    uint64_t mlid;
    if (session->operands[0]) {
        if (!cli_parse_number(session->cli, "a multicast LID", session->operands[0], FIRST_MLID,
                              UINT16_MAX, &mlid))
            return false;
        fm_sa_match(&listing->query, MEMBER_MLID, BY_MLID, mlid);
    }
    return refuse_operands_from(listing, 1) && sa_load_nodes(session) && show_table(listing, "");
}

static const struct mode {
    const char *option;
    const char *kind;
    bool (*show)(struct listing *listing);
} modes[] = {
    {"N", "NR", show_named_nodes},
    {"L", "NR", show_named_nodes},
    {"l", "NR", show_named_nodes},
    {"G", "NR", show_named_nodes},
    {"O", "NR", show_name},
    {"U", "NR", show_name},
    {"list", "NR", show_adapters},
    {"s", "PIR", show_sm_ports},
    {"g", "MCMR", show_groups},
    {"m", "MCMR", show_members},
    {"p", "PR", show_records},
    {"src-to-dst", "PR", show_records},
    {"sgid-to-dgid", "PR", show_records},
    {"x", "LR", show_records},
    {"c", "CPI", show_records},
    {"S", "SR", show_records},
    {"I", "IIR", show_records},
    {NULL, "NR", show_records},
};

static const struct mode *mode_of(const struct cli *cli, char *letter)
{
    const struct mode *last = &modes[sizeof modes / sizeof *modes - 1];
    for (const struct given_option *given = cli->given; given < cli->given + cli->given_count;
         given++) {
        for (const struct mode *mode = modes; mode->option; mode++) {
            if (strcmp(mode->option, given->option->name) != 0)
                continue;
            if (last->option && (strcmp(last->kind, mode->kind) != 0))
                cli_warn(cli, "--%s takes the place of --%s", mode->option, last->option);
            last = mode;
            *letter = given->option->letter;
        }
    }
    return last;
}

bool sa_run_mode(struct sa_session *session)
{
    struct listing listing = {.session = session};
    const struct mode *mode = mode_of(session->cli, &listing.letter);
    listing.kind = sa_kind_named(mode->kind);
    const struct sa_kind *named = session->operands[0] ? sa_kind_named(session->operands[0]) : NULL;
    if (named && (!mode->option || (named == listing.kind && mode->show == show_records))) {
        listing.kind = named;
        session->operands++;
    }
    listing.format = listing.kind->format;
    if (session->cli->json) {
        fm_json_text(session->cli->json, "attribute", listing.kind->name);
        fm_json_array(session->cli->json, "records");
    }
    bool ok = sa_query_start(session, listing.kind, &listing.query) && mode->show(&listing);
    if (session->cli->json)
        fm_json_end(session->cli->json);
    return ok;
}
