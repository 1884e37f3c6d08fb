#include <fabricmap/output.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

struct fm_output {
    FILE *stream;
    char *path;
    char *draft; /* NULL where the stream is the destination itself */
};

static bool open_draft(struct fm_output *output, const struct stat *earlier)
{
    unsigned suffix;
    char *draft;
    if (getrandom(&suffix, sizeof suffix, 0) < 0 ||
        asprintf(&draft, "%s.%08x.tmp", output->path, suffix) < 0)
        return false;
    /* Unlike mkstemp, this lets the umask decide the mode of a new file. */
    output->stream = fopen(draft, "wxe");
    if (!output->stream) {
        free(draft);
        return false;
    }
    output->draft = draft;
    return !earlier || fchmod(fileno(output->stream), earlier->st_mode & ACCESSPERMS) == 0;
}

static bool open_path(struct fm_output *output, const char *path)
{
    struct stat earlier;
    bool exists = stat(path, &earlier) == 0;
    bool direct = exists && !S_ISREG(earlier.st_mode);
    /* Replace the file that a link points to, and keep the link. */
    output->path = exists && !direct ? realpath(path, NULL) : strdup(path);
    if (!output->path)
        return false;
    if (!direct)
        return open_draft(output, exists ? &earlier : NULL);
    output->stream = fopen(path, "we");
    return output->stream != NULL;
}

struct fm_output *fm_output_open(const char *path, struct fm_error *error)
{
    struct fm_output *output = calloc(1, sizeof *output);
    if (!output) {
        fm_fail_memory(error);
    } else if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        output->stream = stdout;
    } else if (!open_path(output, path)) {
        fm_fail_errno(error, FM_ERROR_LOCAL, errno, "cannot write %s", path);
        fm_output_discard(output);
        return NULL;
    }
    return output;
}

FILE *fm_output_stream(const struct fm_output *output)
{
    return output->stream;
}

bool fm_output_commit(struct fm_output *output, struct fm_error *error)
{
    errno = EIO; /* for a write that failed earlier, and left only the stream's flag */
    bool ok = fflush(output->stream) == 0 && !ferror(output->stream);
    if (ok && output->draft)
        ok = fsync(fileno(output->stream)) == 0 && rename(output->draft, output->path) == 0;
    if (ok) {
        free(output->draft);
        output->draft = NULL;
    } else {
        fm_fail_errno(error, FM_ERROR_LOCAL, errno, "cannot write %s",
                      output->path ? output->path : "standard output");
    }
    fm_output_discard(output);
    return ok;
}

void fm_output_discard(struct fm_output *output)
{
    if (!output)
        return;
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    if (output->draft)
        unlink(output->draft);
    free(output->draft);
    free(output->path);
    free(output);
}
