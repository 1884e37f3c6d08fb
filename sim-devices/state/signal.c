/* What crosses a cable: the link's rate, light and bit errors. */
#include "state/hardware.h"

#include <sys/param.h>

enum { SALT_POWER = 100, SALT_LANE_POWER = 110, SALT_LOSS = 120, SALT_LANE_LOSS = 130 };
enum { SALT_BER = 140, SALT_LANE_BER = 150 };

bool hw_is_up(const struct port *port)
{
    return port->linked && !port->disabled && !hw_port_at(port->peer)->disabled;
}

/* A part of the limit that is 0 limits nothing. */
static struct fm_rate at_most(struct fm_rate rate, unsigned lanes, unsigned speed)
{
    return (struct fm_rate){.lanes = (uint8_t)(lanes ? MIN(rate.lanes, lanes) : rate.lanes),
                            .speed = (uint8_t)(speed ? MIN(rate.speed, speed) : rate.speed)};
}

struct fm_rate hw_best_rate(const struct port *port)
{
    const struct port *peer = hw_port_at(port->peer);
    struct fm_rate rate = port->trained;
    if (rate.speed == FM_SPEED_HDR)
        rate.speed = MAX(rate.speed, MIN(port->fastest_enabled, peer->fastest_enabled));
    rate = at_most(rate, port->widest, port->fastest);
    rate = at_most(rate, peer->widest, peer->fastest);
    return at_most(at_most(rate, 0, port->plug.piece.rating), 0, peer->plug.piece.rating);
}

struct fm_rate hw_rate(const struct port *port)
{
    struct fm_rate near = port->plug.faults.limit;
    struct fm_rate far = hw_port_at(port->peer)->plug.faults.limit;
    return at_most(at_most(hw_best_rate(port), near.lanes, near.speed), far.lanes, far.speed);
}

unsigned hw_lanes(const struct port *port)
{
    return hw_is_up(port) ? MIN(hw_rate(port).lanes, PORT_LANES) : 0;
}

/* Tells apart the lanes of ports that share a module. */
static uint64_t lane_seed(const struct port *port, const struct plug *plug, unsigned lane)
{
    return hw_seed_with(plug->seed, PORT_LANES * (port - hw_first_in_cage(port)) + lane);
}

double hw_light_sent(const struct port *port, unsigned lane)
{
    const struct plug *plug = hw_plug_in_cage(port);
    if (!plug || port->disabled)
        return -INFINITY;
    double healthy = hw_varied(plug->seed, SALT_POWER, 0, 1.5) +
                     hw_varied(lane_seed(port, plug, lane), SALT_LANE_POWER, -0.3, 0.3);
    return plug == &port->plug ? hw_planted_or(plug->faults.sent_dbm[lane], healthy) : healthy;
}

double hw_light_received(const struct port *port, unsigned lane)
{
    const struct port *far = hw_far_end(port);
    const struct plug *plug = &port->plug;
    if (!far || !plug->seated || !far->plug.seated || plug->cut || isinf(hw_light_sent(far, lane)))
        return -INFINITY;
    double loss = hw_varied(plug->seed, SALT_LOSS, 0.5, 1.3) +
                  hw_varied(lane_seed(port, plug, lane), SALT_LANE_LOSS, -0.2, 0.2);
    return hw_planted_or(plug->faults.received_dbm[lane], hw_light_sent(far, lane) - loss);
}

/* From HDR on, a lane has four levels, and FEC always has work to do. */
static double healthy_ber(const struct port *port, unsigned speed, unsigned lane)
{
    if (speed < FM_SPEED_HDR)
        return 0;
    double of_link = hw_varied(port->plug.seed, SALT_BER, 1, 3);
    return 1e-9 * of_link * of_link *
           hw_varied(lane_seed(port, &port->plug, lane), SALT_LANE_BER, 0.6, 1.4);
}

struct bit_errors hw_errors_in(const struct port *port, double seconds)
{
    static const double lane_gbps[] = {0,       2.5,      5,      10,     10.3125,
                                       14.0625, 25.78125, 53.125, 106.25, 212.5};
    const struct faults *faults = &port->plug.faults;
    unsigned lanes = hw_lanes(port);
    unsigned speed = lanes ? hw_rate(port).speed : 0;
    double lane_bits = lane_gbps[speed] * 1e9 * seconds;
    struct bit_errors errors = {.bits = lanes * lane_bits};
    for (unsigned lane = 0; lane < lanes; lane++)
        errors.raw[lane] =
            lane_bits * hw_planted_or(faults->raw_ber[lane], healthy_ber(port, speed, lane));
    errors.effective = errors.bits * hw_planted_or(faults->effective_ber, 0);
    errors.symbol = errors.bits * hw_planted_or(faults->symbol_ber, 0);
    return errors;
}

static struct bit_errors bit_errors_at(const struct port *port, double moment)
{
    struct bit_errors errors = hw_errors_in(port, MAX(moment - port->settled_at, 0));
    errors.bits += port->settled.bits;
    for (unsigned lane = 0; lane < PORT_LANES; lane++)
        errors.raw[lane] += port->settled.raw[lane];
    errors.effective += port->settled.effective;
    errors.symbol += port->settled.symbol;
    return errors;
}

struct bit_errors hw_errors_now(const struct port *port)
{
    return bit_errors_at(port, hw_now());
}

void hw_errors_settle(struct port *port)
{
    double now = hw_now();
    port->settled = bit_errors_at(port, now);
    port->settled_at = now;
}

void hw_errors_replace(struct port *port, struct bit_errors errors)
{
    hw_errors_settle(port);
    for (enum counter counter = 0; counter < COUNTERS; counter++) {
        uint64_t before = hw_counter_from_errors(&port->settled, counter);
        uint64_t after = hw_counter_from_errors(&errors, counter);
        /* A day of corrections at a high rate would fill their 32 bits, and hide that rate. */
        bool may_jump = counter == SYMBOL_ERRORS || counter == FEC_LOST_BLOCKS;
        if (after < before || !may_jump)
            port->added[counter] += before - after;
    }
    port->settled = errors;
}

void hw_errors_clear(struct port *port)
{
    hw_errors_replace(port, (struct bit_errors){0});
    port->cleared_at = port->settled_at;
}
