/* What the baseline has and the fabric lacks, in the words of diff. */
#include "check/diff/diff.h"
#include "check/rules/period.h"

void check_losses(struct check *check)
{
    if (!check->options.baseline)
        return;
    check_allocated(check, diff_losses(&check->period->match, check->findings));
    FOR_EACH_PORT (port, check->fabric)
        if (is_marked(check, port, MARK_VACANT) && former_peer(check->period, port))
            mark_port(check, port, MARK_EXPLAINED);
}
