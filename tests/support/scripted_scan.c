#include "support/scripted_scan.h"

#include <stdlib.h>

struct scripted_scan rig;

int rig_set_up(void **state)
{
    (void)state;
    rig = (struct scripted_scan){.wire = scripted_leaf_spine(4, 2, 3),
                                 .options.size = sizeof rig.options,
                                 .scan.size = sizeof rig.scan};
    return 0;
}

int rig_tear_down(void **state)
{
    (void)state;
    fm_fabric_free(rig.fabric);
    fm_context_close(rig.context);
    scripted_free(rig.wire);
    return 0;
}

void rig_use(struct scripted_fabric *wire)
{
    fm_context_close(rig.context);
    rig.context = NULL;
    scripted_free(rig.wire);
    rig.wire = wire;
}

struct fm_fabric *rig_discover(void)
{
    fm_fabric_free(rig.fabric);
    fm_context_close(rig.context);
    rig.context = scripted_open(rig.wire, &rig.options);
    rig.fabric = fm_discover(rig.context, &rig.scan, &rig.error);
    return rig.fabric;
}

struct scripted_node *rig_node(const char *description)
{
    return scripted_find(rig.wire, description);
}

const struct fm_port *rig_found_port(const char *name, unsigned number)
{
    const struct fm_node *node = fm_fabric_find(rig.fabric, name, NULL, &rig.error);
    if (!node) {
        fail_msg("%s", rig.error.message);
        abort();
    }
    return fm_node_port(node, number);
}

void rig_assert_gaps(const char *expected)
{
    assert_non_null(rig.fabric);
    struct capture capture;
    FILE *stream = capture_start(&capture);
    for (size_t i = 0; i < fm_fabric_gap_count(rig.fabric); i++)
        fprintf(stream, "%s%s", i ? "; " : "", fm_gap_label(fm_fabric_gap(rig.fabric, i)).text);
    assert_string_equal(capture_end(&capture), expected);
    free(capture.text);
}

void rig_assert_whole(void)
{
    rig_assert_gaps("");
    assert_int_equal(fm_fabric_node_count(rig.fabric), rig.wire->nodes.count);
    for (size_t i = 0; i < rig.wire->nodes.count; i++) {
        const struct scripted_node *node = rig.wire->nodes.items[i];
        for (unsigned number = 1; number <= node->port_count; number++) {
            const struct scripted_port *peer = node->ports[number].peer;
            assert_ptr_equal(rig_found_port(node->description, number)->peer,
                             peer ? rig_found_port(peer->node->description, peer->number) : NULL);
        }
    }
}
