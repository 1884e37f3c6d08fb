/* A plan, as its files put it. What its names and labels mean depends on the fabric. */
#ifndef MODEL_PLAN_H
#define MODEL_PLAN_H

#include "base/memory.h"
#include "model/hardware.h"

#include <fabricmap/plan.h>
#include <private/stated_rate.h>

enum { PLAN_MAX_CABLES = 1 << 20, PLAN_MAX_NAME = 160, PLAN_MAX_LABEL = 40 };

struct plan_end {
    const char *node;        /* a name, a host or a GUID */
    const char *device;      /* "mlx5_0" on a host; else NULL */
    const char *label;       /* the port as written, if it is open or stated */
    const char *location;    /* "rack 7, U12"; or NULL */
    const char *file_id;     /* what a topology file calls the node; else NULL */
    uint64_t guid;           /* of the node or the port; or 0 */
    uint32_t identity;       /* tells the nodes of a saved fabric apart; else 0 */
    uint8_t type;            /* an enum fm_node_type, where the file says */
    uint8_t blade;           /* of a director; else 0 */
    uint8_t chip;            /* the 2 of "U2": a chip of a switch, or an adapter of a host; or 0 */
    struct panel_label port; /* of depth 0 if only a device is named */
    bool is_open;            /* only the fabric can show what its label means */
    bool is_stated;          /* the user has said what its label means */
};

struct plan_source {
    const char *name; /* "plan.csv", or "plan.xlsx[Sheet1]" */
    bool logical;     /* its port numbers are never panel labels */
};

struct plan_cable {
    struct plan_end ends[2];
    struct stated_rate rate;
    const struct plan_source *source;
    unsigned row;   /* or 0 */
    const char *id; /* what is printed on it; or NULL */
};

/* Something in a file that is not in the plan. */
struct plan_remark {
    const char *text;
    bool incomplete; /* cables may be lacking because of it */
};

struct fm_plan {
    struct arena arena;
    ARRAY(struct plan_cable) cables;
    ARRAY(struct plan_remark) remarks;
    uint32_t identities; /* how many are given out */
};

/* sheet may be NULL. */
struct plan_source *plan_add_source(struct fm_plan *plan, const char *file, const char *sheet,
                                    struct fm_error *error);

/* Copies the cable's text. */
bool plan_add_cable(struct fm_plan *plan, struct plan_cable cable, struct fm_error *error);

bool plan_add_remark(struct fm_plan *plan, bool incomplete, struct fm_error *error,
                     const char *format, ...) FM_PRINTF(4);

/* Whether the gap is in the links, and not in counters or the like. */
bool gap_may_hide_cable(const struct fm_gap *gap);

/* "plan.csv:17" */
struct fm_label plan_row_label(const struct plan_cable *cable);

/* "4xHDR", "HDR" or "200 Gb/s"; empty if the rate is left open. */

#endif
