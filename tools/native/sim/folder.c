/* The simulator's private folder, and the environment that leads programs to it. */
#include "native/sim/sim.h"

#include "cli/site.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define IBSIM_PRELOADS "/usr/{local/,}{lib,lib64,lib/*}/umad2sim/libumad2sim.so"

enum { OPEN_FOLDERS = 16 };

struct path sim_path(const struct path *folder, const char *format, ...)
{
    struct path path = *folder;
    size_t length = strnlen(path.text, sizeof path.text - 2);
    path.text[length++] = '/';
    va_list args;
    va_start(args, format);
    vsnprintf(path.text + length, sizeof path.text - length, format, args);
    va_end(args);
    return path;
}

static bool cannot_make(struct sim *sim, const char *path)
{
    return fm_fail_errno(sim->error, FM_ERROR_LOCAL, errno, "cannot make %s", path);
}

static bool choose_log_folder(struct sim *sim)
{
    const char *wanted = cli_value(sim->cli, "logs");
    sim->logs = sim->folder;
    if (!wanted)
        return true;
    if ((mkdir(wanted, 0777) != 0 && errno != EEXIST) || !realpath(wanted, sim->logs.text))
        return cannot_make(sim, wanted);
    /* The state of each OpenSM is read from its log. The lock lasts as long as this process. */
    int folder = open(wanted, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return cannot_make(sim, wanted);
    return flock(folder, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           fm_fail(sim->error, FM_ERROR_INPUT,
                   "another simulator keeps its logs in %s; give each its own folder", wanted);
}

bool sim_make_folder(struct sim *sim)
{
    /* Inside another simulator's folder, this one is removed even if both its keepers die. */
    const char *parent = getenv(SIM_VARIABLE);
    if (!parent || access(parent, W_OK) != 0)
        parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = P_tmpdir;
    struct path folder;
    bool found = realpath(parent, folder.text) != NULL;
    if (found)
        folder = sim_path(&folder, "fabricmap-sim-%d-XXXXXX", getpid());
    if (!found || !mkdtemp(folder.text))
        return fm_fail_errno(sim->error, FM_ERROR_LOCAL, errno,
                             "set TMPDIR to a folder that you can write to: cannot use %s", parent);
    sim->folder = folder;
    return ((mkdir(sim_path(&folder, "clients").text, 0700) == 0 &&
             mkdir(sim_path(&folder, "bin").text, 0700) == 0) ||
            cannot_make(sim, folder.text)) &&
           choose_log_folder(sim);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

void sim_remove_folder(const struct sim *sim)
{
    if (*sim->folder.text)
        nftw(sim->folder.text, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

/* Puts entries before and after a variable's own, which are separated by colons. */
static bool extend(struct sim *sim, const char *name, const char *before, const char *after)
{
    const char *own = getenv(name);
    own = own ? own : "";
    char *value = NULL;
    if (asprintf(&value, "%s%s%s%s%s", before, *before && *own ? ":" : "", own,
                 *after && (*before || *own) ? ":" : "", after) < 0)
        return fm_fail_memory(sim->error);
    bool ok = setenv(name, value, true) == 0;
    free(value);
    return ok || fm_fail_memory(sim->error);
}

static bool set(struct sim *sim, const char *name, const char *value)
{
    return setenv(name, value, true) == 0 || fm_fail_memory(sim->error);
}

static bool link_into_folder(struct sim *sim, const char *target, const char *name)
{
    struct path real;
    struct path link = sim_path(&sim->folder, "%s", name);
    return (realpath(target, real.text) && symlink(real.text, link.text) == 0) ||
           cannot_make(sim, link.text);
}

bool sim_export_server(struct sim *sim)
{
    /* These would send programs to a remote ibsim, or have each pose as a subnet manager. */
    unsetenv("IBSIM_SERVER_NAME");
    unsetenv("SIM_SET_ISSM");
    /* This machine's site file is about another fabric. */
    setenv(SITE_VARIABLE, "", false);
    return link_into_folder(sim, "/proc/self/exe", "bin/fabricmap") &&
           set(sim, SIM_VARIABLE, sim->folder.text) &&
           set(sim, "IBSIM_SOCKNAME", basename(sim->folder.text)) &&
           extend(sim, "PATH", sim_path(&sim->folder, "bin").text,
                  getenv("PATH") ? "/usr/sbin:/sbin" : "/usr/bin:/bin:/usr/sbin:/sbin");
}

/* LD_PRELOAD has no way to quote a blank or a colon. */
static bool make_preloadable(struct sim *sim, struct path *path)
{
    if (!strpbrk(path->text, " :"))
        return true;
    bool ok = link_into_folder(sim, path->text, basename(path->text));
    *path = sim_path(&sim->folder, "%s", basename(path->text));
    return ok;
}

static bool preload(struct sim *sim, const char *path)
{
    const char *loaded = getenv("LD_PRELOAD");
    return (loaded && strstr(loaded, basename(path))) || extend(sim, "LD_PRELOAD", "", path);
}

static bool preload_ibsim(struct sim *sim)
{
    glob_t found = {0};
    bool ok =
        glob(IBSIM_PRELOADS, GLOB_BRACE, NULL, &found) == 0
            ? preload(sim, found.gl_pathv[0])
            : fm_fail(sim->error, FM_ERROR_LOCAL,
                      "ibsim's libumad2sim.so is not installed; on Debian, install libumad2sim0");
    globfree(&found);
    return ok;
}

bool sim_find_preload(struct sim *sim, const char *name, struct path *path)
{
    Dl_info library = {0};
    if (dladdr(fm_version(), &library) && realpath(library.dli_fname, path->text)) {
        *strrchr(path->text, '/') = '\0';
        *path = sim_path(path, "fabricmap/%s", name);
        if (access(path->text, R_OK) == 0)
            return make_preloadable(sim, path);
    }
    return fm_fail(sim->error, FM_ERROR_LOCAL,
                   "fabricmap/%s is not beside libfabricmap; install fabricmap again", name);
}

bool sim_export_client(struct sim *sim)
{
    /*
     * The preload is quiet only if SIM_HOST is the node's very ID. AddressSanitizer wants to be
     * loaded first, but works behind libraries that, like these, leave malloc alone.
     */
    struct path repairs = {0};
    return preload_ibsim(sim) && sim_find_preload(sim, "ibsim-repairs.so", &repairs) &&
           preload(sim, repairs.text) &&
           set(sim, "SIM_HOST", fm_ibsim_id(sim->plan, sim->attach_node)) &&
           extend(sim, "ASAN_OPTIONS", "verify_asan_link_order=0", "");
}
