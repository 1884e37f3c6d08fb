/* Names and spellings come from libibmad. What it misplaces or lacks is mended here. */
#include <fabricmap/dump.h>

#include "base/memory.h"
#include "mad/dump_layout.h"

#include <string.h>

enum { CAP2_XDR = 0x1000, XDR_BIT = 1 };

static const struct {
    enum MAD_FIELDS id;
    enum fm_field field;
} misplaced[] = {
    {IB_PC_QP1_DROP_F, FM_FIELD(20, 0, 16)},
    {IB_PORT_EXT_HDR_FEC_MODE_SUPPORTED_F, FM_FIELD(14, 0, 16)},
    {IB_PORT_EXT_HDR_FEC_MODE_ENABLED_F, FM_FIELD(16, 0, 16)},
    {IB_PORT_EXT_NDR_FEC_MODE_SUPPORTED_F, FM_FIELD(18, 0, 16)},
    {IB_PORT_EXT_NDR_FEC_MODE_ENABLED_F, FM_FIELD(20, 0, 16)},
};

static const struct {
    const char *name;
    enum fm_field field;
} xdr_fields[] = {
    {"LinkSpeedExtActive2", FM_PORT_INFO_EXT2_SPEED_ACTIVE},
    {"LinkSpeedExtSupported2", FM_PORT_INFO_EXT2_SPEED_SUPPORTED},
    {"LinkSpeedExtEnabled2", FM_PORT_INFO_EXT2_SPEED_ENABLED},
};

/* libibmad does not say where a field lies, but shows it when asked to fill one with ones. */
static enum fm_field locate(enum MAD_FIELDS id)
{
    for (size_t i = 0; i < COUNT_OF(misplaced); i++)
        if (misplaced[i].id == id)
            return misplaced[i].field;
    _Alignas(uint64_t) uint8_t marked[FM_MAD_SIZE] = {0};
    uint64_t ones = UINT64_MAX;
    mad_encode_field(marked, id, &ones);
    unsigned byte = 0;
    while (!marked[byte])
        byte++;
    unsigned bits = 0;
    for (unsigned i = byte; marked[i]; i++)
        bits += __builtin_popcount(marked[i]);
    return FM_FIELD(byte, __builtin_clz((unsigned)marked[byte] << 24), bits);
}

static void add_bit_name(struct fm_dump_field *field, uint64_t bit, const char *name)
{
    size_t used = strlen(field->text);
    if (field->value & bit && !strstr(field->text, name))
        snprintf(field->text + used, sizeof field->text - used, "\n\t\t\t\t%s", name);
}

static bool is_unknown(const struct fm_dump *dump, enum MAD_FIELDS id)
{
    return (id == IB_PORT_MKEY_F && !(dump->flags & FM_DUMP_KEYS)) ||
           (id == IB_PC_XMT_WAIT_F && dump->flags & FM_DUMP_NO_XMIT_WAIT) ||
           (id == IB_PC_QP1_DROP_F && dump->flags & FM_DUMP_NO_QP1_DROPPED);
}

static void describe(const struct fm_dump *dump, enum MAD_FIELDS id, struct fm_dump_field *field)
{
    field->name = mad_field_name(id);
    field->field = locate(id);
    field->counter = FM_ATTRIBUTE_CLASS(dump->attribute) == FM_CLASS_PMA &&
                     FM_ATTRIBUTE_ID(dump->attribute) != IB_GSI_PORT_SAMPLES_CONTROL &&
                     !strstr(field->name, "Select");
    field->unknown = is_unknown(dump, id);
    if (field->unknown) {
        snprintf(field->text, sizeof field->text, "%s", field->counter ? "0" : "<not displayed>");
        return;
    }
    field->value = fm_field_get(dump->data, field->field);
    uint32_t narrow = (uint32_t)field->value;
    mad_dump_val(id, field->text, sizeof field->text,
                 FM_FIELD_BITS(field->field) > 32 ? (void *)&field->value : &narrow);
    if (id == IB_PORT_CAPMASK2_F) {
        add_bit_name(field, FM_PORT_CAP2_EXTENDED_SPEEDS2, "IsExtendedSpeeds2Supported");
        add_bit_name(field, CAP2_XDR, "IsLinkSpeedXDRSupported");
    }
}

/* A switch's external ports have no capability mask of their own to tell by. */
static bool has_xdr_fields(const struct fm_dump *dump)
{
    return dump->attribute == FM_ATTR_PORT_INFO &&
           (fm_field_get(dump->data, FM_PORT_INFO_CAPABILITIES2) & FM_PORT_CAP2_EXTENDED_SPEEDS2 ||
            fm_field_get(dump->data, FM_PORT_INFO_EXT2_SPEED_SUPPORTED));
}

static void describe_xdr(const struct fm_dump *dump, size_t index, struct fm_dump_field *field)
{
    field->name = xdr_fields[index].name;
    field->field = xdr_fields[index].field;
    field->value = fm_field_get(dump->data, field->field);
    if (field->value == XDR_BIT)
        snprintf(field->text, sizeof field->text, "212.5 Gbps");
    else if (field->value)
        snprintf(field->text, sizeof field->text, "undefined (%u)", (unsigned)field->value);
    else
        snprintf(field->text, sizeof field->text, "No Extended Speed 2");
}

bool fm_dump_field(const struct fm_dump *dump, size_t index, struct fm_dump_field *field)
{
    struct fm_dump_field made = {0};
    enum MAD_FIELDS id = dump_layout_field(dump, &index);
    if (id != IB_NO_FIELD)
        describe(dump, id, &made);
    else if (index < COUNT_OF(xdr_fields) && has_xdr_fields(dump))
        describe_xdr(dump, index, &made);
    else
        return false;
    sized_return(field, &made, sizeof made);
    return true;
}
