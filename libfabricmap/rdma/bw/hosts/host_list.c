/* The hosts that the user named. */
#include "rdma/bw/hosts/cluster.h"

#include <private/patterns.h>
#include <string.h>
#include <sys/param.h>

#define BLANKS " \t\r\n"

enum { MAX_HOSTS = 16384 };

static bool add_host(const char *name, void *user)
{
    struct cluster *cluster = user;
    if (!is_plain_word(name, "@:") || strlen(name) >= HOST_NAME_SIZE - 1)
        return fm_fail(&cluster->error, FM_ERROR_INPUT,
                       "'%s' is not a host's name; give names or lists such as gpu[01-16,20]",
                       name);
    FOR_EACH_ITEM (host, cluster->hosts)
        if (strcmp(host->name, name) == 0)
            return true;
    const char *copy = arena_copy_text(&cluster->arena, name, strlen(name));
    return cluster_allocated(
        cluster, copy && ARRAY_PUSH(cluster->hosts, (struct host){.name = copy, .socket = -1}));
}

static bool add_pattern(struct cluster *cluster, const char *pattern)
{
    double count = pattern_name_count(pattern);
    if (count < 1)
        return fm_fail(&cluster->error, FM_ERROR_INPUT, "'%s' stands for no host", pattern);
    if (count + (double)cluster->hosts.count > MAX_HOSTS)
        return fm_fail(&cluster->error, FM_ERROR_INPUT, "one run takes at most %d hosts",
                       MAX_HOSTS);
    return pattern_expand(pattern, add_host, cluster);
}

bool host_list_read(struct cluster *cluster)
{
    const char *list = cluster->options.hosts;
    while (*(list += strspn(list, BLANKS ","))) {
        size_t length = MIN(pattern_item_length(list), strcspn(list, BLANKS));
        const char *pattern = arena_copy_text(&cluster->arena, list, length);
        if (!cluster_allocated(cluster, pattern) || !add_pattern(cluster, pattern))
            return false;
        list += length;
    }
    return cluster->hosts.count >= 2 ||
           fm_fail(&cluster->error, FM_ERROR_INPUT, "give at least two hosts");
}
