/* Each XDR plane has its own light and bit errors, but a fault of its cable is told of once. */
#include "model/planes.h"
#include "check/rules/physical/physical.h"

static const struct fault *fault_on_plane(const struct check *planes, const struct fm_port *port,
                                          enum fault_kind kind, bool of_sender)
{
    const struct fault *fault = port ? facts_at(planes, port)->faults : NULL;
    while (fault && !(fault->port == port && fault->kind == kind && fault->of_sender == of_sender))
        fault = fault->next;
    return fault;
}

static bool is_worse(const struct fault *a, const struct fault *b)
{
    return a->only_explains != b->only_explains ? b->only_explains : a->severity > b->severity;
}

/* The worst plane speaks for all that have this fault. */
static void join_fault(struct check *check, const struct fm_port *port, enum fault_kind kind,
                       bool of_sender)
{
    const struct fault *worst = NULL;
    unsigned planes = 0;
    for (unsigned plane = 0; plane < FM_PLANES; plane++) {
        const struct fault *fault =
            fault_on_plane(check->of_planes, fm_port_plane(port, plane), kind, of_sender);
        planes |= fault ? 1U << plane : 0;
        worst = fault && (!worst || is_worse(fault, worst)) ? fault : worst;
    }
    if (!worst)
        return;
    struct fault joined = *worst;
    joined.next = NULL;
    joined.port = port;
    joined.far = worst->far ? port_in_view(check->fabric, worst->far) : NULL;
    if (planes & (planes - 1))
        joined.text =
            keep_evidence(check, "%s (this holds for %s)", joined.text, planes_label(planes).text);
    add_fault(check, joined);
}

void join_faults_of_planes(struct check *check)
{
    for (enum fault_kind kind = FAULT_HEAT; kind <= FAULT_NO_LINK; kind++) {
        FOR_EACH_PORT (port, check->fabric) {
            join_fault(check, port, kind, false);
            if (kind == FAULT_LIGHT)
                join_fault(check, port, kind, true);
        }
    }
}
