#include "base/memory.h"
#include "support/testing.h"

#include <infiniband/mad.h>
#include <string.h>

static struct fm_error error;
static uint8_t mad[4 * FM_MAD_SIZE];

TEST(a_directed_smp_has_these_bytes)
{
    struct fm_request request =
        FM_INIT(fm_request, .to.directed = true, .attribute = FM_ATTR_PORT_INFO, .modifier = 7);
    assert_true(fm_route_parse("0,1,17,254", &request.to.route, &error));
    assert_true(fm_mad_build(&request, 0xa1b2c3d4, 0x0102030405060708, mad, &error));
    static const uint8_t expected[FM_MAD_SIZE] = {
        1, 0x81, 1, 1, 0, 0, 0, 3, 0, 0, 0, 0, 0xa1, 0xb2, 0xc3, 0xd4, 0,         0x15, 0,  0,
        0, 0,    0, 7, 1, 2, 3, 4, 5, 6, 7, 8, 0xff, 0xff, 0xff, 0xff, [129] = 1, 17,   254};
    assert_memory_equal(mad, expected, FM_MAD_SIZE);
}

TEST(sa_and_pma_queries_have_these_bytes)
{
    struct fm_request request = FM_INIT(fm_request, .to.lid = 1, .attribute = FM_ATTR_NODE_RECORD,
                                        .method = FM_METHOD_GET_TABLE, .component_mask = 0x21,
                                        .data = "\x09\x08", .data_length = 2);
    assert_true(fm_mad_build(&request, 5, 0x77, mad, &error));
    static const uint8_t sa[FM_MAD_SIZE] = {
        1, 3, 2, 0x12, [15] = 5, [17] = 0x11, [43] = 0x77, [55] = 0x21, 9, 8};
    assert_memory_equal(mad, sa, FM_MAD_SIZE);

    request.attribute = FM_ATTR_PORT_COUNTERS;
    request.method = FM_METHOD_SET;
    assert_true(fm_mad_build(&request, 5, 0x77, mad, &error));
    static const uint8_t pma[FM_MAD_SIZE] = {1, 4, 1, 2, [15] = 5, [17] = 0x12, [64] = 9, 8};
    assert_memory_equal(mad, pma, FM_MAD_SIZE);
}

TEST(impossible_requests_are_refused)
{
    const struct fm_request requests[] = {
        FM_INIT(fm_request, .to.lid = 1),
        FM_INIT(fm_request, .attribute = FM_ATTR_NODE_INFO),
        FM_INIT(fm_request, .attribute = FM_ATTR_NODE_INFO, .to.lid = 0xc000),
        FM_INIT(fm_request, .attribute = FM_ATTR_PORT_COUNTERS, .to.directed = true),
        FM_INIT(fm_request, .attribute = FM_ATTR_NODE_INFO,
                .to = {.directed = true, .route.hops = 64}),
        FM_INIT(fm_request, .attribute = FM_ATTR_NODE_INFO, .to.lid = 1, .data = mad,
                .data_length = 65),
    };
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        assert_false(fm_mad_build(&requests[i], 1, 0, mad, &error));
        assert_int_equal(error.kind, FM_ERROR_INPUT);
    }
}

TEST(bad_routes_are_refused)
{
    static const char *const texts[] = {"", "1,2", "0,", "0,,1", "0,255", "0,-1", "0,1x", "0 1"};
    struct fm_route route;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_false(fm_route_parse(texts[i], &route, &error));
    struct fm_label longest = {"0"};
    for (int hop = 0; hop < FM_MAX_HOPS; hop++)
        longest = fm_label_format("%s,254", longest.text);
    assert_true(fm_route_parse(longest.text, &route, &error));
    assert_string_equal(fm_route_label(&route).text, longest.text);
    assert_false(fm_route_parse(fm_label_format("%s,1", longest.text).text, &route, &error));
}

