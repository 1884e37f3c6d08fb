/* The site file, which gives the options that would otherwise be typed every time. */
#ifndef CLI_SITE_H
#define CLI_SITE_H

#include "cli/cli.h"

/* Names the file in place of the usual one; if it is empty, there is none. */
#define SITE_VARIABLE "FABRICMAP_SITE"

/* Puts the settings that apply to this command before the options that were typed. */
bool site_load(struct cli *cli);

/* Takes NULL. */
void site_free(struct site *site);

/* Whether the site file gave this command the option. */
bool site_gave(const struct cli *cli, const char *name);

/* Prints "Settings from FILE: expect, plan." after the prefix, unless none applies. */
void site_print(struct cli *cli, const char *prefix, FILE *stream);

/* The same on standard error, unless it has been said. */
void site_note(struct cli *cli);

/* Adds "site" to the open object. */
void site_write_json(struct cli *cli, struct fm_json *json);

/* If the error names a file or quotes a value that the site gave, adds the line that gave it. */
void site_blame(struct cli *cli);

#endif
