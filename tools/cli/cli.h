/* What every command shares: options, errors, the context and the fabric. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include <fabricmap/fabricmap.h>
#include <private/labels.h>

/* A native command's statuses. Classic commands keep those of infiniband-diags. */
enum exit_status {
    EXIT_OK = 0,
    EXIT_FINDINGS = 1, /* or an incomplete result */
    EXIT_USAGE = 2,
    EXIT_CANNOT_RUN = 3,
    EXIT_CLASSIC_FAILURE = 255,
};

/* A list of these ends with {0}. */
struct cli_option {
    const char *name;
    char letter;          /* or 0 */
    const char *argument; /* its name in the help; NULL for a flag */
    const char *help;
};

/* Options that many commands take. A command's own option wins a letter from these. */
enum shared_options {
    OPTIONS_PORT = 1 << 0,     /* -C -P -t -y -z, and -e -d -v to trace MADs */
    OPTIONS_WINDOW = 1 << 1,   /* -o and --deadline, for commands that scan */
    OPTIONS_NAME_MAP = 1 << 2, /* --node-name-map */
    OPTIONS_FROM = 1 << 3,     /* --from */
    OPTIONS_JSON = 1 << 4,     /* --json */
    OPTIONS_NAGIOS = 1 << 5,   /* --nagios, for commands that end with cli_print_verdict */
    OPTIONS_VS_KEYS = 1 << 6,  /* --vs-key-file, for commands that send NVIDIA's own MADs */
    OPTIONS_SITE = 1 << 7,     /* --site */
    OPTIONS_FABRIC = OPTIONS_PORT | OPTIONS_WINDOW | OPTIONS_NAME_MAP | OPTIONS_FROM | OPTIONS_SITE,
};

/* For a command's notes. */
#define NODES_HELP                                                                                 \
    "NODES is a list of names, LIDs or GUIDs, such as 'leaf01 port 3,stor*,dgx[01-16]'.\n"

struct cli;

enum file_use { NO_FILE, FILE_READ, FILE_WRITTEN };

struct command {
    const char *name;
    const char *summary;
    const char *operands; /* as the help shows them; may be NULL */
    int max_operands;
    enum file_use operand_use;
    const char *notes;    /* more help, after the options; may be NULL */
    const char *examples; /* lines */
    const struct cli_option *options;
    unsigned shared; /* a set of enum shared_options */
    bool classic;
    int (*run)(struct cli *cli);
};

/* main.c. Ends with NULL. */
extern const struct command *const cli_commands[];

struct given_option {
    const struct cli_option *option;
    const char *value;
};

/* One run of a command. main frees all that it holds. */
struct cli {
    const struct command *command;
    char **operands; /* ends with NULL */
    int operand_count;
    int operands_before_dashes; /* how many came before a "--"; all, if there was none */
    struct given_option *given; /* in the order given, after those of the site file */
    int given_count;
    struct site *site;     /* NULL if there is no site file */
    struct fm_error error; /* why the last cli_ or library call failed */
    bool bad_usage;
    bool nagios;
    bool stopped;         /* Ctrl-C or --deadline cut a scan short, so the exit status is never 0 */
    struct fm_json *json; /* see cli_open_json */
    struct fm_context *context;
    double deadline; /* of the context, by cli_now; HUGE_VAL if it has none */
    bool has_noted_subnets;
    bool has_read_name_map;
    struct fm_name_map *name_map;
    struct fm_fabric *fabric;
    struct fm_fabric *joined;          /* see cli_join_planes */
    struct fm_address named, named_as; /* a target that was found by name, and how it is shown */
};

/* options.c. Options go by their long names. Asking for one that no command has aborts. */
bool cli_parse(struct cli *cli, int argc, char **argv);
void cli_print_help(const struct command *command, FILE *stream);
/* NULL if the command has none of that name. */
const struct cli_option *cli_option_named(const struct command *command, const char *name);
/* How many times it was given. */
int cli_flag(const struct cli *cli, const char *name);
/* Its last value, or its index-th; NULL if there is none. */
const char *cli_value(const struct cli *cli, const char *name);
const char *cli_value_at(const struct cli *cli, const char *name, int index);
/* Each value in turn, and then NULL. *position starts at 0. */
const char *cli_next_value(const struct cli *cli, const char *name, int *position);
/* Adds each of its values to a list with commas, which may be NULL. The caller frees the list. */
bool cli_join(struct cli *cli, const char *name, char **list);
/* Leaves *value alone if the option was not given. */
bool cli_number(struct cli *cli, const char *name, uint64_t min, uint64_t max, uint64_t *value);
/* A time such as 2 or 0.5, likewise. */
bool cli_seconds(struct cli *cli, const char *name, double *seconds);
/* For an operand; `what` is as in "a LID". */
bool cli_parse_number(struct cli *cli, const char *what, const char *text, uint64_t min,
                      uint64_t max, uint64_t *value);
/* An option's name, or a word of its value, and the bits that it stands for. */
struct choice {
    const char *name;
    unsigned bits;
};
/* The bits of the last of these options that was given, or 0. The list ends with {0}. */
unsigned cli_last_choice(const struct cli *cli, const struct choice *options);
/* By --json and --csv. */
enum fm_format cli_format(const struct cli *cli);
/* Fails if more than one of these options was given. The list ends with NULL. */
bool cli_at_most_one(struct cli *cli, const char *const *names);

