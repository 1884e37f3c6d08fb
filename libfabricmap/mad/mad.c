#include "mad/header.h"

#include "base/memory.h"

#include <string.h>

enum { IBSIM_INTACT_BYTES = 224 };

size_t mad_data_offset(unsigned mgmt_class)
{
    if (class_is_smp(mgmt_class) || mgmt_class == FM_CLASS_PMA)
        return 64;
    if (mgmt_class == FM_CLASS_SA)
        return 56;
    return class_has_oui(mgmt_class) ? 40 : COMMON_HEADER_SIZE;
}

static size_t data_size(unsigned mgmt_class)
{
    return class_is_smp(mgmt_class) ? FM_SMP_DATA_SIZE : FM_MAD_SIZE - mad_data_offset(mgmt_class);
}

static bool check_request(const struct fm_request *request, struct fm_error *error)
{
    const struct fm_address *to = &request->to;
    unsigned mgmt_class = FM_ATTRIBUTE_CLASS(request->attribute);
    if (!mgmt_class || mgmt_class == CLASS_DIRECTED_SMP)
        return fm_fail(error, FM_ERROR_INPUT, "the request names no attribute");
    if (to->directed && mgmt_class != FM_CLASS_SMP)
        return fm_fail(error, FM_ERROR_INPUT, "%s cannot take a directed route: give a LID",
                       fm_attribute_label(request->attribute).text);
    if (to->directed && to->route.hops > FM_MAX_HOPS)
        return fm_fail(error, FM_ERROR_INPUT, "a directed route has at most %d hops", FM_MAX_HOPS);
    if ((!to->directed && !to->lid) || to->lid > FM_MAX_UNICAST_LID)
        return fm_fail(error, FM_ERROR_INPUT, "%u is not a unicast LID (1 to %d)", to->lid,
                       FM_MAX_UNICAST_LID);
    if (request->data_length > data_size(mgmt_class))
        return fm_fail(error, FM_ERROR_INPUT, "%zu bytes do not fit in %s", request->data_length,
                       fm_attribute_label(request->attribute).text);
    return true;
}

static void set_route(uint8_t *mad, const struct fm_route *route)
{
    fm_field_set(mad, MAD_CLASS, CLASS_DIRECTED_SMP);
    fm_field_set(mad, SMP_HOP_COUNT, route->hops);
    fm_field_set(mad, SMP_DIRECTED_SLID, PERMISSIVE_LID);
    fm_field_set(mad, SMP_DIRECTED_DLID, PERMISSIVE_LID);
    memcpy(mad + SMP_INITIAL_PATH + 1, route->ports, route->hops);
}

bool fm_mad_build(const struct fm_request *given, uint32_t tid, uint64_t key,
                  uint8_t mad[FM_MAD_SIZE], struct fm_error *error)
{
    struct fm_request request;
    sized_copy(&request, sizeof request, given);
    if (!check_request(&request, error))
        return false;

    unsigned mgmt_class = FM_ATTRIBUTE_CLASS(request.attribute);
    memset(mad, 0, FM_MAD_SIZE);
    fm_field_set(mad, MAD_BASE_VERSION, 1);
    fm_field_set(mad, MAD_CLASS, mgmt_class);
    fm_field_set(mad, MAD_CLASS_VERSION, mgmt_class == FM_CLASS_SA ? 2 : 1);
    fm_field_set(mad, MAD_METHOD, request.method ? request.method : FM_METHOD_GET);
    fm_field_set(mad, MAD_TID, tid);
    fm_field_set(mad, MAD_ATTRIBUTE_ID, FM_ATTRIBUTE_ID(request.attribute));
    fm_field_set(mad, MAD_MODIFIER, request.modifier);
    if (request.to.directed)
        set_route(mad, &request.to.route);
    if (mgmt_class == FM_CLASS_SMP)
        fm_field_set(mad, SMP_M_KEY, key);
    if (mgmt_class == FM_CLASS_SA) {
        fm_field_set(mad, SA_KEY, key);
        fm_field_set(mad, SA_COMPONENT_MASK, request.component_mask);
    }
    if (class_has_oui(mgmt_class))
        fm_field_set(mad, VENDOR_OUI, request.vendor_oui);
    if (request.data_length)
        memcpy(mad + mad_data_offset(mgmt_class), request.data, request.data_length);
    return true;
}

