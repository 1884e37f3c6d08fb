/* The P_Key that GMPs are sent with. */
#ifndef TRANSPORT_PKEYS_H
#define TRANSPORT_PKEYS_H

#include "mad/pkey.h"

#include <fabricmap/context.h>

/* The SM may change the local port's table at any time. */
void pkeys_update(struct fm_context *context);

/* The index of a partition in the local port's table, as a full member if it can be; else 0. */
uint16_t pkey_index_of(const struct fm_context *context, uint16_t pkey);

/* The index that the options name, or that of the default partition. Fails if it is empty. */
bool pkey_choose(const struct fm_context *context, uint16_t *index, struct fm_error *error);

/* The P_Key at that index; DEFAULT_PKEY if there is none. */
uint16_t pkey_in_use(const struct fm_context *context);

/* Adds to the error of an unanswered GMP, if the P_Key may be the cause. */
void pkey_explain_silence(const struct fm_context *context, struct fm_error *error);

#endif