/* Whether a path, which may be NULL, stands for standard input or output. */
static inline bool is_dash(const char *path)
{
    return same_text(path, "-");
}

/* verdict.c. Whether --html or --junit goes to standard output. */
bool cli_report_takes_stdout(const struct cli *cli);

/* messages.c */
/* Records bad usage, and returns false. */
bool cli_misuse(struct cli *cli, const char *format, ...) FM_PRINTF(2);
/* cli->error's message, ending with the flags that would mend it. */
const char *cli_error_text(struct cli *cli);
/* Prints cli->error, and returns the exit status for it. */
int cli_fail(struct cli *cli);
/* Prints "command: text" on standard error. */
void cli_warn(const struct cli *cli, const char *format, ...) FM_PRINTF(2);
/* Says on standard error what is missing from a fabric. True if nothing is. */
bool cli_report_gaps(const struct cli *cli, const struct fm_fabric *fabric);
/* The same for the nodes that were named and are absent. */
struct selection;
bool cli_report_absent(const struct cli *cli, const struct selection *selection);
/* Flushes standard output. Returns status, or a failure if any output was lost. */
int cli_finish_output(struct cli *cli, int status);
/* Whether standard output is a terminal that wants colour. */
bool cli_colour(void);

/* json.c. With --json, opens cli->json on standard output; without, that stays NULL. */
bool cli_open_json(struct cli *cli);
/* Closes it, if it is open. Returns ok, or false if the closing fails. */
bool cli_close_json(struct cli *cli, bool ok);
/* The same, after adding ok as "complete". */
bool cli_complete_json(struct cli *cli, bool ok);

/* context.c. Opens the local port on first use; NULL on failure. */
struct fm_context *cli_context(struct cli *cli);
/* A key from an option: a number or, if it is anything else, what the user then types unseen. */
bool cli_key(struct cli *cli, const char *name, uint64_t *key);

/*
 * subnets.c. If this host has ports that are not in a live fabric, says so among the findings or,
 * if those are NULL, on standard error.
 */
void cli_note_subnets(struct cli *cli, const struct fm_fabric *fabric,
                      struct fm_findings *findings);

/* interrupt.c. Between these, Ctrl-C stops the open context. fabric may be NULL. */
void cli_begin_scan(struct cli *cli);
void cli_end_scan(struct cli *cli, const struct fm_fabric *fabric);

bool cli_interrupted(void);
/* Waits, and from then on catches Ctrl-C between scans too. False if it has come. */
bool cli_pause_until(double moment);

/* clock.c. Seconds on a clock that never steps. A signal ends a sleep. */
double cli_now(void);
void cli_sleep_until(double moment);
/* Between the two readings of --interval. Fails if the first was stopped; renews the deadline. */
bool cli_wait_for_second_reading(struct cli *cli, double moment);

/* progress.c. cli_progress_draw is a scan's progress hook, with the struct as its user. */
#define CLEAR_LINE "\r\033[K"
struct cli_progress {
    const struct fm_context *context; /* NULL if nothing is to be drawn */
    double next_draw;
    bool drawn;
};
void cli_progress_begin(struct cli_progress *progress, const struct cli *cli);
void cli_progress_draw(const struct fm_fabric *so_far, void *user);
void cli_progress_end(const struct cli_progress *progress);

/* fabric.c. Each keeps its result in cli. */
/* From --node-name-map, or the system's map; with neither, cli->name_map stays NULL. */
bool cli_load_name_map(struct cli *cli);
/* Discovers, with a progress line on a terminal, and applies the name map. options may be NULL. */
struct fm_fabric *cli_discover(struct cli *cli, const struct fm_scan_options *options);
/* Reads a saved fabric, and applies the name map. */
struct fm_fabric *cli_read_fabric(struct cli *cli, const char *path);
/* The file of --from if there is one, else the live fabric; either with only these parts. */
struct fm_fabric *cli_fabric_with(struct cli *cli, const struct fm_scan_options *options);
struct fm_fabric *cli_fabric(struct cli *cli, unsigned parts);
/* The view of a fabric with its XDR planes joined, or itself if it has none. NULL on failure. */
const struct fm_fabric *cli_join_planes(struct cli *cli, const struct fm_fabric *fabric);

/* job.c. As cli_fabric_with, and with the forwarding tables on the paths between these hosts. */
struct fm_fabric *cli_fabric_for_job(struct cli *cli, struct fm_scan_options options,
                                     const char *hosts);

/* save.c. Writes path whole or not at all, or standard output for NULL. Returns the exit status. */
typedef bool cli_fabric_writer(struct cli *cli, FILE *stream);
int cli_save_fabric(struct cli *cli, const char *path, cli_fabric_writer *write);

/* nagios.c. Whether the words ask for --nagios, which must be known even if they are wrong. */
bool nagios_is_among(const struct command *command, char **words);
/* Refuses options that would also write to standard output. */
bool nagios_check_options(struct cli *cli);
/* Each prints what Nagios and its kin expect of a plugin, and returns the exit status. */
int nagios_print_verdict(struct cli *cli, const struct fm_findings *findings);
int nagios_print_failure(const struct cli *cli, const char *message);

#endif
