/* The page of --html. */
#ifndef CLI_PAGE_H
#define CLI_PAGE_H

#include "cli/verdict.h"

/* Writes it with what it is about: the source, and the options that shaped the verdict. */
bool cli_write_page(struct cli *cli, const struct cli_verdict *verdict, const char *title,
                    FILE *stream);

#endif
