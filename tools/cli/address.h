/* The target of a classic command: a LID, a port GUID, a directed route or a node's name. */
#ifndef CLI_ADDRESS_H
#define CLI_ADDRESS_H

#include "cli/cli.h"

#include <fabricmap/resolve.h>

/* A command lists those that it takes among its options, as in {OPTION_LID}. */
#define OPTION_LID "Lid", 'L', NULL, "the target is a LID or a node's name (the default)"
#define OPTION_GUID "Guid", 'G', NULL, "the target is a port GUID"
#define OPTION_DIRECT "Direct", 'D', NULL, "the target is a directed route, such as 0,1,4"
#define OPTION_SM_PORT "sm_port", 's', "LID", "send SA queries to this LID"
#define OPTION_SHOW_KEYS "show_keys", 'K', NULL, "show keys, which are otherwise hidden"

/*
 * Opens the local port and resolves text, as the last of -L, -G and -D says. A name makes it
 * discover the fabric, which is then in cli->fabric. NULL is the local port.
 */
bool cli_address(struct cli *cli, const char *text, enum fm_reach reach,
                 struct fm_address *address);

/* A directed route that starts at a LID, GUID or name. */
bool cli_combined_address(struct cli *cli, const char *start, const char *route,
                          struct fm_address *address);

/*
 * A port of the target: a number, or a label on its panel, for which the target is asked its model.
 * Before the target is known, `to` is NULL and a label is passed over. NULL leaves *port alone.
 */
bool cli_port(struct cli *cli, const struct fm_address *to, const char *text, uint64_t *port);

/* The SA: that of --sm_port, or else the local port's SM. */
bool cli_sa_address(struct cli *cli, struct fm_address *address);

/* A target that was found by name is reached by its route, but shown by its LID if it has one. */
const struct fm_address *cli_shown_address(const struct cli *cli, const struct fm_address *address);

/* As infiniband-diags shows it: "Lid 3" or "DR path slid 65535; dlid 65535; 0,1". */
struct fm_label cli_address_label(const struct cli *cli, const struct fm_address *address);

/* 16 bytes as an IPv6 address. */
struct fm_label cli_gid_label(const uint8_t *gid);

/* Adds "lid" and "route" to the open object; one that the address lacks is null. */
void cli_address_keys(struct fm_json *json, const struct fm_address *address);

/* As cli_fail, with the next step if the target was silent. */
int cli_fail_at_target(struct cli *cli);

#endif
