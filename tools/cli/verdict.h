/* The end of every command that gives findings. */
#ifndef CLI_VERDICT_H
#define CLI_VERDICT_H

#include "cli/cli.h"

struct cli_verdict {
    struct fm_findings *findings;
    const struct fm_fabric *fabric; /* the one that was judged; may be NULL */
    /* Optional: what the command shows before the findings, as text and as more JSON keys. */
    const char *summary; /* one line, which the page has too */
    bool (*write_text)(struct cli *cli, void *user);
    void (*write_json)(struct fm_json *json, void *user);
    void *user;
    bool folds; /* the text shows only a few of many findings of one kind, and points to --all */
};

/*
 * Finishes the findings, prints them, and returns the exit status. It honours --json, --nagios,
 * --hosts, --html FILE and --junit FILE, where the command has them.
 */
int cli_print_verdict(struct cli *cli, const struct cli_verdict *verdict);

/* page.c. The page of --html, with its source and the options that shaped the verdict. */
bool cli_write_page(struct cli *cli, const struct cli_verdict *verdict, const char *title,
                    FILE *stream);

#endif
