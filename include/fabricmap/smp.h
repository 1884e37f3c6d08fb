/* Reading one node's subnet management attributes. Each data is FM_SMP_DATA_SIZE bytes. */
#ifndef FABRICMAP_SMP_H
#define FABRICMAP_SMP_H

#include <fabricmap/context.h>

FM_BEGIN_DECLS

/* Some switches leave out their extended speeds unless a PortInfo's modifier has this bit. */
#define FM_MODIFIER_EXTENDED_SPEEDS (UINT32_C(1) << 31)

/* A PortInfo's modifier, with that bit if capabilities (see fm_rate_active) calls for it. */
uint32_t fm_smp_port_modifier(unsigned port, const uint8_t *capabilities);

/* Copies one attribute into data. Fails as fm_query does. */
bool fm_smp_get(struct fm_context *context, const struct fm_address *to,
                enum fm_attribute attribute, uint32_t modifier, uint8_t *data,
                struct fm_error *error);

/* The node's NodeInfo. Fails with FM_ERROR_INPUT if it has no such port; 0 always passes. */
bool fm_smp_get_node(struct fm_context *context, const struct fm_address *to, unsigned port,
                     uint8_t *data, struct fm_error *error);

/* A port's PortInfoExtended. Fails with FM_ERROR_REFUSED, unasked, if the port has none. */
bool fm_smp_get_port_extended(struct fm_context *context, const struct fm_address *to,
                              unsigned port, uint8_t *data, struct fm_error *error);

FM_END_DECLS
#endif
