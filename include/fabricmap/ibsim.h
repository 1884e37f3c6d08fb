/* A fabric as a file for the ibsim simulator, which cannot read most real dumps as they are. */
#ifndef FABRICMAP_IBSIM_H
#define FABRICMAP_IBSIM_H

#include <fabricmap/fabric.h>
#include <stdio.h>

FM_BEGIN_DECLS

struct fm_ibsim;

/* Works out how ibsim can serve a fabric. The caller frees the result, before the fabric. */
struct fm_ibsim *fm_ibsim_new(const struct fm_fabric *fabric, struct fm_error *error);

/* Takes NULL. */
void fm_ibsim_free(struct fm_ibsim *ibsim);

/*
 * Writes the topology file. The caller checks the stream for errors. ibsim reads all of it but the
 * LIDs of routers.
 */
void fm_ibsim_write(const struct fm_ibsim *ibsim, FILE *stream);

/* One line for each way in which the simulated fabric differs. NULL past the end. */
const char *fm_ibsim_note(const struct fm_ibsim *ibsim, size_t index);

/* The node that is written first, where programs attach unless SIM_HOST names another. */
const struct fm_node *fm_ibsim_first_node(const struct fm_ibsim *ibsim);

/* What SIM_HOST and ibsim's console call a node: its file_id, wherever ibsim can take that. */
const char *fm_ibsim_id(const struct fm_ibsim *ibsim, const struct fm_node *node);

/*
 * The GUID in a node's record. ibsim refuses one that repeats, so such a node is defined with a
 * spare GUID and gets its own from a "do Guid" line. A node without a GUID keeps the spare one.
 */
uint64_t fm_ibsim_unique_guid(const struct fm_ibsim *ibsim, const struct fm_node *node);

FM_END_DECLS
#endif