static void count_table(struct fm_reply *reply, size_t data_length)
{
    reply->record_size = 8 * fm_field_get(reply->mad, SA_RECORD_WORDS);
    reply->record_count = reply->record_size ? data_length / reply->record_size : 0;
    if (!reply->record_size)
        return;
    /*
     * The kernel keeps the header of the first segment when it joins a table. ibsim has no RMPP:
     * its one MAD lacks that mark, and only the first bytes of it are the sender's.
     */
    bool joined = fm_field_get(reply->mad, RMPP_FLAGS) & RMPP_FIRST;
    bool cut = !joined && reply->mad_length > IBSIM_INTACT_BYTES;
    if (cut)
        reply->record_count =
            (IBSIM_INTACT_BYTES - mad_data_offset(FM_CLASS_SA)) / reply->record_size;
    reply->truncated = cut || data_length % reply->record_size != 0;
}

/* An SA reply ends with its last record. */
static bool count_sa_records(struct fm_reply *reply, struct fm_error *error)
{
    size_t data_length = reply->mad_length - mad_data_offset(FM_CLASS_SA);
    if (reply->status) {
        reply->record_size = data_length;
        reply->record_count = 0;
    } else if (reply->method != (METHOD_RESPONSE | FM_METHOD_GET)) {
        count_table(reply, data_length);
    } else if (data_length && data_length >= 8 * fm_field_get(reply->mad, SA_RECORD_WORDS)) {
        reply->record_size = data_length;
    } else {
        return fm_fail(error, FM_ERROR_BAD_REPLY, "the SA's reply ends inside its record");
    }
    return true;
}

bool fm_mad_parse(const uint8_t *mad, size_t length, struct fm_reply *reply, struct fm_error *error)
{
    unsigned mgmt_class = length < COMMON_HEADER_SIZE ? 0 : (unsigned)fm_field_get(mad, MAD_CLASS);
    if (length < (mgmt_class == FM_CLASS_SA ? mad_data_offset(mgmt_class) : FM_MAD_SIZE))
        return fm_fail(error, FM_ERROR_BAD_REPLY, "the reply has only %zu bytes", length);
    if (fm_field_get(mad, MAD_BASE_VERSION) != 1 ||
        !(fm_field_get(mad, MAD_METHOD) & METHOD_RESPONSE))
        return fm_fail(error, FM_ERROR_BAD_REPLY, "the reply is not a response MAD");

    bool directed = mgmt_class == CLASS_DIRECTED_SMP;
    struct fm_reply parsed = {
        .attribute = FM_ATTRIBUTE(directed ? FM_CLASS_SMP : mgmt_class,
                                  (unsigned)fm_field_get(mad, MAD_ATTRIBUTE_ID)),
        .modifier = (uint32_t)fm_field_get(mad, MAD_MODIFIER),
        .tid = (uint32_t)fm_field_get(mad, MAD_TID),
        .method = (uint8_t)fm_field_get(mad, MAD_METHOD),
        .status = (uint16_t)fm_field_get(mad, directed ? SMP_DIRECTED_STATUS : MAD_STATUS),
        .data = mad + mad_data_offset(mgmt_class),
        .record_size = data_size(mgmt_class),
        .record_count = 1,
        .mad = mad,
        .mad_length = length,
    };
    if (mgmt_class == FM_CLASS_SA && !count_sa_records(&parsed, error))
        return false;
    sized_return(reply, &parsed, sizeof parsed);
    return true;
}

static const char *status_meaning(uint16_t status)
{
    static const char *const common[8] = {
        [1] = "class version not supported",
        [2] = "method not supported",
        [3] = "attribute not supported",
        [7] = "invalid field or modifier",
    };
    static const char *const sa[] = {
        [1] = "out of resources", [2] = "invalid request", [3] = "no such record",
        [4] = "too many records", [5] = "invalid GID",     [6] = "too few components",
        [7] = "request denied",
    };
    if (status & FM_STATUS_BUSY)
        return "busy";
    if (status & FM_STATUS_REDIRECT)
        return "redirected";
    if (common[status >> 2 & 7])
        return common[status >> 2 & 7];
    size_t specific = status >> 8;
    return specific && specific < COUNT_OF(sa) ? sa[specific] : "refused";
}

struct fm_label fm_status_label(uint16_t status)
{
    return fm_label_format("%s (status 0x%04x)", status ? status_meaning(status) : "success",
                           status);
}
