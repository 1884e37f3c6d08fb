/*
 * Which cable or module is in which cage. Ports that share a cage share what is in it:
 *
 *   optical:   [1|2]==== fibre ====[1]       one piece:   [1|2]====+====[1]
 *                  \==== fibre ====[1]                             +====[1]
 *              three serials                              one serial
 */
#include "native/sim/devices.h"

#include <string.h>
#include <sys/param.h>

static const struct faults no_faults = {
    .temperature = NORMAL,
    .sent_dbm = {NORMAL, NORMAL, NORMAL, NORMAL},
    .received_dbm = {NORMAL, NORMAL, NORMAL, NORMAL},
    .raw_ber = {NORMAL, NORMAL, NORMAL, NORMAL},
    .effective_ber = NORMAL,
    .symbol_ber = NORMAL,
};

static const struct {
    const char *name;
    double shortest_m, longest_m;
    const char *parts[3]; /* up to EDR, for HDR, and from NDR on; # gives the length */
} kinds[] = {
    [CABLE_COPPER] = {"copper", 1, 2, {"MCP1600-E00#", "MCP1650-H00#E26", "MCP4Y10-N00#"}},
    [CABLE_ACTIVE] = {"active", 1, 3, {"MFA1A00-E0#0", "MFS1S00-H0#0V", "MFA7U10-N0#0"}},
    [CABLE_OPTICAL] = {"optical", 0, 0, {"MMA1B00-E100", "MMA1T00-HS", "MMA4Z00-NS"}},
};

bool sim_parse_cable_kind(struct sim *sim, const char *text, enum cable_kind *kind)
{
    for (*kind = CABLE_COPPER; *kind <= CABLE_OPTICAL; ++*kind)
        if (strcmp(text, kinds[*kind].name) == 0)
            return true;
    return cli_misuse(sim->cli, "'%s' is no type of cable: give copper, active or optical", text);
}

static bool shares_cage(const struct port *port)
{
    return hw_next_in_cage(hw_first_in_cage(port)) != NULL;
}

/* Whether its cage leads only to cages of one port, or else only to the cage of its far end. */
static bool cage_has_one_harness(const struct port *port)
{
    const struct port *far = hw_far_end(port);
    FOR_EACH_IN_CAGE (other, port) {
        const struct port *end = hw_far_end(other);
        if (end && (shares_cage(end) || shares_cage(far)) &&
            hw_first_in_cage(end) != hw_first_in_cage(far))
            return false;
    }
    return true;
}

bool sim_can_be_one_piece(const struct port *port)
{
    return cage_has_one_harness(port) && cage_has_one_harness(hw_far_end(port));
}

static uint64_t cage_seed(const struct port *port)
{
    return hw_seed_with(hw_seed_with(hw_device(port)->seed, hw_first_in_cage(port)->number),
                        hardware->replacements);
}

/* All ends of one piece come to the same. */
static uint64_t harness_seed(const struct port *port)
{
    const struct port *far = hw_far_end(port);
    if (shares_cage(port) != shares_cage(far))
        return cage_seed(shares_cage(port) ? port : far);
    return MIN(cage_seed(port), cage_seed(far));
}

static enum cable_kind usual_kind(const struct port *port)
{
    const struct port *far = hw_far_end(port);
    if (MAX(port->fastest, far->fastest) >= FM_SPEED_NDR)
        return CABLE_OPTICAL;
    return hw_device(port)->is_switch && hw_device(far)->is_switch ? CABLE_ACTIVE : CABLE_COPPER;
}

