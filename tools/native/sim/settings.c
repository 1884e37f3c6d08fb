/* Reading operands of the form NODE [PORT] KEY=VALUE... */
#include "native/sim/devices.h"

#include <stdlib.h>
#include <string.h>

const struct fm_port *sim_take_port(struct sim *sim, char *const **operands)
{
    const struct fm_node *node = sim_find_node(sim, *(*operands)++);
    bool has_port = **operands && !strchr(**operands, '=');
    return node ? sim_find_port(sim, node, has_port ? *(*operands)++ : NULL) : NULL;
}

struct port *sim_take_plugged_port(struct sim *sim, char *const **operands)
{
    const struct fm_port *port = sim_take_port(sim, operands);
    if (port && sim_hardware_port(port)->plug.seated && hw_far_end(sim_hardware_port(port)))
        return sim_hardware_port(port);
    if (port)
        fm_fail(sim->error, FM_ERROR_INPUT, "%s has no cable; plug one in first",
                fm_port_label(port).text);
    return NULL;
}

bool sim_check_keys(struct sim *sim, char *const *settings, const char *keys)
{
    struct fm_label list = fm_label_format(" %s,", keys);
    if (!*settings)
        return cli_misuse(sim->cli, "give KEY=VALUE for one of: %s", keys);
    for (; *settings; settings++) {
        int length = (int)strcspn(*settings, "=");
        if (!(*settings)[length] ||
            !strstr(list.text, fm_label_format(" %.*s,", length, *settings).text))
            return cli_misuse(sim->cli, "'%s' is no setting here: give KEY=VALUE for one of: %s",
                              *settings, keys);
    }
    return true;
}

const char *sim_setting(char *const *settings, const char *key)
{
    const char *value = NULL;
    for (size_t length = strlen(key); *settings; settings++)
        if (strncmp(*settings, key, length) == 0 && (*settings)[length] == '=')
            value = *settings + length + 1;
    return value;
}

bool sim_level_setting(struct sim *sim, char *const *settings, const char *key, double min,
                       double max, double *level)
{
    const char *text = sim_setting(settings, key);
    if (!text)
        return true;
    char *end = NULL;
    double number = strtod(text, &end);
    bool is_normal = strcmp(text, "normal") == 0;
    if (!is_normal && !(*text && !*end && number >= min && number <= max))
        return cli_misuse(sim->cli, "%s takes a number from %g to %g, or normal, not '%s'", key,
                          min, max, text);
    *level = is_normal ? NORMAL : number;
    return true;
}

bool sim_text_setting(struct sim *sim, char *const *settings, const char *key, char text[NAME_SIZE])
{
    const char *value = sim_setting(settings, key);
    if (value && strlen(value) >= NAME_SIZE)
        return cli_misuse(sim->cli, "%s has room for %d bytes, and '%s' is longer", key,
                          NAME_SIZE - 1, value);
    if (value)
        snprintf(text, NAME_SIZE, "%s", value);
    return true;
}

bool sim_version_setting(struct sim *sim, char *const *settings, const uint32_t largest[3],
                         uint32_t version[3])
{
    const char *text = sim_setting(settings, "firmware");
    const char *rest = text;
    for (unsigned part = 0; text && part < 3; part++) {
        char *end = NULL;
        unsigned long number = strtoul(rest, &end, 10);
        if (end == rest || *end != (part < 2 ? '.' : '\0') || number > largest[part])
            return cli_misuse(sim->cli, "firmware takes a version up to %u.%u.%u, not '%s'",
                              largest[0], largest[1], largest[2], text);
        version[part] = (uint32_t)number;
        rest = end + 1;
    }
    return true;
}
