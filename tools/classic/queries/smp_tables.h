/* smpquery's operations that read a table, a block at a time. */
#ifndef CLASSIC_QUERIES_SMP_TABLES_H
#define CLASSIC_QUERIES_SMP_TABLES_H

#include "cli/address.h"

struct smp_query {
    struct cli *cli;
    struct fm_address to;
    unsigned port;
};

bool show_pkeys(const struct smp_query *query);
bool show_guids(const struct smp_query *query);
bool show_sl_to_vl(const struct smp_query *query);
bool show_vl_arbitration(const struct smp_query *query);

#endif
