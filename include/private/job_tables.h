/* A job's paths need the forwarding tables of only some switches. */
#ifndef PRIVATE_JOB_TABLES_H
#define PRIVATE_JOB_TABLES_H

#include <fabricmap/fabric.h>

/*
 * Marks, by node index, the switches that traffic among the hosts can reach and whose tables the
 * fabric lacks. Once those are read, they may lead to more.
 */
bool job_find_unread_tables(const struct fm_fabric *fabric, const char *hosts, bool *wanted,
                            struct fm_error *error);

#endif