static struct piece make_piece(const struct port *port, enum cable_kind kind)
{
    bool is_optical = kind == CABLE_OPTICAL;
    struct piece piece = {.id =
                              hw_seed_with(is_optical ? cage_seed(port) : harness_seed(port), kind),
                          .kind = (uint8_t)kind,
                          .rating = MIN(port->fastest, hw_far_end(port)->fastest),
                          .vendor = "Mellanox"};
    if (is_optical && shares_cage(port))
        piece.rating = port->fastest;
    double digit = round(hw_varied(piece.id, 0, kinds[kind].shortest_m, kinds[kind].longest_m));
    piece.length_m = kind == CABLE_ACTIVE ? 10 * digit : digit;
    const char *part =
        kinds[kind].parts[(piece.rating > FM_SPEED_EDR) + (piece.rating > FM_SPEED_HDR)];
    snprintf(piece.part, sizeof piece.part, "%s", part);
    char *length_digit = strchr(piece.part, '#');
    if (length_digit)
        *length_digit = (char)('0' + (int)digit);
    if (kind != CABLE_COPPER)
        memcpy(piece.firmware, (uint32_t[]){piece.rating > FM_SPEED_HDR ? 46 : 38, 100, 121},
               sizeof piece.firmware);
    sim_make_serial(piece.serial, piece.id);
    return piece;
}

void sim_fit_plug(struct port *port, enum cable_kind kind)
{
    if (kind == CABLE_NONE)
        kind = usual_kind(port);
    port->plug = (struct plug){make_piece(port, sim_can_be_one_piece(port) ? kind : CABLE_OPTICAL),
                               .seed = cage_seed(port), .seated = true, .faults = no_faults};
}

static void renew_plug(struct port *port, enum cable_kind kind)
{
    struct plug old = port->plug;
    hw_errors_settle(port);
    port->plug = (struct plug){0};
    if (!hw_far_end(port))
        return;
    sim_fit_plug(port, kind);
    port->plug.seated = old.seated;
    port->plug.cut = old.cut;
}

void sim_renew_cable(struct port *port, enum cable_kind kind)
{
    bool has_other_ends = kind != CABLE_OPTICAL || port->plug.piece.kind != CABLE_OPTICAL;
    const struct port *ends[] = {port, hw_far_end(port)};
    hardware->replacements++;
    for (size_t i = 0; i < 2; i++) {
        FOR_EACH_IN_CAGE (each, ends[i]) {
            renew_plug(each, kind);
            if (has_other_ends && hw_far_end(each))
                renew_plug(hw_far_end(each), kind);
        }
    }
}

/* What is in the cage for another port; else NULL. */
static const struct plug *neighbours_plug(const struct port *port)
{
    FOR_EACH_IN_CAGE (other, port)
        if (other != port && other->plug.seated)
            return &other->plug;
    return NULL;
}

static void share(struct port *port, const struct plug *plug, uint64_t seed)
{
    port->plug = (struct plug){plug->piece, seed, .faults = no_faults};
}

/* A module stays in its cage, and only the fibre moves. */
static void keep_module(struct port *port)
{
    const struct plug *shared = neighbours_plug(port);
    if (shared && shared->piece.id != port->plug.piece.id) {
        share(port, shared, shared->seed);
        port->plug.faults.temperature = shared->faults.temperature;
    } else if (!shared && port->plug.piece.kind != CABLE_OPTICAL) {
        sim_fit_plug(port, CABLE_OPTICAL);
    }
}

void sim_move_cable(struct port *near, struct port *far)
{
    bool far_has_it = !hw_plug_in_cage(near) && (hw_plug_in_cage(far) || !near->plug.piece.kind);
    struct port *holder = far_has_it ? far : near;
    struct port *other = far_has_it ? near : far;
    struct port *former = hw_far_end(holder);
    const struct plug *held = hw_plug_in_cage(holder) ? hw_plug_in_cage(holder) : &holder->plug;
    near->peer = hw_index(far);
    far->peer = hw_index(near);
    hardware->replacements++;
    if (!held->piece.kind) {
        sim_fit_plug(near, CABLE_NONE);
        sim_fit_plug(far, CABLE_NONE);
    } else if (held->piece.kind == CABLE_OPTICAL || neighbours_plug(other)) {
        keep_module(holder);
        keep_module(other);
    } else {
        if (held != &holder->plug)
            share(holder, held, held->seed);
        share(other, held, cage_seed(other));
        if (former && former->plug.piece.id == held->piece.id) {
            other->plug = former->plug;
            former->plug = (struct plug){0};
        }
    }
}
