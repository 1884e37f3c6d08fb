#include "scan/paths.h"

#include <string.h>

enum { BY_DLID = 1 << 4, BY_SLID = 1 << 5, BY_REVERSIBLE = 1 << 11, BY_PATH_COUNT = 1 << 12 };
#define PATH_RECORD_REVERSIBLE ((enum fm_field)FM_FIELD(49, 0, 1))

/* A table of all paths is hard work for the SA, and a hung SA is common. */
enum { TRIES = 2 };

struct fm_request paths_request(const struct fm_context *context, uint16_t lid,
                                uint8_t record[PATH_RECORD_SIZE])
{
    const struct fm_local_port *local = fm_context_port(context);
    memset(record, 0, PATH_RECORD_SIZE);
    fm_field_set(record, FM_PATH_RECORD_SLID, local->lid);
    fm_field_set(record, FM_PATH_RECORD_DLID, lid);
    fm_field_set(record, PATH_RECORD_REVERSIBLE, 1);
    fm_field_set(record, FM_PATH_RECORD_PATH_COUNT, 1);
    return FM_INIT(fm_request, .to = {.lid = local->sm_lid, .sl = local->sm_sl},
                   .attribute = FM_ATTR_PATH_RECORD,
                   .method = lid ? FM_METHOD_GET : FM_METHOD_GET_TABLE,
                   .component_mask = BY_SLID | BY_REVERSIBLE | BY_PATH_COUNT | (lid ? BY_DLID : 0),
                   .data = record, .data_length = PATH_RECORD_SIZE, .tries = TRIES);
}

void paths_keep(struct fm_context *context, const struct fm_reply *reply)
{
    struct destinations *known = context_destinations(context);
    for (size_t i = 0; reply->record_size >= PATH_RECORD_SIZE && i < reply->record_count; i++) {
        const uint8_t *record = reply->data + i * reply->record_size;
        uint64_t lid = fm_field_get(record, FM_PATH_RECORD_DLID);
        if (lid > FM_MAX_UNICAST_LID)
            continue;
        known->of[lid].sl = (uint8_t)fm_field_get(record, FM_PATH_RECORD_SL);
        known->of[lid].path_is_fresh = true;
        known->some_level_is_not_0 |= known->of[lid].sl != 0;
    }
}

void paths_expire(struct fm_context *context)
{
    context_destinations(context)->stale_at = 0;
}
