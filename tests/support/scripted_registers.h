/*
 * NVIDIA's registers for a scripted fabric. Every port has a healthy twin-port transceiver, and a
 * switch's port n is its local port 2 * (port count - n) + 1. A request that could change anything
 * in a device fails the test.
 */
#ifndef SUPPORT_SCRIPTED_REGISTERS_H
#define SUPPORT_SCRIPTED_REGISTERS_H

#include "support/scripted_fabric.h"

struct register_read {
    struct exchange *exchange;
    struct scripted_node *node;
    unsigned port;     /* 0 for a register of the node, or a local port that is not in use */
    uint32_t selector; /* as in mad/registers.h; 0 for GeneralInfo */
    uint8_t *bytes;    /* the reply's register */
};

struct scripted_registers {
    void (*bend)(const struct register_read *read); /* may change each answer, or be NULL */
    unsigned reads;                                 /* of registers, so without GeneralInfo */
};

/* A script for a fabric whose user is a struct scripted_registers. */
void answer_registers(struct scripted_fabric *fabric, struct exchange *exchange);

/* Sets the big-endian word at an offset. */
void put_word(uint8_t *bytes, unsigned offset, uint32_t value);

#endif
