/* The pieces of phy_of. Each register is as long as the table of attributes promises. */
#ifndef MODEL_PHYSICAL_DECODERS_H
#define MODEL_PHYSICAL_DECODERS_H

#include "mad/registers.h"

#include <private/phy.h>

/* Each is NULL if it was not read. */
static inline const uint8_t *node_register(const struct fm_node *node, uint32_t selector)
{
    return fm_node_selected_attribute(node, FM_ATTR_MELLANOX_REGISTER, selector, NULL);
}

static inline const uint8_t *port_register(const struct fm_port *port, uint32_t selector)
{
    return port ? fm_port_selected_attribute(port, FM_ATTR_MELLANOX_REGISTER, selector, NULL)
                : NULL;
}

static inline const uint8_t *port_page(const struct fm_port *port, uint32_t selector)
{
    const uint8_t *bytes = port_register(port, selector);
    return bytes ? bytes + PAGE_START : NULL;
}

/* module.c */
enum phy_cage decode_module(const struct fm_port *port, struct phy_module *module);

/* causes.c */
struct phy_cause status_cause(uint32_t code);
struct phy_cause down_cause(uint32_t code);

#endif
