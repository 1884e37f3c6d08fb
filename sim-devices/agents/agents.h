/*
 * The management agents of today's devices. They are preloaded into ibsim itself, which still
 * routes every MAD, loses it or not, and so decides which node it reaches. The agents then amend
 * ibsim's answer, or give their own.
 *
 * The layouts here are written apart from libfabricmap's, so that each checks the other.
 */
#ifndef SIM_DEVICES_AGENTS_AGENTS_H
#define SIM_DEVICES_AGENTS_AGENTS_H

#include "state/hardware.h"

enum { MAD_SIZE = 256, REGISTER_SIZE = 256 };
enum { MAD_CLASS = 1, MAD_METHOD = 3, MAD_ATTRIBUTE = 16, MAD_MODIFIER = 20, MAD_DATA = 64 };
enum { CLASS_SMP = 0x01, CLASS_PMA = 0x04, CLASS_VENDOR = 0x0a, CLASS_DIRECTED = 0x81 };
enum { CLASS_PORT_INFO = 0x01 };
enum { METHOD_GET = 0x01, METHOD_SET = 0x02, METHOD_RESPONSE = 0x80 };

enum status {
    STATUS_OK = 0,
    STATUS_UNSUPPORTED = 0x0c,
    STATUS_NO_REGISTER = 0x14,
    STATUS_BAD_VALUE = 0x1c,
    STATUS_SILENT = -1,
};

/* One MAD that has reached its node. */
struct query {
    struct device *device;
    struct port *arrival;
    const uint8_t *request;
    uint32_t modifier;
    bool is_set;
    uint8_t *reply;        /* ibsim's, or a copy of the request */
    const uint8_t *second; /* ibsim's reply to the agent's second question, if it has one */
};

struct agent {
    uint8_t mgmt_class;
    uint16_t attribute; /* 0 for any */
    bool ibsim_answers;
    enum status (*answer)(const struct query *query);
    /* These may be NULL. Both rewrite a request for ibsim; the first knows no node yet. */
    void (*prepare)(uint8_t *request);
    bool (*ask_again)(const struct query *query, uint8_t *request);
};

/* fields.c. Bits high to low of the big-endian word at an offset. */
uint32_t get_bits(const uint8_t *data, unsigned offset, unsigned high, unsigned low);
void put_bits(uint8_t *data, unsigned offset, unsigned high, unsigned low, uint32_t value);
uint32_t get_word(const uint8_t *data, unsigned offset);
void put_word(uint8_t *data, unsigned offset, uint32_t value);
uint64_t get_long(const uint8_t *data, unsigned offset);
void put_long(uint8_t *data, unsigned offset, uint64_t value);
void put_text(uint8_t *data, unsigned offset, size_t size, const char *text, char padding);

/* dispatch.c. NULL if the request is ibsim's alone. */
const struct agent *agent_for(const uint8_t *request);
/* Turns a copy of the request into what ibsim is to route. */
void agent_prepare(const struct agent *agent, uint8_t *request);
/* Takes ibsim's reply in query->reply, and leaves the device's there. False for no reply. */
bool agent_answer(const struct agent *agent, const struct query *query);

/* port_info.c */
void amend_port_info(struct port *port, uint8_t *info);
void prepare_port_info(uint8_t *request);
enum status answer_port_info(const struct query *query);
enum status answer_fdr10_info(const struct query *query);
enum status answer_port_info_extended(const struct query *query);

/* performance.c */
/* Into the layout of the counter's attribute, where it stops at its top. */
void put_counter(uint8_t *data, enum counter counter, uint64_t value);
enum status answer_class_port_info(const struct query *query);
enum status answer_port_counters(const struct query *query);
bool ask_for_error_counters(const struct query *query, uint8_t *request);
enum status answer_extended_counters(const struct query *query);
enum status answer_fec_counters(const struct query *query);

/* vendor.c */
enum status answer_vendor_class(const struct query *query);
enum status answer_vendor_smp(const struct query *query);

/* A register's reader finds the request's index fields in `asked`, and `out` all zero. */
struct access {
    struct device *device;
    const uint8_t *asked;
    uint8_t *out;
};

/* port_registers.c */
enum status read_plib(const struct access *access);
enum status read_pllp(const struct access *access);
enum status read_pmlp(const struct access *access);
enum status read_paos(const struct access *access);
enum status read_ptys(const struct access *access);
enum status read_sltp(const struct access *access);
enum status read_pmaos(const struct access *access);
enum status read_pcam(const struct access *access);
enum status read_pddr(const struct access *access);
/* The port that a register's first word names, which is copied to the answer; else NULL. */
struct port *addressed_port(const struct access *access);
/* A bit for each speed up to this one, as registers give them. */
uint32_t speeds_up_to(unsigned speed);

/* error_registers.c */
enum status read_ppcnt(const struct access *access);
enum status read_pphcr(const struct access *access);

/* module.c */
unsigned module_number(const struct port *port);
unsigned first_module_lane(const struct port *port);
/* The first port of a module; else NULL. */
struct port *port_of_module(const struct device *device, unsigned module);
/* 0 if it has no sensor. */
double module_temperature(const struct port *port);
enum { MODULE_HOTTEST = 80, MODULE_COLDEST = -10 };
void describe_module(const struct port *port, bool in_microwatts, uint8_t *page);
void describe_module_flags(const struct port *port, uint8_t *page);

/* chassis.c */
enum status read_mgir(const struct access *access);
enum status read_mgpir(const struct access *access);
enum status read_msgi(const struct access *access);
enum status read_mtcap(const struct access *access);
enum status read_mtmp(const struct access *access);
enum status read_mfcr(const struct access *access);
enum status read_mfsm(const struct access *access);
enum status read_mfsl(const struct access *access);
enum status read_fore(const struct access *access);
enum status read_msps(const struct access *access);

#endif
