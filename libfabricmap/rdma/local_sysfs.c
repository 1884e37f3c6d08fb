/* Reading sysfs, with open and scandir only: those are what ibsim's preload redirects. */
#include "rdma/local_host.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_FILE = 4096 };

void *host_alloc(struct fm_host *host, size_t size)
{
    void *memory = arena_alloc(&host->arena, size);
    host->out_of_memory |= !memory;
    return memory;
}

const char *host_keep(struct fm_host *host, const char *text)
{
    if (!*text)
        return NULL;
    char *copy = arena_copy_text(&host->arena, text, strlen(text));
    host->out_of_memory |= !copy;
    return copy ? fm_text_clean(copy) : NULL;
}

struct sysfs_folder sysfs_root(struct fm_host *host)
{
    struct sysfs_folder root = {.host = host};
    snprintf(root.path, sizeof root.path, "%s", host->sysfs);
    return root;
}

struct sysfs_folder sysfs_enter(const struct sysfs_folder *folder, const char *format, ...)
{
    struct sysfs_folder inner = *folder;
    size_t length = strnlen(inner.path, sizeof inner.path - 2);
    inner.path[length++] = '/';
    va_list args;
    va_start(args, format);
    vsnprintf(inner.path + length, sizeof inner.path - length, format, args);
    va_end(args);
    return inner;
}

void sysfs_unreadable(const struct sysfs_folder *folder, const char *name, const char *reason)
{
    char line[PATH_MAX + sizeof(struct fm_label)];
    snprintf(line, sizeof line, "%s%s%s: %s", folder->path, *name ? "/" : "", name, reason);
    const char *kept = host_keep(folder->host, line);
    folder->host->out_of_memory |= kept && !ARRAY_PUSH(folder->host->unread, kept);
}

/* Drivers say in several ways that they have no such value, as for an empty GID slot. */
static void note_failure(const struct sysfs_folder *folder, const char *name, enum sysfs_need need)
{
    bool absent = errno == ENOENT || errno == EINVAL || errno == ENODATA || errno == EAGAIN ||
                  errno == EOPNOTSUPP || errno == ENOTDIR;
    if (need == SYSFS_REQUIRED || !absent)
        sysfs_unreadable(folder, name, strerror(errno));
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return fm_name_compare((*a)->d_name, (*b)->d_name);
}

void sysfs_list(const struct sysfs_folder *folder, enum sysfs_need need,
                void (*each)(const struct sysfs_folder *entry, const char *name, void *user),
                void *user)
{
    struct dirent **entries = NULL;
    int count = scandir(folder->path, &entries, is_visible, by_name);
    if (count < 0)
        note_failure(folder, "", need);
    for (int i = 0; i < count; i++) {
        struct sysfs_folder entry = sysfs_enter(folder, "%s", entries[i]->d_name);
        each(&entry, entries[i]->d_name, user);
        free(entries[i]);
    }
    free(entries);
}

static void read_file(const struct sysfs_folder *folder, const char *name, enum sysfs_need need,
                      char text[LONGEST_FILE])
{
    /* A copied tree may hold anything, even a pipe. */
    int file = open(sysfs_enter(folder, "%s", name).path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t length = file < 0 ? -1 : read(file, text, LONGEST_FILE - 1);
    text[length < 0 ? 0 : length] = '\0';
    if (length < 0)
        note_failure(folder, name, need);
    else if (need == SYSFS_REQUIRED && !strcspn(text, "\r\n"))
        sysfs_unreadable(folder, name, "it is empty");
    if (file >= 0)
        close(file);
}

static struct fm_label first_line(const char *text)
{
    struct fm_label line = fm_label_format("%.*s", (int)strcspn(text, "\r\n"), text);
    fm_text_clean(line.text);
    return line;
}

struct fm_label sysfs_line(const struct sysfs_folder *folder, const char *name,
                           enum sysfs_need need)
{
    char text[LONGEST_FILE];
    read_file(folder, name, need, text);
    return first_line(text);
}

const char *sysfs_text(const struct sysfs_folder *folder, const char *name)
{
    return host_keep(folder->host, sysfs_line(folder, name, SYSFS_OPTIONAL).text);
}

const char *sysfs_uevent(const struct sysfs_folder *folder, const char *key)
{
    char text[1 + LONGEST_FILE] = "\n";
    read_file(folder, "uevent", SYSFS_OPTIONAL, text + 1);
    struct fm_label start = fm_label_format("\n%s=", key);
    const char *line = strstr(text, start.text);
    return line ? host_keep(folder->host, first_line(line + strlen(start.text)).text) : NULL;
}

int32_t sysfs_number(const struct sysfs_folder *folder, const char *name, enum sysfs_need need)
{
    struct fm_label line = sysfs_line(folder, name, need);
    bool empty = !*line.text;
    line.text[strcspn(line.text, ":")] = '\0';
    uint64_t number = 0;
    if (fm_number_parse(line.text, 10, 0, INT32_MAX, &number))
        return (int32_t)number;
    if (need == SYSFS_REQUIRED && !empty)
        sysfs_unreadable(folder, name, "it holds no number");
    return FM_UNKNOWN;
}

/* Not strtod, which follows the caller's locale and takes "nan". */
double host_decimal(const char *text)
{
    char *rest = NULL;
    unsigned long whole = strtoul(text, &rest, 10);
    if (whole > UINT16_MAX)
        return 0;
    bool has_tenths = rest[0] == '.' && rest[1] >= '0' && rest[1] <= '9';
    return (double)whole + (has_tenths ? (rest[1] - '0') / 10.0 : 0);
}
