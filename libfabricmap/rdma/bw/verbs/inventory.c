#include "rdma/bw/verbs/inventory.h"

bool inventory_take(struct inventory *inventory, const struct fm_bw_options *options,
                    struct fm_error *error)
{
    *inventory = (struct inventory){0};
    const char *named[] = {options->device, options->peer_device, NULL};
    if (options->device)
        inventory->host = fm_host_read(&FM_INIT(fm_host_options, .only = named), NULL);
    /* Also after a wrong name, so that the right ones can be listed. */
    if (!inventory->host && !(inventory->host = fm_host_read(NULL, error)))
        return false;
    inventory->devices = fm_host_devices(inventory->host);
    /* Only IPoIB needs them, and a test can do without it. */
    if (getifaddrs(&inventory->interfaces) != 0)
        inventory->interfaces = NULL;
    return true;
}

void inventory_free(struct inventory *inventory)
{
    freeifaddrs(inventory->interfaces);
    fm_host_free(inventory->host);
}
