/* The command that starts an agent on a host. We run no shell, and give none a word to expand. */
#ifndef RDMA_BW_LAUNCHER_H
#define RDMA_BW_LAUNCHER_H

#include <limits.h>
#include <private/bw_hosts.h>
#include <sys/types.h>
#include <wordexp.h>

/* All zeros is a closed one. */
struct launcher {
    wordexp_t words;
    char program[PATH_MAX];
};

/* Whether it means only itself, to a remote shell and as an argument. `others` may be in it too. */
bool is_plain_word(const char *word, const char *others);

bool launcher_open(struct launcher *launcher, const struct cluster_options *options,
                   struct fm_error *error);
void launcher_close(struct launcher *launcher);

/* Returns a socket for all three of its streams, or -1. It leads a session of its own. */
int launcher_start(const struct launcher *launcher, const char *host, pid_t *pid,
                   struct fm_error *error);

#endif
