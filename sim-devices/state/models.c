/* NVIDIA's devices, by the device ID in NodeInfo. */
#include "state/hardware.h"

/* clang-format off */
static const struct model models[] = {
    {0x673c, 0x190, FM_SPEED_QDR, PROCESS_40_NM, 0, 1, 0, {2, 9, 1000},
     "MT_0D90110009", "MHQH19B-XTR", "ConnectX-2", 0, 0},
    {0x1003, 0x1f5, FM_SPEED_FDR, PROCESS_40_NM, 0, 1, 0, {2, 42, 5000},
     "MT_1100120019", "MCX353A-FCBT", "ConnectX-3", 0, 0},
    {0x1007, 0x1f7, FM_SPEED_FDR, PROCESS_40_NM, 0, 1, 0, {2, 42, 5000},
     "MT_1100111019", "MCX353A-FCCT", "ConnectX-3 Pro", 0, 0},
    {0x1011, 0x1ff, FM_SPEED_FDR, PROCESS_40_NM, 0, 1, 0, {10, 16, 1200},
     "MT_1220110019", "MCB193A-FCAT", "Connect-IB", 0, 0},
    {0x1013, 0x209, FM_SPEED_EDR, PROCESS_28_NM, 0, 1, 0, {12, 28, 2006},
     "MT_2180110032", "MCX455A-ECAT", "ConnectX-4", 0, 0xe250c},
    {0x1017, 0x20d, FM_SPEED_EDR, PROCESS_28_NM, 0, 1, 0, {16, 35, 4030},
     "MT_0000000010", "MCX555A-ECAT", "ConnectX-5", 0, 0xe74e0},
    {0x1019, 0x20d, FM_SPEED_EDR, PROCESS_28_NM, 0, 1, 0, {16, 35, 4030},
     "MT_0000000009", "MCX556A-EDAT", "ConnectX-5 Ex", 0, 0xe74e0},
    {0x101b, 0x20f, FM_SPEED_HDR, PROCESS_16_NM, 0, 1, 0, {20, 39, 1002},
     "MT_0000000223", "MCX653105A-HDAT", "ConnectX-6", 0, 0xe74e0},
    {0x1021, 0x218, FM_SPEED_NDR, PROCESS_7_NM, 0, 1, 0, {28, 39, 1002},
     "MT_0000000838", "MCX75310AAS-NEAT", "ConnectX-7", 0, 0xe5660},
    {0x1023, 0x21e, FM_SPEED_XDR, PROCESS_5_NM, 0, 1, 0, {40, 44, 1036},
     "MT_0000001167", "900-9X81E-00EX-ST0", "ConnectX-8", 0, 0xe5660},
    {0xbd36, 0x1b3, FM_SPEED_QDR, PROCESS_40_NM, 36, 1, 0, {7, 4, 3000},
     "MT_0D00110003", "MIS5025Q-1SFC", "InfiniScale IV", 0, 0},
    {0xc738, 0x245, FM_SPEED_FDR, PROCESS_40_NM, 36, 1, 0, {9, 4, 5070},
     "MT_1010110021", "MSX6025F-1SFS", "SwitchX", 0, 0},
    {0xcb20, 0x247, FM_SPEED_EDR, PROCESS_28_NM, 36, 1, 8, {11, 2008, 3328},
     "MT_1880110032", "MSB7790-ES2F", "Switch-IB", 0x80000, 0xa24f8},
    {0xcf08, 0x24b, FM_SPEED_EDR, PROCESS_28_NM, 36, 1, 8, {15, 2010, 5108},
     "MT_2640110032", "MSB7890-ES2F", "Switch-IB 2", 0x80000, 0xa24f8},
    {0xd2f0, 0x24d, FM_SPEED_HDR, PROCESS_16_NM, 40, 1, 12, {27, 2012, 1010},
     "MT_0000000063", "MQM8790-HS2F", "Quantum", 0x100000, 0xa68f8},
    {0xd2f2, 0x257, FM_SPEED_NDR, PROCESS_7_NM, 32, 2, 14, {31, 2012, 1068},
     "MT_0000000579", "MQM9790-NS2F", "Quantum-2", 0x100000, 0xa52f8},
    {0xd2f4, 0x25b, FM_SPEED_XDR, PROCESS_5_NM, 72, 2, 14, {35, 2014, 2012},
     "MT_0000001102", "920-9B36F-00RX-8S0", "Quantum-3", 0x200000, 0x1550f8},
};
/* clang-format on */

const struct model *hw_model(unsigned device_id)
{
    for (size_t i = 0; i < sizeof models / sizeof *models; i++)
        if (models[i].device_id == device_id)
            return &models[i];
    return NULL;
}

unsigned hw_features(const struct model *model)
{
    return model->process == PROCESS_40_NM ? HAS_GENERAL_INFO : HAS_EVERYTHING;
}
