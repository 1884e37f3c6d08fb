/* Some routing engines avoid deadlock only if each destination is sent to on its service level. */
#include <fabricmap/survey.h>

#include "model/build.h"
#include "model/lids.h"

#include <fabricmap/resolve.h>

enum { PATH_RECORD_SIZE = 64 };
enum { BY_DLID = 1 << 4, BY_SLID = 1 << 5, BY_REVERSIBLE = 1 << 11, BY_PATH_COUNT = 1 << 12 };
#define PATH_RECORD_REVERSIBLE ((enum fm_field)FM_FIELD(49, 0, 1))

/* A table of all paths is hard work for the SA, so it is not asked for often. */
enum { TRIES = 2 };

/* With a LID, only the path to that. */
static bool ask(struct fm_context *context, struct fm_fabric *fabric,
                const struct lid_owners *owners, uint16_t lid, struct fm_error *error)
{
    uint8_t wanted[PATH_RECORD_SIZE] = {0};
    fm_field_set(wanted, FM_PATH_RECORD_SLID, fm_context_port(context)->lid);
    fm_field_set(wanted, FM_PATH_RECORD_DLID, lid);
    fm_field_set(wanted, PATH_RECORD_REVERSIBLE, 1);
    fm_field_set(wanted, FM_PATH_RECORD_PATH_COUNT, 1);
    struct fm_request request =
        FM_INIT(fm_request, .attribute = FM_ATTR_PATH_RECORD, .method = FM_METHOD_GET_TABLE,
                .component_mask = BY_SLID | BY_REVERSIBLE | BY_PATH_COUNT | (lid ? BY_DLID : 0),
                .data = wanted, .data_length = sizeof wanted, .tries = TRIES);
    const struct fm_reply *reply =
        fm_resolve_sm(context, &request.to, error) ? fm_query(context, &request, error) : NULL;
    for (size_t i = 0; reply && reply->record_size >= PATH_RECORD_SIZE && i < reply->record_count;
         i++) {
        const uint8_t *record = reply->data + i * reply->record_size;
        uint64_t to = fm_field_get(record, FM_PATH_RECORD_DLID);
        const struct fm_port *port = to <= FM_MAX_UNICAST_LID ? owners->port[to] : NULL;
        if (port && (uint64_t)port->lid == to &&
            !port_store(fabric, port, FM_ATTR_PATH_RECORD, record, PATH_RECORD_SIZE))
            return fm_fail_memory(error);
    }
    return reply != NULL;
}

bool fm_survey_ask_paths(struct fm_context *context, struct fm_fabric *fabric,
                         const struct fm_survey *survey, struct fm_error *error)
{
    struct fm_survey options;
    sized_copy(&options, sizeof options, survey);
    struct lid_owners *owners = lid_owners_of(fabric, error);
    bool ok = owners && (options.node || ask(context, fabric, owners, 0, error));
    for (unsigned number = 0; ok && options.node && number <= options.node->port_count; number++) {
        const struct fm_port *port = fm_node_port(options.node, number);
        if (port && port == fm_port_end_port(port) && fm_port_has_lid(port))
            ok = ask(context, fabric, owners, (uint16_t)port->lid, error);
    }
    free(owners);
    return ok;
}
