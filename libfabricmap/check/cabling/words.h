/* How cabling findings name ports, and how they enter the work list. */
#ifndef CHECK_CABLING_WORDS_H
#define CHECK_CABLING_WORDS_H

#include "check/cabling/wiring.h"

/* How many things a message lists before it says "and 5 more". */
enum { LISTED_IN_MESSAGE = 8 };

/* "leaf01 port 6 (panel 3/2; rack 7, U12)". A node that was placed by position has the plan's name.
 */
struct fm_label port_words(const struct wiring *wiring, const struct fm_port *port);
struct fm_label end_words(const struct wiring *wiring, const struct end *end);

/* "cable C-17 from leaf01 port 6", or just the port if the plan gives the cable no ID. */
struct fm_label cable_from_words(const struct wiring *wiring, const struct end *end);
/* " cable C-17", or nothing. */
struct fm_label cable_name(const struct cable *cable);

/* A node's name, with its GUID if the name alone does not identify it. */
struct fm_label node_words(const struct wiring *wiring, const struct fm_node *node);

/* "is Down (Polling)", "holds the cable from ..." or "has no link". */
struct fm_label port_state_words(const struct wiring *wiring, const struct fm_port *port);

/* "is not in the fabric", or less than that if the fabric has gaps. */
const char *absence_words(const struct wiring *wiring);

/* The parts of those words. Each is empty, NULL or FM_UNKNOWN where it does not apply. */
struct fm_label panel_words(const struct fm_port *port);
struct fm_label planned_panel_words(const struct end *end);
const char *location_of(const struct wiring *wiring, const struct fm_port *port);
const char *planned_location(const struct end *end);
int planned_number(const struct end *end);
const struct unit *inferred_unit(const struct wiring *wiring, const struct fm_node *node);

/* Switches first, then by name and port, so that no output depends on how the plan was saved. */
int compare_ports(const struct fm_port *a, const struct fm_port *b);
int compare_ends(const struct end *a, const struct end *b);
struct end *leading_end(struct cable *cable);

/* These add to the newest finding. */
void wiring_at_end(struct wiring *wiring, const struct end *end);
void wiring_append_more(struct wiring *wiring, size_t count);

/* work.c. These start a job of the work list; the last two make it the newest finding's
 * advice. */
void wiring_start_job(struct wiring *wiring, const char *action);
void wiring_advise(struct wiring *wiring, const char *format, ...) FM_PRINTF(2);
void wiring_advise_no_such_port(struct wiring *wiring, const struct end *end);

/* Settles a cable, and lists it under the newest job, from this end. */
void wiring_list_cable(struct wiring *wiring, const struct end *from, enum cable_outcome outcome);
void wiring_list_unplanned(struct wiring *wiring, const struct fm_port *from);

/* A copy that lives as long as the result; "" if memory ran out, and NULL for NULL. */
const char *wiring_keep(struct wiring *wiring, const char *text);

#endif
