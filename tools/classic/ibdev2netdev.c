#include "classic/queries/local_devices.h"

#include <fabricmap/local.h>

/* The carrier of an interface that is switched off cannot be read. */
static bool has_carrier(const char *interface)
{
    FILE *file = fopen(fm_label_format("/sys/class/net/%s/carrier", interface).text, "re");
    bool up = file && fgetc(file) == '1';
    if (file)
        fclose(file);
    return up;
}

static const char *or_na(const char *text)
{
    return text ? text : "NA";
}

static void show(const struct cli *cli, const struct fm_host_port *port)
{
    static const char *const states[] = {"NA", "DOWN", "INIT", "ARMED", "ACTIVE"};
    const struct fm_host_device *device = port->device;
    bool up = has_carrier(port->interface);
    if (cli->json) {
        fm_json_object(cli->json, NULL);
        fm_json_text(cli->json, "device", device->name);
        fm_json_integer(cli->json, "port", port->number);
        fm_json_text(cli->json, "interface", port->interface);
        fm_json_bool(cli->json, "up", up);
        fm_json_end(cli->json);
        return;
    }
    if (cli_flag(cli, "verbose"))
        printf("%s %s (%s - %s) fw %s port %u (%-6s)", or_na(device->pci_address), device->name,
               or_na(device->model), or_na(device->board_id), or_na(device->firmware), port->number,
               states[port->state <= FM_PORT_ACTIVE ? port->state : FM_PORT_UNKNOWN]);
    else
        printf("%s port %u", device->name, port->number);
    printf(" ==> %s (%s)\n", port->interface, up ? "Up" : "Down");
}

static int run(struct cli *cli)
{
    struct fm_host *host = fm_host_read(&FM_INIT(fm_host_options, .skip_verbs = true), &cli->error);
    if (!host || !device_start(cli, "ports")) {
        fm_host_free(host);
        return cli_fail(cli);
    }
    if (!fm_host_devices(host))
        cli_warn(cli, NO_DEVICE_MESSAGE);
    for (const struct fm_host_device *device = fm_host_devices(host); device;
         device = device->next) {
        for (const struct fm_host_port *port = device->ports; port; port = port->next) {
            if (port->interface)
                show(cli, port);
            else
                cli_warn(cli, "%s port %u has no network interface%s", device->name, port->number,
                         port->link_layer == FM_LINK_LAYER_INFINIBAND ? "; is ib_ipoib loaded?"
                                                                      : "");
        }
    }
    fm_host_free(host);
    return device_finish(cli, true);
}

const struct command ibdev2netdev_command = {
    .name = "ibdev2netdev",
    .summary = "Show the network interface of each RDMA port",
    .examples = "fabricmap ibdev2netdev\n"
                "fabricmap ibdev2netdev -v",
    .options =
        (const struct cli_option[]){
            {"verbose", 'v', NULL, "add the PCI address, model, firmware and port state"},
            {0},
        },
    .shared = OPTIONS_JSON,
    .classic = true,
    .run = run,
};
