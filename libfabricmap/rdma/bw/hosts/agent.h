/* The part that runs on each host. */
#ifndef RDMA_BW_AGENT_H
#define RDMA_BW_AGENT_H

#include "rdma/bw/hosts/lines.h"

/* agent.c. False once nobody listens. */
bool agent_say(const struct line *line);
/* Reports a test that failed without a finding of its own. */
void agent_fail(uint32_t test, const char *code, const char *message);

/* agent_tasks.c. The last two block until the test is over. */
void agent_introduce_host(void);
void agent_serve(const struct task *task);
void agent_measure(const struct task *task);

#endif
