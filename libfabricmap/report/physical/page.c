#include "report/physical/page.h"

#include "report/physical/facts.h"

void write_page_phy(const struct fm_fabric *fabric, struct fm_json *json)
{
    struct phy phy;
    struct phy_facts facts;
    phy_of(NULL, &phy);
    phy_facts_of(&phy, &facts);
    fm_json_object(json, "phy");
    fm_json_array(json, "names");
    for (unsigned row = 0; row < facts.count; row++)
        fm_json_text(json, NULL, facts.rows[row].name);
    fm_json_end(json);
    fm_json_array(json, "ports");
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));) {
        if (!phy_of(port, &phy) || phy.cage == CAGE_EMPTY)
            continue;
        phy_facts_of(&phy, &facts);
        fm_json_array(json, NULL);
        fm_json_integer(json, NULL, port->node->index);
        fm_json_integer(json, NULL, port->number);
        for (unsigned row = 0; row < facts.count; row++)
            fm_json_text(json, NULL, facts.rows[row].value.text);
        fm_json_end(json);
    }
    fm_json_end(json);
    fm_json_end(json);
}
