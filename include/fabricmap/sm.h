/* The subnet managers of a fabric that has FM_PART_SMS. */
#ifndef FABRICMAP_SM_H
#define FABRICMAP_SM_H

#include <fabricmap/fabric.h>

FM_BEGIN_DECLS

enum fm_sm_state {
    FM_SM_UNKNOWN, /* it advertises itself, but gave no usable SMInfo */
    FM_SM_INACTIVE,
    FM_SM_DISCOVERING,
    FM_SM_STANDBY,
    FM_SM_MASTER,
};

/* "master"; NULL for an unknown state. */
const char *fm_sm_state_name(enum fm_sm_state state);

struct fm_sm {
    const struct fm_port *port;
    enum fm_sm_state state;
    int32_t priority; /* FM_UNKNOWN without SMInfo, as is the activity count */
    int64_t activity;
    bool working;    /* it is a standby, or a master whose SA was not seen to fail */
    bool preferred;  /* it should be master: the highest priority, and then the lowest GUID */
    bool successor;  /* the standby that would take over */
    bool unexpected; /* see fm_sm_list_allow */
};

struct fm_sm_list;

/*
 * The caller frees the list, which points into the fabric. It is empty if the fabric lacks
 * FM_PART_SMS.
 */
struct fm_sm_list *fm_sm_list_new(const struct fm_fabric *fabric, struct fm_error *error);

/*
 * Marks the SMs that are not on these NODES (see check.h) as unexpected, and prefers the best of
 * the others. NULL allows all. Fails only for want of memory.
 */
bool fm_sm_list_allow(struct fm_sm_list *list, const char *nodes, struct fm_error *error);

/* Takes NULL. */
void fm_sm_list_free(struct fm_sm_list *list);

/* Masters come first, then standbys in the order in which they would take over. NULL past the end.
 */
const struct fm_sm *fm_sm_list_get(const struct fm_sm_list *list, size_t index);

FM_END_DECLS
#endif
