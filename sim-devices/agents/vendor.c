/* NVIDIA's own attributes: GeneralInfo, two ways to read a register, and the chip's memory. */
#include "agents/agents.h"

#include <string.h>
#include <sys/param.h>

enum { GENERAL_INFO = 0x17, MEMORY = 0x50, PLAIN_REGISTER = 0x51, TLV_REGISTER = 0xff52 };
enum { VENDOR_KEY = 0x18, VENDOR_DATA = 0x20, SMP_DATA_SIZE = 64 };

enum { ANY_DEVICE, SWITCHES_ONLY };

/* A feature that is switched off. mstlink leaves out a whole section if it may not ask. */
static enum status read_unused(const struct access *access)
{
    put_word(access->out, 0, get_word(access->asked, 0));
    return STATUS_OK;
}

static const struct {
    uint16_t id;
    bool switches_only;
    unsigned needs;
    enum status (*read)(const struct access *access);
} registers[] = {
    {0x5002, ANY_DEVICE, 0, read_pmlp},
    {0x5004, ANY_DEVICE, 0, read_ptys},
    {0x5006, ANY_DEVICE, 0, read_paos},
    {0x5008, ANY_DEVICE, 0, read_ppcnt},
    {0x500a, SWITCHES_ONLY, 0, read_plib},
    {0x5012, ANY_DEVICE, 0, read_pmaos},
    {0x5014, ANY_DEVICE, 0, read_unused}, /* PRTL */
    {0x5027, ANY_DEVICE, 0, read_sltp},
    {0x5031, ANY_DEVICE, 0, read_pddr},
    {0x503e, ANY_DEVICE, 0, read_pphcr},
    {0x5040, ANY_DEVICE, 0, read_unused}, /* PPAOS */
    {0x504a, SWITCHES_ONLY, 0, read_pllp},
    {0x507f, ANY_DEVICE, 0, read_pcam},
    {0x9001, SWITCHES_ONLY, HAS_CHASSIS, read_mfcr},
    {0x9003, SWITCHES_ONLY, HAS_CHASSIS, read_mfsm},
    {0x9004, SWITCHES_ONLY, HAS_CHASSIS, read_mfsl},
    {0x9007, SWITCHES_ONLY, HAS_CHASSIS, read_fore},
    {0x9009, ANY_DEVICE, 0, read_mtcap},
    {0x900a, ANY_DEVICE, 0, read_mtmp},
    {0x900d, SWITCHES_ONLY, HAS_CHASSIS, read_msps},
    {0x9020, ANY_DEVICE, 0, read_mgir},
    {0x9021, ANY_DEVICE, 0, read_msgi},
    {0x906c, ANY_DEVICE, 0, read_unused}, /* MMCR */
    {0x9100, SWITCHES_ONLY, 0, read_mgpir},
};

static enum status read_register(unsigned id, const struct access *access)
{
    const struct device *device = access->device;
    for (size_t i = 0; i < sizeof registers / sizeof *registers; i++)
        if (registers[i].id == id && (device->is_switch || !registers[i].switches_only) &&
            !(registers[i].needs & ~device->features))
            return registers[i].read(access);
    return STATUS_NO_REGISTER;
}

/* The start of MGIR, and then what the device can do. */
static enum status answer_general_info(const struct query *query)
{
    enum { CAPABILITIES = 0x80, CAN_PLAIN = 1 << 20, CAN_EFFECTIVE = 1 << 2, CAN_LANES = 1 << 3 };
    uint8_t *info = memset(query->reply + VENDOR_DATA, 0, MAD_SIZE - VENDOR_DATA);
    read_mgir(&(struct access){query->device, NULL, info});
    if (query->device->features & HAS_REGISTERS) {
        put_word(info, CAPABILITIES, CAN_PLAIN);
        put_word(info, CAPABILITIES + 4, CAN_EFFECTIVE | CAN_LANES);
    }
    return STATUS_OK;
}

/* The request for every block has the register's start. */
static enum status answer_plain(const struct query *query)
{
    enum { START = VENDOR_DATA + 4, BLOCK_SIZE = MAD_SIZE - START, BLOCKS = 2 };
    uint8_t out[BLOCKS * BLOCK_SIZE] = {0};
    unsigned block = get_bits(query->request, VENDOR_DATA, 31, 16);
    if (block >= BLOCKS)
        return STATUS_BAD_VALUE;
    enum status status = read_register(
        query->modifier, &(struct access){query->device, query->request + START, out});
    if (status == STATUS_OK)
        memcpy(query->reply + START, out + block * BLOCK_SIZE, BLOCK_SIZE);
    return status;
}

