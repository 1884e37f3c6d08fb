/* Discovery of a scripted fabric, for a test that has these as its cmocka fixture. */
#ifndef SUPPORT_SCRIPTED_SCAN_H
#define SUPPORT_SCRIPTED_SCAN_H

#include "support/scripted_fabric.h"
#include "support/testing.h"

struct scripted_scan {
    struct scripted_fabric *wire; /* four leaves with three hosts each, and two spines */
    struct fm_options options;
    struct fm_scan_options scan;
    struct fm_context *context;
    struct fm_fabric *fabric;
    struct fm_error error;
};

extern struct scripted_scan rig;

int rig_set_up(void **state);
int rig_tear_down(void **state);
#define RIG_TEST(name) cmocka_unit_test_setup_teardown(name, rig_set_up, rig_tear_down)

/* Puts another fabric in place of the usual one. */
void rig_use(struct scripted_fabric *wire);
/* Leaves the result in rig.fabric, and returns it. */
struct fm_fabric *rig_discover(void);

struct scripted_node *rig_node(const char *description);
const struct fm_port *rig_found_port(const char *name, unsigned number);

/* The map has no gap, and has just the nodes and links of the wire. Descriptions must be unique. */
void rig_assert_whole(void);
/* The gaps, joined by "; ". */
void rig_assert_gaps(const char *expected);

#endif
