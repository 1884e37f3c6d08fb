/* Sets of PortInfo. */
#include <fabricmap/port_control.h>

#include "base/memory.h"

#include <fabricmap/dump.h>
#include <fabricmap/smp.h>
#include <string.h>

#define LINK_DOWN_DEFAULT ((enum fm_field)FM_FIELD(33, 4, 4))
#define CLIENT_REREGISTER ((enum fm_field)FM_FIELD(51, 0, 1))
#define MELLANOX_STATE_CHANGE ((enum fm_field)FM_FIELD(3, 7, 1))

enum { NO_EXTENDED_SPEED = 30, STATUS_BAD_VALUE = 0x1c };

/* In these, a Set takes 0 for "leave it", and the value that was read for a command. */
static const enum fm_field commands[] = {
    FM_PORT_INFO_STATE,
    FM_PORT_INFO_PHYSICAL_STATE,
    LINK_DOWN_DEFAULT,
    FM_PORT_INFO_WIDTH_ENABLED,
    FM_PORT_INFO_SPEED_ENABLED,
    FM_PORT_INFO_EXT_SPEED_ENABLED,
    FM_PORT_INFO_EXT2_SPEED_ENABLED,
    CLIENT_REREGISTER,
};

static bool is_command(enum fm_field field)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (commands[i] == field)
            return true;
    return false;
}

static bool holds(enum fm_field field, uint64_t wanted, const uint8_t *info)
{
    uint64_t now = fm_field_get(info, field);
    if (!is_command(field))
        return now == wanted;
    if (field == FM_PORT_INFO_PHYSICAL_STATE && wanted == FM_PHYSICAL_POLLING)
        return now != FM_PHYSICAL_DISABLED;
    /* The port and the SM move on by themselves from a state that was set. */
    if (field == FM_PORT_INFO_STATE)
        return now >= wanted;
    /* All ones means whatever is supported, and reads back as that. */
    bool symbolic = wanted == (UINT64_C(1) << FM_FIELD_BITS(field)) - 1 ||
                    (field == FM_PORT_INFO_EXT_SPEED_ENABLED && wanted == NO_EXTENDED_SPEED);
    return now == wanted || !wanted || symbolic;
}

static bool took_effect(const struct fm_request *set, const struct fm_reply *current)
{
    struct fm_dump dump = {FM_ATTR_PORT_INFO, FM_DUMP_KEYS, set->data};
    struct fm_dump_field field = {.size = sizeof field};
    for (size_t i = 0; fm_dump_field(&dump, i, &field); i++)
        if (!holds(field.field, field.value, current->data))
            return false;
    return true;
}

/* A link that was told to train again looks the same afterwards, whether it did or not. */
static bool restarts_link(const uint8_t *before, const uint8_t *set)
{
    return fm_field_get(set, FM_PORT_INFO_STATE) == FM_PORT_DOWN ||
           (fm_field_get(set, FM_PORT_INFO_PHYSICAL_STATE) == FM_PHYSICAL_POLLING &&
            fm_field_get(before, FM_PORT_INFO_PHYSICAL_STATE) != FM_PHYSICAL_DISABLED);
}

static bool fail_not_taken(const uint8_t *info, enum fm_field setting, struct fm_error *error)
{
    struct fm_dump dump = {FM_ATTR_PORT_INFO, 0, info};
    struct fm_dump_field field = {.size = sizeof field};
    for (size_t i = 0; fm_dump_field(&dump, i, &field); i++)
        if (field.field == setting)
            return fm_fail(error, FM_ERROR_REFUSED,
                           "the port accepted the Set, but its %s reads back as %s; it may not "
                           "support the value",
                           field.name, field.text);
    return fm_fail(error, FM_ERROR_REFUSED, "the port accepted the Set, but lacks that field");
}

/*
 * An SMA may refuse a Set that repeats an unassigned LID, 0 or 0xffff. The stand-in is the one that
 * infiniband-diags sends, so adapters are known to take it. False if there was nothing to replace.
 */
