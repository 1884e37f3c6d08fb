/*
 * fabricmap sim. The process that the user started only waits and passes signals on. Its child, the
 * supervisor, owns ibsim, the OpenSMs and COMMAND, and carries out the actions that are asked for
 * from inside. Whichever of the two is killed, the other cleans up.
 */
#ifndef NATIVE_SIM_SIM_H
#define NATIVE_SIM_SIM_H

#include "cli/cli.h"

#include <fabricmap/ibsim.h>
#include <limits.h>
#include <signal.h>
#include <sys/types.h>

/* The simulator's folder. Its last part also names the sockets. sim-preload/ reads it too. */
#define SIM_VARIABLE "FABRICMAP_SIM"

enum {
    SIM_MAX_SMS = 8, /* ibsim has room for 10 programs */
    SIM_LID_COUNT = FM_MAX_UNICAST_LID + 1,
    SIM_SIGNAL_STATUS = 128,
};

struct path {
    char text[PATH_MAX];
};

struct child {
    pid_t pid;  /* 0 unless it is running */
    int status; /* once it has ended, as a shell gives it */
};

enum sm_state { SM_STOPPED, SM_FROZEN, SM_STARTING, SM_DISCOVERING, SM_STANDBY, SM_MASTER };

struct sm {
    const struct fm_node *node;
    unsigned priority;
    struct child process;
    enum sm_state state;
    bool port_down;
    bool swept;     /* since it became master, or was last told to sweep */
    bool subnet_up; /* after that sweep */
    unsigned nudges;
    FILE *log;
    struct fm_label last_line;
};

/* OpenSM never finishes a sweep of a fabric with a repeated GUID, so it is shown unique ones. */
struct identity {
    uint64_t unique_guid, shown_guid;
};

struct sim {
    struct cli *cli;
    struct fm_error *error;
    const struct fm_fabric *fabric;
    struct fm_ibsim *plan;
    const struct fm_node *attach_node;
    struct identity *identities; /* by node index */
    struct sm sms[SIM_MAX_SMS];
    size_t sm_count;
    struct path folder, logs;
    uint64_t timeout_s;
    bool has_devices; /* or else it is plain ibsim */

    sigset_t original_mask;
    int signals;       /* a signalfd */
    int ending_signal; /* the first one that asked for an end, or 0 */
    int64_t deadline_ms;
    struct child ibsim, command, agent;
    bool command_started;

    int console_in, console_out;
    char *reply; /* to the last console line */
    size_t reply_capacity;
    FILE *messages; /* for whoever asked for the present action */
};

/* supervisor.c. Serves until COMMAND ends, and returns the exit status. */
int sim_supervise(struct sim *sim, char *const *command);

/* folder.c */
struct path sim_path(const struct path *folder, const char *format, ...) FM_PRINTF(2);
bool sim_make_folder(struct sim *sim);
void sim_remove_folder(const struct sim *sim);
/* Sets what ibsim needs, and then what its clients need as well. */
bool sim_export_server(struct sim *sim);
bool sim_export_client(struct sim *sim);
/* One of fabricmap's own preloads, by a path that LD_PRELOAD can hold. */
bool sim_find_preload(struct sim *sim, const char *name, struct path *path);

/* build.c and links.c. devices.h has more. */
bool sim_build_hardware(struct sim *sim);
/* After a user's own line, whose answer is in sim->reply. */
bool sim_follow_console(struct sim *sim, const char *line);

/* process.c */
struct launch {
    const char *const *argv;
    const struct fm_node *node; /* where it attaches; may be NULL */
    const char *cache;          /* OpenSM's folder; may be NULL */
    int streams[3];
    const char *preload; /* may be NULL */
};

int64_t sim_now_ms(void);
int sim_shell_status(int wait_status);
/* In a new child: undoes the supervisor's signal settings, and ties its life to the supervisor. */
void sim_prepare_child(const struct sim *sim);
/* Replaces this process, or says why not and returns the status that a shell would give. */
int sim_exec(const struct cli *cli, char *const *argv);
bool sim_launch(struct sim *sim, struct child *child, const struct launch *launch);
/* Opens a log for appending; -1 on failure. */
int sim_open_log(struct sim *sim, const char *name);
void sim_kill(struct child *child);
bool sim_process_lives(pid_t pid);
bool sim_process_sleeps(pid_t pid);
/* Ends all descendants of a process that is their subreaper. */
void sim_end_children(void);

/* wait.c */
void sim_start_deadline(struct sim *sim);
/* Notes children that have ended, and signals. False if the simulation is over. */
bool sim_take_signals(struct sim *sim);
/* Waits a moment, or until fd (if not -1) has input. Also fails at the deadline. */
bool sim_pause(struct sim *sim, int fd, const char *waiting_for);

