#include "classic/queries/local_devices.h"

#include <private/cells.h>

static void put_port(struct fm_json *json, const struct fm_device_port *port)
{
    fm_json_object(json, NULL);
    fm_json_integer(json, "port", port->number);
    fm_json_guid(json, "port_guid", port->guid);
    json_known_text(json, "gid", fm_device_port_file(port, "gids/0").text);
    fm_json_text(json, "state", fm_port_state_name(port->state));
    fm_json_text(json, "physical_state", fm_physical_state_name(port->physical_state));
    json_known_text(json, "rate", fm_device_port_file(port, "rate").text);
    fm_json_integer(json, "lid", port->lid);
    fm_json_integer(json, "lmc", port->lmc);
    fm_json_integer(json, "sm_lid", port->sm_lid);
    fm_json_integer(json, "capabilities", port->capabilities);
    fm_json_text(json, "link_layer", port->link_layer);
    fm_json_end(json);
}

void device_put_json(struct fm_json *json, const struct fm_device *device,
                     const struct fm_device_port *only)
{
    fm_json_object(json, NULL);
    fm_json_text(json, "device", device->name);
    fm_json_text(json, "type", fm_node_type_name(device->type));
    fm_json_text(json, "model", device->model);
    fm_json_text(json, "firmware", device->firmware);
    fm_json_text(json, "hardware", device->hardware);
    fm_json_guid(json, "guid", device->guid);
    fm_json_guid(json, "system_guid", device->system_guid);
    fm_json_array(json, "ports");
    for (const struct fm_device_port *port = device->ports; port; port = port->next)
        if (!only || port == only)
            put_port(json, port);
    fm_json_end(json);
    fm_json_end(json);
}

bool device_check_readable(const struct cli *cli, const struct fm_device *device)
{
    if (!device->readable)
        cli_warn(cli, "%s cannot be read in /sys/class/infiniband; see dmesg for its driver",
                 device->name);
    return device->readable;
}

bool device_start(struct cli *cli, const char *list)
{
    if (!cli_open_json(cli))
        return false;
    if (cli->json)
        fm_json_array(cli->json, list);
    return true;
}

int device_finish(struct cli *cli, bool complete)
{
    if (cli->json) {
        fm_json_end(cli->json);
        fm_json_bool(cli->json, "complete", complete);
    }
    if (!cli_close_json(cli, true))
        return cli_fail(cli);
    return complete ? EXIT_OK : EXIT_CLASSIC_FAILURE;
}

int with_devices(struct cli *cli, int (*work)(struct cli *cli, const struct fm_devices *devices))
{
    struct fm_devices *devices = fm_devices_read(&cli->error);
    int status = devices ? work(cli, devices) : cli_fail(cli);
    fm_devices_free(devices);
    return status;
}
