/* Finding one's way in the shared file. */
#include "state/hardware.h"

#include <time.h>

struct hardware *hardware;

size_t hw_size(size_t devices, size_t ports)
{
    return sizeof *hardware + devices * sizeof(struct device) + ports * sizeof(struct port);
}

double hw_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9 + hardware->skipped_s;
}

struct port *hw_port_at(uint32_t index)
{
    return (struct port *)(hardware->devices + hardware->device_count) + index;
}

uint32_t hw_index(const struct port *port)
{
    return (uint32_t)(port - hw_port_at(0));
}

struct port *hw_port(const struct device *device, unsigned number)
{
    return number <= device->port_count ? hw_port_at(device->first_port + number) : NULL;
}

struct device *hw_device(const struct port *port)
{
    return &hardware->devices[port->device];
}

struct port *hw_far_end(const struct port *port)
{
    return port->peer && hw_port_at(port->peer)->peer == hw_index(port) ? hw_port_at(port->peer)
                                                                        : NULL;
}

struct port *hw_first_in_cage(const struct port *port)
{
    const struct device *device = hw_device(port);
    bool in_front = port->number && port->number <= device->front_ports;
    return hw_port(device,
                   port->number - (in_front ? (port->number - 1U) % device->ports_per_cage : 0));
}

struct port *hw_next_in_cage(const struct port *port)
{
    const struct device *device = hw_device(port);
    return port->number % device->ports_per_cage && port->number < device->front_ports
               ? hw_port(device, port->number + 1U)
               : NULL;
}

const struct plug *hw_plug_in_cage(const struct port *port)
{
    if (port->plug.seated)
        return &port->plug;
    FOR_EACH_IN_CAGE (other, port)
        if (other->plug.seated)
            return &other->plug;
    return NULL;
}

/* SplitMix64's finalizer. */
uint64_t hw_seed_with(uint64_t seed, uint64_t salt)
{
    uint64_t mixed = seed + (salt + 1) * 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebU;
    return mixed ^ mixed >> 31;
}

double hw_varied(uint64_t seed, uint64_t salt, double low, double high)
{
    return low + (high - low) * (double)(hw_seed_with(seed, salt) >> 32) / 0x1p32;
}

double hw_planted_or(double planted, double healthy)
{
    return isnan(planted) ? healthy : planted;
}