/* An operation of 16 bytes, a word with the register's length, and the register. */
static enum status answer_tlv(const struct query *query, unsigned start, size_t room)
{
    enum { REGISTER = 20, TLV_READ = 1, BAD_REGISTER = 4, BAD_METHOD = 6, BAD_PARAMETER = 7 };
    const uint8_t *asked = query->request + start;
    uint8_t *tlv = query->reply + start;
    uint8_t out[REGISTER_SIZE] = {0};
    unsigned result = BAD_METHOD;
    if (get_bits(asked, 4, 14, 8) == TLV_READ) {
        enum status status = read_register(get_bits(asked, 4, 31, 16),
                                           &(struct access){query->device, asked + REGISTER, out});
        result = status == STATUS_OK            ? 0
                 : status == STATUS_NO_REGISTER ? BAD_REGISTER
                                                : BAD_PARAMETER;
    }
    if (!result)
        memcpy(tlv + REGISTER, out, room - REGISTER);
    put_bits(tlv, 0, 14, 8, result);
    put_bits(tlv, 4, 15, 15, 1);
    return STATUS_OK;
}

/* Just enough for the vendor's tools, which ask the firmware one question before any register. */
static uint32_t read_memory(struct device *device, uint32_t address)
{
    enum {
        CHIP_ID = 0xf0014,
        MAILBOX = 0x7000,
        MAILBOX_VERSION = 1 << 24,
        CAN_REGISTERS = 1 << 29
    };
    const struct model *model = hw_model(device->device_id);
    if (address == model->semaphore) {
        bool was_taken = device->semaphore;
        device->semaphore = true;
        return was_taken;
    }
    if (address == model->mailbox_pointer)
        return MAILBOX_VERSION | MAILBOX;
    return address == CHIP_ID ? model->chip_id : address == MAILBOX ? CAN_REGISTERS : 0;
}

static enum status answer_memory(const struct query *query, unsigned start, size_t room)
{
    uint32_t address = (query->modifier >> 24) << 16 | (query->modifier & 0xffff);
    size_t words = MIN(query->modifier >> 16 & 0x3f, room / 4);
    for (unsigned i = 0; i < words; i++, address += 4) {
        if (!query->is_set)
            put_word(query->reply, start + 4 * i, read_memory(query->device, address));
        else if (address == hw_model(query->device->device_id)->semaphore)
            query->device->semaphore = get_word(query->request, start + 4 * i) != 0;
    }
    return STATUS_OK;
}

enum status answer_vendor_class(const struct query *query)
{
    const struct device *device = query->device;
    unsigned attribute = get_bits(query->request, MAD_ATTRIBUTE, 31, 16);
    if (device->vendor_key && get_long(query->request, VENDOR_KEY) != device->vendor_key)
        return STATUS_SILENT;
    if (attribute == CLASS_PORT_INFO && device->features & HAS_GENERAL_INFO) {
        put_bits(query->reply, VENDOR_DATA, 31, 16, 0x0101); /* the base and class versions */
        return STATUS_OK;
    }
    if (attribute == GENERAL_INFO && !query->is_set && device->features & HAS_GENERAL_INFO)
        return answer_general_info(query);
    if (!(device->features & HAS_REGISTERS))
        return STATUS_UNSUPPORTED;
    if (attribute == PLAIN_REGISTER && !query->is_set)
        return answer_plain(query);
    if (attribute == TLV_REGISTER && query->is_set)
        return answer_tlv(query, VENDOR_DATA, MAD_SIZE - VENDOR_DATA);
    return attribute == MEMORY ? answer_memory(query, VENDOR_DATA, MAD_SIZE - VENDOR_DATA)
                               : STATUS_UNSUPPORTED;
}

enum status answer_vendor_smp(const struct query *query)
{
    enum { SMP_MEMORY = 0xff50, MEMORY_KEY_SIZE = 8 };
    unsigned attribute = get_bits(query->request, MAD_ATTRIBUTE, 31, 16);
    if (!(query->device->features & HAS_REGISTERS))
        return STATUS_UNSUPPORTED;
    if (attribute == TLV_REGISTER && query->is_set)
        return answer_tlv(query, MAD_DATA, SMP_DATA_SIZE);
    return attribute == SMP_MEMORY
               ? answer_memory(query, MAD_DATA + MEMORY_KEY_SIZE, SMP_DATA_SIZE - MEMORY_KEY_SIZE)
               : STATUS_UNSUPPORTED;
}
