/* The headers of a MAD. */
#ifndef MAD_HEADER_H
#define MAD_HEADER_H

#include <fabricmap/mad.h>

enum {
    CLASS_DIRECTED_SMP = 0x81,
    METHOD_RESPONSE = 0x80,
    PERMISSIVE_LID = 0xffff,
    COMMON_HEADER_SIZE = 24,
    SMP_INITIAL_PATH = 128,
    RMPP_FIRST = 0x2,
};

#define HEADER_FIELD(byte, skip, bits) ((enum fm_field)FM_FIELD(byte, skip, bits))

#define MAD_BASE_VERSION HEADER_FIELD(0, 0, 8)
#define MAD_CLASS HEADER_FIELD(1, 0, 8)
#define MAD_CLASS_VERSION HEADER_FIELD(2, 0, 8)
#define MAD_METHOD HEADER_FIELD(3, 0, 8)
#define MAD_STATUS HEADER_FIELD(4, 0, 16)
#define MAD_TID HEADER_FIELD(12, 0, 32)
#define MAD_ATTRIBUTE_ID HEADER_FIELD(16, 0, 16)
#define MAD_MODIFIER HEADER_FIELD(20, 0, 32)

#define SMP_DIRECTED_STATUS HEADER_FIELD(4, 1, 15)
#define SMP_HOP_COUNT HEADER_FIELD(7, 0, 8)
#define SMP_M_KEY HEADER_FIELD(24, 0, 64)
#define VS_KEY HEADER_FIELD(24, 0, 64)
#define SMP_DIRECTED_SLID HEADER_FIELD(32, 0, 16)
#define SMP_DIRECTED_DLID HEADER_FIELD(34, 0, 16)

#define RMPP_FLAGS HEADER_FIELD(26, 5, 3)
#define SA_KEY HEADER_FIELD(36, 0, 64)
#define SA_RECORD_WORDS HEADER_FIELD(44, 0, 16)
#define SA_COMPONENT_MASK HEADER_FIELD(48, 0, 64)

#define VENDOR_OUI HEADER_FIELD(37, 0, 24)

static inline bool class_is_smp(unsigned mgmt_class)
{
    return mgmt_class == FM_CLASS_SMP || mgmt_class == CLASS_DIRECTED_SMP;
}

static inline bool class_has_oui(unsigned mgmt_class)
{
    return mgmt_class >= 0x30 && mgmt_class <= 0x4f;
}

/* Where the attribute starts in a MAD of this class. */
size_t mad_data_offset(unsigned mgmt_class);

#endif
