/* The error counters that the kernel shows to every user. */
#include "rdma/local_host.h"

#include <private/counter_table.h>

/* The kernel takes these from PortCounters, where they stop at all ones. It may say "N/A". */
static struct fm_count read_count(const struct sysfs_folder *folder, enum fm_counter counter)
{
    struct fm_count count = {0};
    if (fm_number_parse(sysfs_line(folder, counter_facts(counter)->sysfs, SYSFS_OPTIONAL).text, 10,
                        0, UINT64_MAX, &count.value)) {
        count.bits = FM_FIELD_BITS(counter_facts(counter)->basic);
        count.saturated = count.value == (UINT64_C(1) << count.bits) - 1;
    }
    return count;
}

void host_read_counters(struct fm_host *host)
{
    struct sysfs_folder root = sysfs_root(host);
    for (const struct fm_host_port *port = NULL; (port = host_next_judged(host, port));) {
        if (port->link_layer != FM_LINK_LAYER_INFINIBAND)
            continue;
        struct sysfs_folder folder = sysfs_enter(&root, "class/infiniband/%s/ports/%u/counters",
                                                 port->device->name, port->number);
        struct fm_count *counts = host_alloc(host, FM_COUNTER_LIMIT * sizeof *counts);
        FOR_EACH_COUNTER (counter)
            if (counts && counter_facts(counter)->sysfs)
                counts[counter] = read_count(&folder, counter);
        EDIT(fm_host_port, port)->counters = counts;
    }
}
