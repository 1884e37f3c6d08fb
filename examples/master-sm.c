/* Names the master subnet manager. It is found by directed routes, so the SA may be dead. */
#include <fabricmap/fabricmap.h>

int main(void)
{
    struct fm_error error;
    struct fm_scan_options options = FM_INIT(fm_scan_options, .parts = FM_PART_SMS);
    struct fm_context *context = fm_context_open(NULL, &error);
    struct fm_fabric *fabric = context ? fm_discover(context, &options, &error) : NULL;
    struct fm_sm_list *managers = fabric ? fm_sm_list_new(fabric, &error) : NULL;

    const struct fm_sm *first = managers ? fm_sm_list_get(managers, 0) : NULL;
    bool found = first && first->state == FM_SM_MASTER;
    if (found)
        printf("%s, LID %d\n", first->port->node->name, first->port->lid);
    else
        fprintf(stderr, "%s\n", managers ? "no master answers" : error.message);

    fm_sm_list_free(managers);
    fm_fabric_free(fabric);
    fm_context_close(context);
    return found ? 0 : 1;
}
