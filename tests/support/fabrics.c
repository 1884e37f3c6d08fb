#include "support/fabrics.h"

struct fm_fabric *fabric_from_text(const char *text)
{
    struct fm_error error;
    struct fm_fabric *fabric = fm_fabric_read(file_with(text).text, &error);
    if (!fabric)
        fail_msg("%s", error.message);
    return fabric;
}

const struct fm_port *port_named(const struct fm_fabric *fabric, const char *node, unsigned number)
{
    struct fm_error error;
    const struct fm_node *found = fm_fabric_find(fabric, node, NULL, &error);
    if (!found)
        fail_msg("%s", error.message);
    const struct fm_port *port = fm_node_port(found, number);
    assert_non_null(port);
    return port;
}
