/*
 * A draft has no name until it is whole, so a process that is killed leaves nothing behind. Where
 * the file system cannot do that, as on NFS, the draft is in memory, and is copied at the end.
 */
#include <fabricmap/output.h>

#include "base/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/sendfile.h>
#include <sys/xattr.h>
#include <unistd.h>

struct fm_output {
    FILE *stream;
    struct destination destination;
    char name[]; /* for messages */
};

static bool is_draft(const struct fm_output *output)
{
    return output->destination.kind == TO_NEW_FILE || output->destination.kind == TO_OLD_FILE;
}

static int open_descriptor(const struct destination *destination)
{
    if (destination->kind == TO_DESCRIPTOR)
        return fcntl(destination->descriptor, F_DUPFD_CLOEXEC, 0);
    if (destination->kind == TO_DEVICE)
        return open(destination->path, O_WRONLY | O_APPEND | O_CLOEXEC);
    /* Not open, whose replacement in ibsim loses the mode unless it sees O_CREAT. */
    int draft = openat(AT_FDCWD, destination->folder, O_TMPFILE | O_RDWR | O_CLOEXEC, DEFFILEMODE);
    return draft < 0 && errno == EOPNOTSUPP ? memfd_create("draft", MFD_CLOEXEC) : draft;
}

static FILE *open_stream(const struct destination *destination)
{
    if (destination->kind == TO_DESCRIPTOR && destination->descriptor == STDOUT_FILENO)
        return stdout;
    int descriptor = open_descriptor(destination);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!stream && descriptor >= 0)
        close(descriptor);
    return stream;
}

struct fm_output *fm_output_open(const char *path, struct fm_error *error)
{
    const char *name = path && strcmp(path, "-") != 0 ? path : "standard output";
    struct fm_output *output = calloc(1, sizeof *output + strlen(name) + 1);
    if (!output) {
        fm_fail_memory(error);
        return NULL;
    }
    memcpy(output->name, name, strlen(name) + 1);
    if (destination_find(&output->destination, path) &&
        (output->stream = open_stream(&output->destination)))
        return output;
    fm_fail_errno(error, FM_ERROR_LOCAL, errno, "cannot write %s", name);
    free(output);
    return NULL;
}

FILE *fm_output_stream(const struct fm_output *output)
{
    return output->stream;
}

/* Only root can give a file away. That does no harm if its readers can read it all the same. */
static bool keep_owner(int file, const struct stat *earlier)
{
    if (fchown(file, earlier->st_uid, earlier->st_gid) == 0 || earlier->st_mode & S_IROTH)
        return true;
    if (earlier->st_mode & S_IRGRP)
        return fchown(file, (uid_t)-1, earlier->st_gid) == 0;
    return earlier->st_uid == geteuid();
}

static bool keep_access(int file, const struct destination *destination)
{
    static const char *const attributes[] = {"system.posix_acl_access", "security.selinux"};
    if (destination->kind == TO_NEW_FILE)
        return true;
    char value[XATTR_SIZE_MAX];
    for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++) {
        ssize_t length = getxattr(destination->path, attributes[i], value, sizeof value);
        if (length > 0)
            fsetxattr(file, attributes[i], value, length, 0);
    }
    return fchmod(file, destination->status.st_mode & ACCESSPERMS) == 0 &&
           keep_owner(file, &destination->status);
}

static bool copy_draft(int draft, const char *name, const struct destination *destination)
{
    mode_t mode = destination->kind == TO_NEW_FILE ? DEFFILEMODE : S_IRUSR | S_IWUSR;
    int copy = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (copy < 0)
        return false;
    ssize_t count = 1;
    for (off_t offset = 0; count > 0;)
        count = sendfile(copy, draft, &offset, INT_MAX);
    bool ok = count == 0 && keep_access(copy, destination) && fsync(copy) == 0;
    return close(copy) == 0 && ok;
}

/* A link cannot replace a file, so the draft has a name of its own for a moment. */
static bool put_in_place(int draft, const struct destination *destination)
{
    uint64_t number;
    char source[sizeof "/proc/self/fd/2147483647"];
    char name[PATH_MAX + sizeof ".0123456789abcdef.tmp"];
    if (getrandom(&number, sizeof number, 0) < 0)
        return false;
    snprintf(source, sizeof source, "/proc/self/fd/%u", (unsigned)draft);
    snprintf(name, sizeof name, "%s.%016llx.tmp", destination->folder, (unsigned long long)number);
    bool ok = linkat(AT_FDCWD, source, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0
                  ? keep_access(draft, destination)
                  : copy_draft(draft, name, destination);
    if (ok && rename(name, destination->path) == 0)
        return true;
    int cause = errno;
    unlink(name);
    errno = cause;
    return false;
}

static bool commit_draft(int draft, const struct destination *destination)
{
    /* A private file's content must not be readable by others in the moment that it has a name. */
    if (destination->kind == TO_OLD_FILE)
        fchmod(draft, S_IRUSR | S_IWUSR);
    if (fsync(draft) != 0)
        return false;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    bool ok = put_in_place(draft, destination);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return ok;
}

bool fm_output_commit(struct fm_output *output, struct fm_error *error)
{
    errno = EIO; /* for a write that failed earlier, and left only the stream's flag */
    bool ok = fflush(output->stream) == 0 && !ferror(output->stream) &&
              (!is_draft(output) || commit_draft(fileno(output->stream), &output->destination));
    bool is_strangers = output->destination.kind == TO_OLD_FILE && errno == EPERM;
    if (!ok)
        fm_fail_errno(error, FM_ERROR_LOCAL, errno, "cannot write %s%s", output->name,
                      is_strangers ? " and keep its owner" : "");
    fm_output_discard(output);
    return ok;
}

void fm_output_discard(struct fm_output *output)
{
    if (output && output->stream != stdout)
        fclose(output->stream);
    free(output);
}
