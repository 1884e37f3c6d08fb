/* Builds the hardware for the fabric of the file. */
#include "native/sim/devices.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum { NVIDIA = 0x2c9, DAY_S = 24 * 3600, SALT_UPTIME = 1 };

struct device *sim_device(const struct fm_node *node)
{
    return &hardware->devices[node->index];
}

struct port *sim_hardware_port(const struct fm_port *port)
{
    return hw_port(sim_device(port->node), port->number);
}

void sim_make_serial(char serial[NAME_SIZE], uint64_t seed)
{
    static const char characters[] = "0123456789ABCDEFGHJKLMNPRSTUVWXZ";
    snprintf(serial, NAME_SIZE, "MT24");
    for (int i = 4; i < 13; i++, seed >>= 5)
        serial[i] = characters[seed % 32];
    serial[13] = '\0';
}

/* A switch of another size than its model's has all its ports in front, and is not split. */
static void lay_out_panel(struct device *device, const struct model *model)
{
    enum { MOST_INSIDE = 5 };
    unsigned usual = model->cages * model->ports_per_cage;
    device->is_split = model->speed >= FM_SPEED_HDR && device->port_count / 2 == usual;
    unsigned front = device->is_split ? 2 * usual : usual;
    unsigned inside = model->speed == FM_SPEED_XDR ? MOST_INSIDE : 1;
    if (device->port_count > front && device->port_count <= front + inside)
        device->front_ports = (uint8_t)front;
    device->ports_per_cage = (uint8_t)(model->ports_per_cage * (device->is_split ? 2 : 1));
}

static void build_device(const struct sim *sim, const struct fm_node *node, uint32_t first_port)
{
    struct device *device = sim_device(node);
    *device = (struct device){.seed = hw_seed_with(fm_ibsim_unique_guid(sim->plan, node), 0),
                              .first_port = first_port,
                              .port_count = MAX(node->port_count, 1),
                              .front_ports = MAX(node->port_count, 1),
                              .ports_per_cage = 1,
                              .is_switch = node->type == FM_NODE_SWITCH,
                              .temperature = NORMAL};
    snprintf(device->id, sizeof device->id, "%s", fm_ibsim_id(sim->plan, node));
    const struct model *model = node->vendor_id == NVIDIA ? hw_model(node->device_id) : NULL;
    if (!model || (model->cages != 0) != device->is_switch)
        return;
    device->device_id = model->device_id;
    device->features = hw_features(model);
    if (device->is_switch)
        lay_out_panel(device, model);
    for (unsigned part = 0; part < 3; part++)
        device->firmware[part] = model->firmware[part];
    snprintf(device->psid, sizeof device->psid, "%s", model->psid);
    sim_make_serial(device->serial, device->seed);
    device->booted_at = hw_now() - hw_varied(device->seed, SALT_UPTIME, 3, 40) * DAY_S;
    for (unsigned fan = 0; fan <= MOST_FANS; fan++)
        device->fan_rpm[fan] = NORMAL;
}

/* As ibsim takes it. */
static struct fm_rate rate_in_file(const struct fm_port *port)
{
    struct fm_rate rate = fm_link_rate(port);
    return (struct fm_rate){.lanes = rate.lanes ? rate.lanes : 4,
                            .speed = rate.speed ? rate.speed : FM_SPEED_SDR};
}

/* A rate in the file is what the port has enabled. It can do that much, whatever its model. */
static void build_port(const struct fm_node *node, uint8_t number, uint8_t fastest_link)
{
    const struct device *device = sim_device(node);
    const struct model *model = hw_model(device->device_id);
    const struct fm_port *in_file = fm_node_port(node, number);
    struct port *port = hw_port(device, number);
    *port = (struct port){.device = node->index,
                          .number = number,
                          .widest = device->is_split ? 2 : 4,
                          .fastest = model ? model->speed : MAX(fastest_link, FM_SPEED_HDR),
                          .cleared_at = hw_now() - DAY_S};
    port->settled_at = port->cleared_at;
    port->fastest_enabled = MIN(port->fastest, fastest_link);
    if (in_file && in_file->peer) {
        struct fm_rate rate = rate_in_file(in_file);
        port->peer = sim_device(in_file->peer->node)->first_port + in_file->peer->number;
        port->linked = true;
        port->trained = (struct fm_rate){rate.lanes, MIN(rate.speed, FM_SPEED_HDR), 0, 0};
        port->fastest_enabled = rate.speed;
        port->fastest = MAX(port->fastest, rate.speed);
        port->widest = MAX(port->widest, rate.lanes);
    }
    /* Each plane of an XDR link is a port of one lane. */
    bool is_plane = port->trained.lanes == 1 && port->fastest_enabled == FM_SPEED_XDR;
    if (is_plane)
        port->widest = 1;
    port->lanes = MIN(port->widest, PORT_LANES);
}

static bool map_file(struct sim *sim, size_t size)
{
    struct path path = sim_path(&sim->folder, HARDWARE_FILE);
    int file = open(path.text, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    int failure = file < 0 ? errno : posix_fallocate(file, 0, (off_t)size);
    if (!failure &&
        (hardware = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)) == MAP_FAILED)
        failure = errno;
    if (file >= 0)
        close(file);
    return !failure ||
           fm_fail_errno(sim->error, FM_ERROR_LOCAL, failure, "cannot make %s", path.text);
}

bool sim_build_hardware(struct sim *sim)
{
    enum cable_kind kind = CABLE_NONE;
    const char *cables = cli_value(sim->cli, "cables");
    const struct fm_node *node = NULL;
    uint32_t nodes = 0;
    uint32_t ports = 0;
    for (; (node = fm_fabric_node(sim->fabric, nodes)); nodes++)
        ports += MAX(node->port_count, 1) + 1;
    if ((cables && !sim_parse_cable_kind(sim, cables, &kind)) ||
        !map_file(sim, hw_size(nodes, ports)))
        return false;
    hardware->device_count = nodes;
    for (size_t i = 0; (node = fm_fabric_node(sim->fabric, i)); i++) {
        build_device(sim, node, hardware->port_count);
        hardware->port_count += sim_device(node)->port_count + 1U;
    }
    uint8_t fastest_link = FM_SPEED_SDR;
    for (const struct fm_port *end = NULL; (end = fm_fabric_next_link(sim->fabric, end));)
        fastest_link = MAX(fastest_link, rate_in_file(end).speed);
    for (size_t i = 0; (node = fm_fabric_node(sim->fabric, i)); i++)
        for (unsigned number = 0; number <= sim_device(node)->port_count; number++)
            build_port(node, (uint8_t)number, fastest_link);
    for (uint32_t i = 0; i < ports; i++)
        if (hw_port_at(i)->linked)
            sim_fit_plug(hw_port_at(i), kind);
    return true;
}
