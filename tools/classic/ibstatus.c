#include "classic/queries/local_devices.h"

#include <string.h>

static void print_port(const struct fm_device_port *port)
{
    static const struct {
        const char *label, *file, *missing;
    } lines[] = {
        {"default gid:\t", "gids/0", "unknown"},    {"base lid:\t", "lid", "unknown"},
        {"sm lid:\t\t", "sm_lid", "unknown"},       {"state:\t\t", "state", "unknown"},
        {"phys state:\t", "phys_state", "unknown"}, {"rate:\t\t", "rate", "unknown"},
        {"link_layer:\t", "link_layer", "IB"},
    };
    printf("Infiniband device '%s' port %u status:\n", port->device->name, port->number);
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        struct fm_label value = fm_device_port_file(port, lines[i].file);
        printf("\t%s %s\n", lines[i].label, *value.text ? value.text : lines[i].missing);
    }
    putchar('\n');
}

/* only may be NULL. False if the device cannot be read. */
static bool show(const struct cli *cli, const struct fm_device *device,
                 const struct fm_device_port *only)
{
    if (!device_check_readable(cli, device))
        return false;
    if (cli->json)
        device_put_json(cli->json, device, only);
    for (const struct fm_device_port *port = device->ports; !cli->json && port; port = port->next)
        if (!only || port == only)
            print_port(port);
    return true;
}

/* Takes DEVICE or DEVICE:PORT. */
static bool show_named(struct cli *cli, const struct fm_devices *devices, const char *text)
{
    const char *colon = strchr(text, ':');
    struct fm_label name = fm_label_format("%.*s", (int)strcspn(text, ":"), text);
    const struct fm_device *device = fm_devices_find(devices, name.text, &cli->error);
    const struct fm_device_port *only = NULL;
    if (device && (!colon || (only = fm_device_find_port(device, colon + 1, &cli->error))))
        return show(cli, device, only);
    cli_fail(cli);
    return false;
}

static int show_chosen(struct cli *cli, const struct fm_devices *devices)
{
    if (!(fm_devices_first(devices) || fm_fail(&cli->error, FM_ERROR_LOCAL, NO_DEVICE_MESSAGE)) ||
        !device_start(cli, "devices"))
        return cli_fail(cli);
    bool complete = true;
    for (int i = 0; complete && i < cli->operand_count; i++)
        complete = show_named(cli, devices, cli->operands[i]);
    if (!cli->operand_count)
        for (const struct fm_device *device = fm_devices_first(devices); device;
             device = device->next)
            complete &= show(cli, device, NULL);
    return device_finish(cli, complete);
}

static int run(struct cli *cli)
{
    return with_devices(cli, show_chosen);
}

const struct command ibstatus_command = {
    .name = "ibstatus",
    .summary = "Show the state of this host's ports",
    .operands = "[DEVICE[:PORT]...]",
    .max_operands = INT32_MAX,
    .examples = "fabricmap ibstatus\n"
                "fabricmap ibstatus mlx5_0:1 mlx5_1",
    .shared = OPTIONS_JSON,
    .classic = true,
    .run = run,
};