/* console.c */
bool sim_start_ibsim(struct sim *sim);
/* Leaves ibsim's answer in sim->reply. The second also fails if ibsim refuses the line. */
bool sim_ask(struct sim *sim, const char *format, ...) FM_PRINTF(2);
bool sim_order(struct sim *sim, const char *format, ...) FM_PRINTF(2);
/* Frees the places of programs that were killed. */
bool sim_release_dead_clients(struct sim *sim);

/* nodes.c */
const struct fm_node *sim_find_node(struct sim *sim, const char *text);
/* NULL and an error if the node has no such port. */
const struct fm_port *sim_find_port(struct sim *sim, const struct fm_node *node, const char *text);
/* "id" or "id"[port], for the console. port may be NULL. */
struct fm_label sim_console_name(const struct sim *sim, const struct fm_node *node,
                                 const struct fm_port *port);
bool sim_load_identities(struct sim *sim);
/* ibsim does not read them from its file. */
bool sim_set_router_lids(struct sim *sim);
bool sim_show_repeated_guids(struct sim *sim, bool shown);

/* sm_config.c */
/* Takes NODE[:PRIORITY], and returns that node's entry in sim->sms. */
struct sm *sim_parse_sm(struct sim *sim, const char *text);
bool sim_plan_sms(struct sim *sim);
/* settings are more KEY=VALUE words, and end with NULL. */
bool sim_configure_sm(struct sim *sim, const struct sm *sm, char *const *settings);
bool sim_launch_sm(struct sim *sim, struct sm *sm);

/* sm.c */
bool sim_start_sms(struct sim *sim);
bool sim_start_sm(struct sim *sim, struct sm *sm, char *const *settings);
/* Leaves it SM_STOPPED, or SM_FROZEN: still advertised, but never answering. */
bool sim_stop_sm(struct sim *sim, struct sm *sm, enum sm_state state);
bool sim_read_sm_logs(struct sim *sim);
bool sim_sweep(struct sim *sim);

/* agent.c. What only a program attached at a node can do. */
bool sim_advertise_sm(struct sim *sim, const struct fm_node *node, bool advertised);
bool sim_set_physical_state(struct sim *sim, const struct fm_port *port,
                            enum fm_physical_state state);
#define SIM_AGENT_VARIABLE "FABRICMAP_SIM_AGENT"
int sim_agent_main(struct cli *cli, const char *task);

/* actions.c */
struct action {
    const char *name;
    const char *operands;
    int min_operands, max_operands;
    /* operands ends with NULL. */
    bool (*run)(struct sim *sim, char *const *operands, int count);
    enum { DISTURBS_SM = 1, NEEDS_DEVICES = 2 } traits;
};

const struct action *sim_find_action(const char *name);
bool sim_perform(struct sim *sim, const struct action *action, char *const *operands, int count);

/* cables.c and faults.c */
bool sim_unplug(struct sim *sim, char *const *operands, int count);
bool sim_plug(struct sim *sim, char *const *operands, int count);
bool sim_cut(struct sim *sim, char *const *operands, int count);
bool sim_replace_cable(struct sim *sim, char *const *operands, int count);
bool sim_restart(struct sim *sim, char *const *operands, int count);
bool sim_disable(struct sim *sim, char *const *operands, int count);
bool sim_enable(struct sim *sim, char *const *operands, int count);
bool sim_set_counter(struct sim *sim, char *const *operands, int count);
bool sim_lossy(struct sim *sim, char *const *operands, int count);
bool sim_silent(struct sim *sim, char *const *operands, int count);
bool sim_heal(struct sim *sim, char *const *operands, int count);
bool sim_set_guid(struct sim *sim, char *const *operands, int count);
bool sim_set_lid(struct sim *sim, char *const *operands, int count);
/* Returns all of a port's counters to zero. */
bool sim_zero_counters(struct sim *sim, const struct fm_port *port);

/* physical.c and chassis.c */
bool sim_set_light(struct sim *sim, char *const *operands, int count);
bool sim_set_ber(struct sim *sim, char *const *operands, int count);
bool sim_set_rate(struct sim *sim, char *const *operands, int count);
bool sim_set_cable(struct sim *sim, char *const *operands, int count);
bool sim_set_device(struct sim *sim, char *const *operands, int count);
bool sim_pass_time(struct sim *sim, char *const *operands, int count);

/* control.c */
/* A socket for requests; -1 on failure. */
int sim_listen(struct sim *sim);
void sim_answer(struct sim *sim, int listener);
/* From inside: has the supervisor carry out cli's operands, and returns the exit status. */
int sim_request(struct cli *cli, const struct action *action);

#endif