static bool stand_in_for_lids(const struct fm_port_status *status, uint8_t *data)
{
    static const enum fm_field lids[] = {FM_PORT_INFO_LID, FM_PORT_INFO_SM_LID};
    if (status->port && fm_field_get(status->node_info, FM_NODE_INFO_TYPE) == FM_NODE_SWITCH)
        return false;
    bool replaced = false;
    for (size_t i = 0; i < COUNT_OF(lids); i++) {
        uint64_t lid = fm_field_get(data, lids[i]);
        if (!lid || lid > FM_MAX_UNICAST_LID) {
            fm_field_set(data, lids[i], FM_STAND_IN_LID);
            replaced = true;
        }
    }
    return replaced;
}

bool fm_port_change(struct fm_context *context, struct fm_port_status *status,
                    const struct fm_port_setting *settings, size_t count, bool *read_back,
                    struct fm_error *error)
{
    uint8_t data[FM_SMP_DATA_SIZE];
    memcpy(data, status->info, sizeof data);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fm_field_set(data, commands[i], 0);
    for (size_t i = 0; i < count; i++)
        fm_field_set(data, settings[i].field, settings[i].value);
    if (fm_field_get(status->info, FM_PORT_INFO_PHYSICAL_STATE) == FM_PHYSICAL_DISABLED)
        stand_in_for_lids(status, data);

    struct fm_request request = FM_INIT(
        fm_request, .to = status->to, .attribute = FM_ATTR_PORT_INFO, .method = FM_METHOD_SET,
        .modifier = fm_smp_port_modifier(status->port, status->capabilities), .data = data,
        .data_length = sizeof data,
        .took_effect = restarts_link(status->info, data) ? NULL : took_effect);
    struct fm_error why;
    const struct fm_reply *reply = fm_query(context, &request, &why);
    if (!reply && why.mad_status == STATUS_BAD_VALUE && stand_in_for_lids(status, data))
        reply = fm_query(context, &request, &why);
    if (!reply && error)
        *error = why;
    if (!reply)
        return false;
    memcpy(status->info, reply->data, sizeof status->info);
    *read_back =
        fm_smp_get(context, &status->to, FM_ATTR_PORT_INFO, request.modifier, status->info, NULL);
    for (size_t i = 0; i < count; i++)
        if (!holds(settings[i].field, settings[i].value, status->info))
            return fail_not_taken(status->info, settings[i].field, error);
    return true;
}

static bool fdr10_took_effect(const struct fm_request *set, const struct fm_reply *current)
{
    return fm_field_get(set->data, FM_MELLANOX_FDR10_ENABLED) ==
           fm_field_get(current->data, FM_MELLANOX_FDR10_ENABLED);
}

bool fm_port_enable_fdr10(struct fm_context *context, struct fm_port_status *status, bool enabled,
                          struct fm_error *error)
{
    if (fm_context_options(context)->skip_fdr10)
        return fm_fail(error, FM_ERROR_INPUT,
                       "MLX_EPI=false in ibdiag.conf forbids the vendor SMP that sets FDR10");
    if (!status->has_mellanox)
        return fm_fail(error, FM_ERROR_INPUT, "the node at %s has no FDR10 setting",
                       fm_address_label(&status->to).text);
    uint8_t data[FM_SMP_DATA_SIZE];
    memcpy(data, status->mellanox, sizeof data);
    fm_field_set(data, MELLANOX_STATE_CHANGE, 1);
    fm_field_set(data, FM_MELLANOX_FDR10_ENABLED, enabled);
    struct fm_request request =
        FM_INIT(fm_request, .to = status->to, .attribute = FM_ATTR_MELLANOX_PORT_INFO,
                .method = FM_METHOD_SET, .modifier = status->port, .data = data,
                .data_length = sizeof data, .took_effect = fdr10_took_effect);
    return fm_query(context, &request, error) &&
           fm_smp_get(context, &status->to, request.attribute, status->port, status->mellanox,
                      error) &&
           (fm_field_get(status->mellanox, FM_MELLANOX_FDR10_ENABLED) == enabled ||
            fm_fail(error, FM_ERROR_REFUSED, "the port accepted the Set, but FDR10 is unchanged"));
}
