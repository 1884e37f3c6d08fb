/* The versions that a support request needs. */
#include "rdma/local_host.h"

#include <private/labels.h>

#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

struct listener {
    void (*each)(const char *name, const char *version, void *user);
    void *user;
};

static void tell(const struct listener *listener, const char *name, const char *version)
{
    listener->each(fm_text_clean(fm_label_format("%s", name).text),
                   fm_text_clean(fm_label_format("%s", version).text), listener->user);
}

static void tell_distribution(const struct listener *listener)
{
    static const char key[] = "PRETTY_NAME=";
    FILE *file = fopen("/etc/os-release", "re");
    if (!file)
        return;
    struct fm_label line;
    while (fgets(line.text, sizeof line.text, file)) {
        if (strncmp(line.text, key, strlen(key)) != 0)
            continue;
        char *value = line.text + strlen(key);
        value += strspn(value, "\"'");
        value[strcspn(value, "\"'\n")] = '\0';
        tell(listener, "distribution", value);
    }
    fclose(file);
}

/* rdma-core puts its release into each file name: libibverbs.so.1.14.44.0 is from 44.0. */
static int tell_library(struct dl_phdr_info *library, size_t size, void *listener)
{
    (void)size;
    char path[PATH_MAX];
    char *name = realpath(library->dlpi_name, path) ? basename(path) : NULL;
    char *suffix = name ? strstr(name, ".so.") : NULL;
    if (suffix && (strncmp(name, "libib", strlen("libib")) == 0 || strstr(name, "rdmacm"))) {
        *suffix = '\0';
        tell(listener, name, suffix + strlen(".so."));
    }
    return 0;
}

static void tell_drivers(const struct fm_host *host, const struct listener *listener)
{
    for (const struct fm_host_device *device = host->devices; device; device = device->next) {
        const struct fm_host_device *first = host->devices;
        while (first != device && !same_text(first->driver, device->driver))
            first = first->next;
        if (first == device && device->driver)
            tell(listener, device->driver,
                 device->driver_version ? device->driver_version : "part of the kernel");
    }
}

void fm_host_list_versions(const struct fm_host *host,
                           void (*each)(const char *name, const char *version, void *user),
                           void *user)
{
    struct listener listener = {each, user};
    tell(&listener, "fabricmap", fm_version());
    tell_distribution(&listener);
    struct utsname system;
    if (uname(&system) == 0)
        tell(&listener, "kernel", fm_label_format("%s %s", system.release, system.machine).text);
    dl_iterate_phdr(tell_library, &listener);
    tell_drivers(host, &listener);
}
