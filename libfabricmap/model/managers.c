#include "model/managers.h"

#include "base/memory.h"
#include "model/lids.h"

#include <private/selection.h>

#include <stdlib.h>

struct fm_sm_list {
    const struct fm_fabric *fabric;
    ARRAY(struct fm_sm) sms;
};

const char *fm_sm_state_name(enum fm_sm_state state)
{
    static const char *const names[] = {NULL, "inactive", "discovering", "standby", "master"};
    return (size_t)state < COUNT_OF(names) ? names[state] : NULL;
}

uint16_t port_sm_lid(const struct fm_port *port)
{
    const uint8_t *info = port ? fm_port_capabilities(port) : NULL;
    uint64_t lid = info ? fm_field_get(info, FM_PORT_INFO_SM_LID) : 0;
    return lid <= FM_MAX_UNICAST_LID ? (uint16_t)lid : 0;
}

struct sa_answer sa_answer_of(const struct fm_fabric *fabric)
{
    const struct fm_port *origin = fm_fabric_origin(fabric);
    if (origin && fm_port_attribute(origin, FM_ATTR_PATH_RECORD, NULL))
        return (struct sa_answer){SA_ANSWERED, NULL};
    const struct fm_gap *gap;
    for (size_t i = 0; (gap = fm_fabric_gap(fabric, i)); i++) {
        if (gap->attribute != FM_ATTR_PATH_RECORD || gap->cause == FM_ERROR_STOPPED)
            continue;
        /* Partitions can leave a port with no path to itself, and saying so is an answer. */
        bool no_path = gap->cause == FM_ERROR_REFUSED && gap->mad_status == FM_STATUS_SA_NO_RECORDS;
        return (struct sa_answer){no_path ? SA_ANSWERED : SA_FAILED, gap};
    }
    return (struct sa_answer){SA_NOT_ASKED, NULL};
}

struct fm_sm sm_at(const struct fm_port *port)
{
    struct fm_sm sm = {.port = port, .priority = FM_UNKNOWN, .activity = FM_UNKNOWN};
    const uint8_t *info = fm_port_attribute(port, FM_ATTR_SM_INFO, NULL);
    if (!info)
        return sm;
    enum fm_sm_state state = FM_SM_INACTIVE + (unsigned)fm_field_get(info, FM_SM_INFO_STATE);
    sm.state = fm_sm_state_name(state) ? state : FM_SM_UNKNOWN;
    sm.priority = (int32_t)fm_field_get(info, FM_SM_INFO_PRIORITY);
    sm.activity = (int64_t)fm_field_get(info, FM_SM_INFO_ACTIVITY);
    return sm;
}

static int by_election(const struct fm_sm *a, const struct fm_sm *b)
{
    int order = COMPARE(b->priority, a->priority);
    return order ? order : COMPARE(a->port->guid, b->port->guid);
}

static int masters_first(const void *left, const void *right)
{
    const struct fm_sm *a = left;
    const struct fm_sm *b = right;
    return a->state != b->state ? COMPARE(b->state, a->state) : by_election(a, b);
}

static void assign_roles(struct fm_sm_list *list)
{
    bool sa_failed = sa_answer_of(list->fabric).outcome == SA_FAILED;
    struct fm_sm *preferred = NULL;
    for (size_t i = 0; i < list->sms.count && list->sms.items[i].state >= FM_SM_STANDBY; i++) {
        struct fm_sm *sm = &list->sms.items[i];
        bool is_standby = sm->state == FM_SM_STANDBY;
        sm->working = is_standby || !sa_failed;
        sm->successor = is_standby && (!i || sm[-1].state == FM_SM_MASTER);
        sm->preferred = false;
        if (!sm->unexpected && (!preferred || by_election(sm, preferred) < 0))
            preferred = sm;
    }
    if (preferred)
        preferred->preferred = true;
}

/* Each plane of an XDR adapter advertises its one SM. */
static bool is_further_plane(const struct fm_sm_list *list, const struct fm_port *port)
{
    return list->sms.count &&
           are_planes_of_one_port(list->sms.items[list->sms.count - 1].port, port);
}

struct fm_sm_list *fm_sm_list_new(const struct fm_fabric *fabric, struct fm_error *error)
{
    struct fm_sm_list *list = calloc(1, sizeof *list);
    bool ok = list != NULL;
    bool has_sms = fm_fabric_parts(fabric) & FM_PART_SMS;
    for (const struct fm_port *port = NULL; ok && (port = fm_fabric_next_port(fabric, port));)
        if (has_sms && fm_port_has_sm(port) && !is_further_plane(list, port))
            ok = ARRAY_PUSH(list->sms, sm_at(port));
    if (!ok) {
        fm_sm_list_free(list);
        fm_fail_memory(error);
        return NULL;
    }
    ARRAY_SORT(list->sms, masters_first);
    list->fabric = fabric;
    assign_roles(list);
    return list;
}

bool fm_sm_list_allow(struct fm_sm_list *list, const char *nodes, struct fm_error *error)
{
    struct selection *allowed = nodes ? select_any_nodes(list->fabric, nodes, error) : NULL;
    if (nodes && !allowed)
        return false;
    for (size_t i = 0; i < list->sms.count; i++)
        list->sms.items[i].unexpected = !selection_has_port(allowed, list->sms.items[i].port);
    selection_free(allowed);
    assign_roles(list);
    return true;
}

void fm_sm_list_free(struct fm_sm_list *list)
{
    if (list)
        free(list->sms.items);
    free(list);
}

const struct fm_sm *fm_sm_list_get(const struct fm_sm_list *list, size_t index)
{
    return index < list->sms.count ? &list->sms.items[index] : NULL;
}