TEST(the_direction_bit_is_no_status)
{
    struct fm_reply reply = {.size = sizeof reply};
    memcpy(mad, (uint8_t[24]){1, 0x81, 1, 0x81, 0x80, 0, [17] = 0x11}, 24);
    assert_true(fm_mad_parse(mad, FM_MAD_SIZE, &reply, &error));
    assert_int_equal(reply.status, 0);
    assert_int_equal(reply.attribute, FM_ATTR_NODE_INFO);
    assert_ptr_equal(reply.data, mad + 64);
    for (size_t length = 0; length < FM_MAD_SIZE; length++)
        assert_false(fm_mad_parse(mad, length, &reply, &error));
}

static struct fm_reply parse_table(size_t length, uint8_t record_words, uint8_t rmpp_flags)
{
    struct fm_reply reply = {.size = sizeof reply};
    memcpy(mad, (uint8_t[56]){1, 3, 2, 0x92, [26] = rmpp_flags, [45] = record_words}, 56);
    assert_true(fm_mad_parse(mad, length, &reply, &error));
    return reply;
}

TEST(sa_tables_are_counted_and_cut_ones_are_marked)
{
    static const struct {
        size_t length, records;
        uint8_t words, rmpp_flags;
        bool truncated;
    } tables[] = {
        {56 + 5 * 112, 5, 14, 3, false}, {56, 0, 14, 7, false},       {56, 0, 0, 1, false},
        {256, 0, 0, 1, false},           {56 + 112, 1, 14, 1, false}, {256, 1, 14, 1, true},
        {248, 21, 1, 1, true},           {224, 21, 1, 1, false},      {256, 25, 1, 7, false},
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        struct fm_reply reply =
            parse_table(tables[i].length, tables[i].words, tables[i].rmpp_flags);
        assert_int_equal(reply.record_count, tables[i].records);
        assert_int_equal(reply.truncated, tables[i].truncated);
    }
}

TEST(a_reply_from_an_older_release_is_not_overrun)
{
    struct fm_reply reply = {.size = offsetof(struct fm_reply, data), .record_count = 99};
    memcpy(mad, (uint8_t[24]){1, 1, 1, 0x81, [17] = 0x11}, 24);
    assert_true(fm_mad_parse(mad, FM_MAD_SIZE, &reply, &error));
    assert_int_equal(reply.attribute, FM_ATTR_NODE_INFO);
    assert_int_equal(reply.record_count, 99);
}

