#include "mad/dump_layout.h"

#include "base/memory.h"

enum { MAX_RUNS = 4 };

/* Fields from first to just before end, shown if the dump has the flags in `needs`. */
struct run {
    enum MAD_FIELDS first, end;
    unsigned needs;
};

#define PMA(id) FM_ATTRIBUTE(FM_CLASS_PMA, id)
#define ONLY(field) field, (field) + 1, 0
#define RANGE(name) IB_##name##_FIRST_F, IB_##name##_LAST_F, 0
#define SELECTORS IB_PC_PORT_SELECT_F, IB_PC_COUNTER_SELECT_F + 1, 0

/* Of two layouts for one attribute, the first whose flags the dump has counts. */
static const struct layout {
    enum fm_attribute attribute;
    unsigned needs;
    struct run runs[MAX_RUNS];
} layouts[] = {
    {FM_ATTR_NODE_INFO, 0, {{RANGE(NODE)}}},
    {FM_ATTR_SWITCH_INFO, 0, {{RANGE(SW)}}},
    {FM_ATTR_PORT_INFO, 0, {{RANGE(PORT)}, {IB_PORT_CAPMASK2_F, IB_PORT_LINK_SPEED_EXT_LAST_F, 0}}},
    {FM_ATTR_PORT_INFO_EXTENDED,
     0,
     {{RANGE(PORT_EXT)},
      {IB_PORT_EXT_HDR_FEC_MODE_SUPPORTED_F, IB_PORT_EXT_HDR_FEC_MODE_LAST_F, 0},
      {IB_PORT_EXT_NDR_FEC_MODE_SUPPORTED_F, IB_PORT_EXT_NDR_FEC_MODE_LAST_F, 0}}},
    {FM_ATTR_MELLANOX_PORT_INFO,
     0,
     {{IB_MLNX_EXT_PORT_STATE_CHG_ENABLE_F, IB_MLNX_EXT_PORT_LAST_F, 0}}},
    {FM_ATTR_PORT_COUNTERS,
     0,
     {{IB_PC_FIRST_F, IB_PC_VL15_DROPPED_F, 0},
      {ONLY(IB_PC_QP1_DROP_F)},
      {IB_PC_VL15_DROPPED_F, IB_PC_LAST_F, 0}}},
    {FM_ATTR_PORT_COUNTERS_EXTENDED,
     0,
     {{IB_PC_EXT_FIRST_F, IB_PC_EXT_XMT_UPKTS_F, 0},
      {IB_PC_EXT_XMT_UPKTS_F, IB_PC_EXT_LAST_F, FM_DUMP_UNICAST},
      {IB_PC_EXT_COUNTER_SELECT2_F, IB_PC_EXT_ERR_LAST_F, FM_DUMP_ERRORS}}},
    {FM_ATTR_EXTENDED_SPEEDS_COUNTERS, FM_DUMP_RS_FEC, {{RANGE(PESC_RSFEC)}}},
    {FM_ATTR_EXTENDED_SPEEDS_COUNTERS, 0, {{IB_PESC_PORT_SELECT_F, IB_PESC_LAST_F, 0}}},
    {PMA(IB_GSI_PORT_SAMPLES_CONTROL), 0, {{IB_PSC_OPCODE_F, IB_PSC_LAST_F, 0}}},
    {PMA(IB_GSI_PORT_RCV_ERROR_DETAILS),
     0,
     {{SELECTORS}, {IB_PC_RCV_LOCAL_PHY_ERR_F, IB_PC_RCV_ERR_LAST_F, 0}}},
    {PMA(IB_GSI_PORT_XMIT_DISCARD_DETAILS),
     0,
     {{SELECTORS}, {IB_PC_XMT_INACT_DISC_F, IB_PC_XMT_DISC_LAST_F, 0}}},
    {PMA(IB_GSI_PORT_PORT_OP_RCV_COUNTERS), 0, {{SELECTORS}, {RANGE(PC_PORT_OP_RCV_COUNTERS)}}},
    {PMA(IB_GSI_PORT_PORT_FLOW_CTL_COUNTERS), 0, {{SELECTORS}, {RANGE(PC_PORT_FLOW_CTL_COUNTERS)}}},
    {PMA(IB_GSI_PORT_PORT_VL_OP_PACKETS), 0, {{SELECTORS}, {RANGE(PC_PORT_VL_OP_PACKETS)}}},
    {PMA(IB_GSI_PORT_PORT_VL_OP_DATA), 0, {{SELECTORS}, {RANGE(PC_PORT_VL_OP_DATA)}}},
    {PMA(IB_GSI_PORT_PORT_VL_XMIT_FLOW_CTL_UPDATE_ERRORS),
     0,
     {{SELECTORS}, {RANGE(PC_PORT_VL_XMIT_FLOW_CTL_UPDATE_ERRORS)}}},
    {PMA(IB_GSI_PORT_PORT_VL_XMIT_WAIT_COUNTERS),
     0,
     {{SELECTORS}, {RANGE(PC_PORT_VL_XMIT_WAIT_COUNTERS)}}},
    {PMA(IB_GSI_SW_PORT_VL_CONGESTION), 0, {{SELECTORS}, {RANGE(PC_SW_PORT_VL_CONGESTION)}}},
    {PMA(IB_GSI_PORT_RCV_CON_CTRL), 0, {{SELECTORS}, {RANGE(PC_RCV_CON_CTRL)}}},
    {PMA(IB_GSI_PORT_SL_RCV_FECN), 0, {{SELECTORS}, {RANGE(PC_SL_RCV_FECN)}}},
    {PMA(IB_GSI_PORT_SL_RCV_BECN), 0, {{SELECTORS}, {RANGE(PC_SL_RCV_BECN)}}},
    {PMA(IB_GSI_PORT_XMIT_CON_CTRL), 0, {{SELECTORS}, {RANGE(PC_XMIT_CON_CTRL)}}},
    {PMA(IB_GSI_PORT_VL_XMIT_TIME_CONG), 0, {{SELECTORS}, {RANGE(PC_VL_XMIT_TIME_CONG)}}},
    {PMA(IB_GSI_PORT_XMIT_DATA_SL), 0, {{SELECTORS}, {RANGE(PC_XMT_DATA_SL)}}},
    {PMA(IB_GSI_PORT_RCV_DATA_SL), 0, {{SELECTORS}, {RANGE(PC_RCV_DATA_SL)}}},
};

static const struct layout *layout_of(const struct fm_dump *dump)
{
    for (const struct layout *layout = layouts; layout < layouts + COUNT_OF(layouts); layout++)
        if (layout->attribute == dump->attribute && !(layout->needs & ~dump->flags))
            return layout;
    return NULL;
}

enum MAD_FIELDS dump_layout_field(const struct fm_dump *dump, size_t *index)
{
    const struct layout *layout = layout_of(dump);
    for (size_t i = 0; layout && i < MAX_RUNS; i++) {
        const struct run *run = &layout->runs[i];
        size_t count = run->needs & ~dump->flags ? 0 : run->end - run->first;
        if (*index < count)
            return run->first + (int)*index;
        *index -= count;
    }
    return IB_NO_FIELD;
}
