/* What `fabricmap routes` shows. */
#ifndef PRIVATE_ROUTES_REPORT_H
#define PRIVATE_ROUTES_REPORT_H

#include <fabricmap/json.h>
#include <private/selection.h>

/*
 * Each tier's oversubscription, and the switches whose routes spread least evenly, or all of them.
 * With a selection, the text has each uplink of those switches instead.
 */
bool write_balance_text(const struct fm_fabric *fabric, const struct selection *switches, bool all,
                        FILE *stream, struct fm_error *error);
bool write_balance_json(const struct fm_fabric *fabric, const struct selection *switches,
                        struct fm_json *json, struct fm_error *error);

/* Whose routes cross the link at each selected port, in each direction. */
bool write_crossings_text(const struct fm_fabric *fabric, const struct selection *ports,
                          FILE *stream, struct fm_error *error);
bool write_crossings_json(const struct fm_fabric *fabric, const struct selection *ports,
                          struct fm_json *json, struct fm_error *error);

#endif