TEST(fields_agree_with_libibmad)
{
    static const struct {
        enum fm_field ours;
        enum MAD_FIELDS theirs;
    } pairs[] = {
        {FM_NODE_INFO_TYPE, IB_NODE_TYPE_F},
        {FM_NODE_INFO_PORT_COUNT, IB_NODE_NPORTS_F},
        {FM_NODE_INFO_SYSTEM_GUID, IB_NODE_SYSTEM_GUID_F},
        {FM_NODE_INFO_GUID, IB_NODE_GUID_F},
        {FM_NODE_INFO_PORT_GUID, IB_NODE_PORT_GUID_F},
        {FM_NODE_INFO_PARTITION_CAP, IB_NODE_PARTITION_CAP_F},
        {FM_NODE_INFO_DEVICE_ID, IB_NODE_DEVID_F},
        {FM_NODE_INFO_LOCAL_PORT, IB_NODE_LOCAL_PORT_F},
        {FM_NODE_INFO_VENDOR_ID, IB_NODE_VENDORID_F},
        {FM_SWITCH_INFO_LINEAR_CAP, IB_SW_LINEAR_FDB_CAP_F},
        {FM_SWITCH_INFO_LINEAR_TOP, IB_SW_LINEAR_FDB_TOP_F},
        {FM_SWITCH_INFO_LIFETIME, IB_SW_LIFE_TIME_F},
        {FM_SWITCH_INFO_PARTITION_CAP, IB_SW_PARTITION_ENFORCE_CAP_F},
        {FM_SWITCH_INFO_ENHANCED_PORT0, IB_SW_ENHANCED_PORT0_F},
        {FM_PORT_INFO_M_KEY, IB_PORT_MKEY_F},
        {FM_PORT_INFO_LID, IB_PORT_LID_F},
        {FM_PORT_INFO_SM_LID, IB_PORT_SMLID_F},
        {FM_PORT_INFO_CAPABILITIES, IB_PORT_CAPMASK_F},
        {FM_PORT_INFO_CAPABILITIES2, IB_PORT_CAPMASK2_F},
        {FM_PORT_INFO_WIDTH_ENABLED, IB_PORT_LINK_WIDTH_ENABLED_F},
        {FM_PORT_INFO_WIDTH_SUPPORTED, IB_PORT_LINK_WIDTH_SUPPORTED_F},
        {FM_PORT_INFO_SPEED_SUPPORTED, IB_PORT_LINK_SPEED_SUPPORTED_F},
        {FM_PORT_INFO_SPEED_ENABLED, IB_PORT_LINK_SPEED_ENABLED_F},
        {FM_PORT_INFO_STATE, IB_PORT_STATE_F},
        {FM_PORT_INFO_PHYSICAL_STATE, IB_PORT_PHYS_STATE_F},
        {FM_PORT_INFO_LMC, IB_PORT_LMC_F},
        {FM_PORT_INFO_VL_CAP, IB_PORT_VL_CAP_F},
        {FM_PORT_INFO_VL_STALL_COUNT, IB_PORT_VL_STALL_COUNT_F},
        {FM_PORT_INFO_HOQ_LIFE, IB_PORT_HOQ_LIFE_F},
        {FM_PORT_INFO_OPERATIONAL_VLS, IB_PORT_OPER_VLS_F},
        {FM_PORT_INFO_EXT_SPEED_SUPPORTED, IB_PORT_LINK_SPEED_EXT_SUPPORTED_F},
        {FM_PORT_INFO_EXT_SPEED_ENABLED, IB_PORT_LINK_SPEED_EXT_ENABLED_F},
        {FM_SM_INFO_GUID, IB_SMINFO_GUID_F},
        {FM_SM_INFO_ACTIVITY, IB_SMINFO_ACT_F},
        {FM_SM_INFO_PRIORITY, IB_SMINFO_PRIO_F},
        {FM_SM_INFO_STATE, IB_SMINFO_STATE_F},
        {FM_CLASS_PORT_INFO_CAPABILITIES, IB_CPI_CAPMASK_F},
        {FM_CLASS_PORT_INFO_CAPABILITIES2, IB_CPI_CAPMASK2_F},
        {FM_PATH_RECORD_DLID, IB_SA_PR_DLID_F},
        {FM_PATH_RECORD_PATH_COUNT, IB_SA_PR_NPATH_F},
        {FM_PATH_RECORD_SL, IB_SA_PR_SL_F},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        enum fm_field field = pairs[i].ours;
        uint64_t value = UINT64_C(0xd5a3c96e17b48f2b) >> (64 - FM_FIELD_BITS(field));
        uint8_t ours[FM_SMP_DATA_SIZE];
        _Alignas(uint64_t) uint8_t theirs[FM_SMP_DATA_SIZE];
        memset(ours, 0x55, sizeof ours);
        memset(theirs, 0x55, sizeof theirs);
        fm_field_set(ours, field, value);
        if (FM_FIELD_BITS(field) == 64)
            mad_set_field64(theirs, 0, pairs[i].theirs, value);
        else
            mad_set_field(theirs, 0, pairs[i].theirs, (uint32_t)value);
        assert_memory_equal(ours, theirs, sizeof ours);
        assert_int_equal(fm_field_get(theirs, field), value);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_directed_smp_has_these_bytes),
        cmocka_unit_test(sa_and_pma_queries_have_these_bytes),
        cmocka_unit_test(impossible_requests_are_refused),
        cmocka_unit_test(bad_routes_are_refused),
        cmocka_unit_test(the_direction_bit_is_no_status),
        cmocka_unit_test(sa_tables_are_counted_and_cut_ones_are_marked),
        cmocka_unit_test(a_reply_from_an_older_release_is_not_overrun),
        cmocka_unit_test(fields_agree_with_libibmad),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
