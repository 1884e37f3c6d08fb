#include "classic/queries/local_devices.h"

#include <inttypes.h>
#include <string.h>

#define NAME_IN(names, value) ((value) < sizeof(names) / sizeof *(names) ? (names)[value] : "???")

static const char *const types[] = {"???", "CA", "Switch", "Router", "iWARP RNIC"};
static const char *const states[] = {"???", "Down", "Initializing", "Armed", "Active"};
static const char *const physical_states[] = {
    "No state change",           "Sleep",  "Polling",           "Disabled",
    "PortConfigurationTraining", "LinkUp", "LinkErrorRecovery", "PhyTest"};

static void print_port(const struct fm_device_port *port, bool alone)
{
    const char *indent = alone ? "" : "\t\t";
    const char *rate_suffix = port->gbps == 2 ? ".5" : "";
    if (strstr(fm_device_port_file(port, "rate").text, "FDR10"))
        rate_suffix = " (FDR10)";
    printf("%sPort %u:\n", alone ? "" : "\t", port->number);
    printf("%sState: %s\n", indent, NAME_IN(states, port->state));
    printf("%sPhysical state: %s\n", indent, NAME_IN(physical_states, port->physical_state));
    printf("%sRate: %u%s\n", indent, port->gbps, rate_suffix);
    printf("%sBase lid: %u\n", indent, port->lid);
    printf("%sLMC: %u\n", indent, port->lmc);
    printf("%sSM lid: %u\n", indent, port->sm_lid);
    printf("%sCapability mask: 0x%08" PRIx32 "\n", indent, port->capabilities);
    printf("%sPort GUID: %s\n", indent, fm_guid_label(port->guid).text);
    printf("%sLink layer: %s\n", indent, port->link_layer);
}

static void print_device(const struct fm_device *device, bool with_ports)
{
    const char *type = NAME_IN(types, device->type);
    printf("%s '%s'\n", type, device->name);
    printf("\t%s type: %s\n", type, device->model);
    printf("\tNumber of ports: %u\n", device->port_count);
    printf("\tFirmware version: %s\n", device->firmware);
    printf("\tHardware version: %s\n", device->hardware);
    printf("\tNode GUID: %s\n", fm_guid_label(device->guid).text);
    printf("\tSystem image GUID: %s\n", fm_guid_label(device->system_guid).text);
    for (const struct fm_device_port *port = device->ports; with_ports && port; port = port->next)
        print_port(port, false);
}

/* only may be NULL. False if the device cannot be read. */
static bool show(const struct cli *cli, const struct fm_device *device,
                 const struct fm_device_port *only)
{
    if (!cli->json && cli_flag(cli, "list_of_cas") && !cli_flag(cli, "port_list"))
        return puts(device->name) >= 0;
    if (!device_check_readable(cli, device))
        return false;
    if (cli->json) {
        device_put_json(cli->json, device, only);
    } else if (cli_flag(cli, "port_list")) {
        for (const struct fm_device_port *port = device->ports; port; port = port->next)
            if (port->guid && (!only || port == only))
                puts(fm_guid_label(port->guid).text);
    } else if (only && !cli_flag(cli, "short")) {
        printf("%s: '%s'\n", NAME_IN(types, device->type), device->name);
        print_port(only, true);
    } else {
        print_device(device, !cli_flag(cli, "short"));
    }
    return true;
}

static int show_chosen(struct cli *cli, const struct fm_devices *devices)
{
    const struct fm_device *named = NULL;
    const struct fm_device_port *only = NULL;
    if ((cli->operand_count > 0 &&
         !(named = fm_devices_find(devices, cli->operands[0], &cli->error))) ||
        (cli->operand_count > 1 &&
         !(only = fm_device_find_port(named, cli->operands[1], &cli->error))) ||
        !device_start(cli, "devices"))
        return cli_fail(cli);
    if (!fm_devices_first(devices))
        cli_warn(cli, NO_DEVICE_MESSAGE);
    bool complete = true;
    for (const struct fm_device *device = fm_devices_first(devices); device; device = device->next)
        if (!named || device == named)
            complete &= show(cli, device, only);
    return device_finish(cli, complete);
}

static int run(struct cli *cli)
{
    return with_devices(cli, show_chosen);
}

const struct command ibstat_command = {
    .name = "ibstat",
    .summary = "Show this host's devices and ports",
    .operands = "[DEVICE [PORT]]",
    .max_operands = 2,
    .examples = "fabricmap ibstat\n"
                "fabricmap ibstat -l\n"
                "fabricmap ibstat mlx5_0 1",
    .options =
        (const struct cli_option[]){
            {"list_of_cas", 'l', NULL, "only the names of devices"},
            {"short", 's', NULL, "devices without their ports"},
            {"port_list", 'p', NULL, "only the GUIDs of ports"},
            {"config", 'z', "FILE", "accepted for old scripts; no setting there applies"},
            {"debug", 'd', NULL, "accepted for old scripts; no MAD is sent"},
            {"pkey-idx", 'Y', "INDEX", "accepted for old scripts; no MAD is sent"},
            {"verbose", 'v', NULL, "accepted for old scripts; there is no more to say"},
            {0},
        },
    .shared = OPTIONS_JSON,
    .classic = true,
    .run = run,
};
