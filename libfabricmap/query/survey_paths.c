/* A survey asks for its service levels beforehand, so that its caller may leave that out. */
#include <fabricmap/survey.h>

#include "base/memory.h"
#include "scan/paths.h"

#include <fabricmap/resolve.h>

static bool ask(struct fm_context *context, uint16_t lid, struct fm_error *error)
{
    uint8_t record[PATH_RECORD_SIZE];
    struct fm_request request = paths_request(context, lid, record);
    /* Where there is no path, a table is empty, and a Get would fail. */
    request.method = FM_METHOD_GET_TABLE;
    const struct fm_reply *reply =
        fm_resolve_sm(context, &request.to, error) ? fm_query(context, &request, error) : NULL;
    if (reply)
        paths_keep(context, reply);
    return reply != NULL;
}

bool fm_survey_ask_paths(struct fm_context *context, struct fm_fabric *fabric,
                         const struct fm_survey *survey, struct fm_error *error)
{
    (void)fabric;
    struct fm_survey options;
    sized_copy(&options, sizeof options, survey);
    bool ok = options.node || ask(context, ALL_PATHS, error);
    for (unsigned number = 0; ok && options.node && number <= options.node->port_count; number++) {
        const struct fm_port *port = fm_node_port(options.node, number);
        if (port && port == fm_port_end_port(port) && fm_port_has_lid(port))
            ok = ask(context, (uint16_t)port->lid, error);
    }
    return ok;
}
