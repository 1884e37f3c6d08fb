#include "model/planes.h"
#include "model/pma.h"

#include <private/counter_table.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#define FEC_MODE_IS_REPORTED FM_FIELD(3, 7, 1)
#define FEC_MODE_ACTIVE FM_FIELD(4, 0, 16)

enum { CACHE_LINE = 64 };
enum { FEC_COUNTERS_SIZE = 152, FEC_LANES = 12, FIRE_CODE = 1, RS_FEC = 2, RS_FEC_544 = 4 };

const char *fm_counter_name(enum fm_counter counter)
{
    return counter_facts(counter) ? counter_facts(counter)->name : NULL;
}

enum fm_counter fm_counter_by_name(const char *name)
{
    FOR_EACH_COUNTER (counter)
        if (strcasecmp(name, fm_counter_name(counter)) == 0)
            return counter;
    return FM_COUNTER_UNKNOWN;
}

struct bytes {
    const uint8_t *data;
    size_t length;
};

static struct bytes bytes_at(const struct fm_port *port, enum fm_attribute attribute)
{
    struct bytes bytes;
    bytes.data = fm_port_attribute(port, attribute, &bytes.length);
    /* On a large fabric, decoding mostly waits for memory. */
    for (size_t at = 0; at < bytes.length; at += CACHE_LINE)
        __builtin_prefetch(bytes.data + at);
    return bytes;
}

/* Unknown if the attribute was not read, or is too short to hold the field. */
static struct fm_count read_field(struct bytes bytes, unsigned field)
{
    uint8_t bits = FM_FIELD_BITS(field);
    if (!bits || (field >> 8) + bits > 8 * bytes.length)
        return (struct fm_count){0};
    uint64_t value = fm_field_get(bytes.data, field);
    return (struct fm_count){value, bits, value == UINT64_MAX >> (64 - bits)};
}

struct pma_offer pma_offer_of(const struct fm_port *port)
{
    struct bytes info = bytes_at(fm_port_end_port(port), FM_ATTR_PMA_CLASS_PORT_INFO);
    uint64_t mask = read_field(info, FM_CLASS_PORT_INFO_CAPABILITIES).value;
    struct fm_count mask2 = read_field(info, FM_CLASS_PORT_INFO_CAPABILITIES2);
    bool extended = mask & (FM_PMA_CAP_EXTENDED | FM_PMA_CAP_EXTENDED_WITHOUT_CASTS);
    return (struct pma_offer){
        .known = mask2.bits,
        .capabilities = (uint16_t)mask,
        .all_ports = mask & FM_PMA_CAP_ALL_PORTS,
        .extended = extended,
        .casts = mask & FM_PMA_CAP_EXTENDED,
        .extended_errors = extended && mask2.value & FM_PMA_CAP2_EXTENDED_ERRORS,
        .transmit_wait = mask & FM_PMA_CAP_TRANSMIT_WAIT,
        .fec = mask & FM_PMA_CAP_RS_FEC,
    };
}

enum fec_layout fec_layout_of(const uint8_t *port_info_extended)
{
    bool reported = port_info_extended && fm_field_get(port_info_extended, FEC_MODE_IS_REPORTED);
    uint64_t mode = reported ? fm_field_get(port_info_extended, FEC_MODE_ACTIVE) : 0;
    if (!mode)
        return FEC_NONE;
    /* Sources disagree on the layout for mode 3, low-latency RS-FEC, and give none above 4. */
    if (mode == RS_FEC || mode == RS_FEC_544)
        return FEC_REED_SOLOMON;
    return mode == FIRE_CODE ? FEC_PER_LANE : FEC_UNKNOWN;
}

/* Both ends of a link use one mode, so either can tell it. */
static enum fec_layout port_fec_layout(const struct fm_port *port)
{
    struct bytes info = bytes_at(port, FM_ATTR_PORT_INFO_EXTENDED);
    if (!info.data && port->peer)
        info = bytes_at(port->peer, FM_ATTR_PORT_INFO_EXTENDED);
    return fec_layout_of(info.length >= FM_SMP_DATA_SIZE ? info.data : NULL);
}

bool port_has_fec_counters(const struct fm_port *port)
{
    enum fec_layout layout = port_fec_layout(port);
    return layout == FEC_PER_LANE || layout == FEC_REED_SOLOMON;
}

/* All that a port's counters are decoded from. Looking it up costs more than decoding does. */
struct sources {
    struct pma_offer offer;
    struct bytes basic, extended, fec;
    enum fec_layout fec_layout;
};

static struct sources sources_of(const struct fm_port *port)
{
    struct bytes fec = bytes_at(port, FM_ATTR_EXTENDED_SPEEDS_COUNTERS);
    return (struct sources){pma_offer_of(port), bytes_at(port, FM_ATTR_PORT_COUNTERS),
                            bytes_at(port, FM_ATTR_PORT_COUNTERS_EXTENDED), fec,
                            fec.data ? port_fec_layout(port) : FEC_NONE};
}

static struct fm_count fec_count(const struct sources *sources, const struct counter_facts *layout)
{
    enum fec_layout kind = sources->fec_layout;
    if (kind == FEC_REED_SOLOMON)
        return read_field(sources->fec, FM_FIELD(layout->reed_solomon, 0, 32));
    struct fm_count sum = {0};
    for (unsigned lane = 0; kind == FEC_PER_LANE && layout->per_lane && lane < FEC_LANES; lane++) {
        struct fm_count count =
            read_field(sources->fec, FM_FIELD(layout->per_lane + 4 * lane, 0, 32));
        sum = (struct fm_count){sum.value + count.value, count.bits,
                                sum.saturated || count.saturated};
    }
    return sum;
}

static bool fec_has_counted(const uint8_t *data, enum fec_layout layout, enum counter_kind kind)
{
    struct sources sources = {.fec = {data, FEC_COUNTERS_SIZE}, .fec_layout = layout};
    FOR_EACH_COUNTER (counter) {
        const struct counter_facts *facts = counter_facts(counter);
        if (facts->reed_solomon && facts->kind == kind && fec_count(&sources, facts).value)
            return true;
    }
    return false;
}

bool fec_may_show_losses(const uint8_t *data)
{
    return fec_has_counted(data, FEC_REED_SOLOMON, COUNTS_ERRORS) ||
           fec_has_counted(data, FEC_PER_LANE, COUNTS_ERRORS);
}

bool fec_shows_reed_solomon_at_work(const uint8_t *data)
{
    return fec_has_counted(data, FEC_REED_SOLOMON, COUNTS_CORRECTIONS);
}

static struct fm_count count_in(const struct sources *sources, enum fm_counter counter)
{
    struct fm_count count = {0};
    const struct counter_facts *layout = counter_facts(counter);
    if (!layout || layout->needs & ~sources->offer.capabilities)
        return count;
    if (layout->reed_solomon)
        return fec_count(sources, layout);
    if (counts_traffic(counter) ? sources->offer.extended : sources->offer.extended_errors)
        count = read_field(sources->extended, FM_FIELD(layout->extended, 0, 64));
    return count.bits ? count : read_field(sources->basic, layout->basic);
}

static struct fm_count count_of(const struct fm_port *port, enum fm_counter counter)
{
    struct sources sources = sources_of(port);
    return count_in(&sources, counter);
}

static struct fm_count count_of_planes(const struct fm_port *port, enum fm_counter counter)
{
    struct fm_count sum = {0};
    for (unsigned plane = 0; plane < FM_PLANES; plane++) {
        const struct fm_port *each = fm_port_plane(port, plane);
        if (!each)
            continue;
        struct fm_count count = count_of(each, counter);
        if (!count.bits && fm_port_is_up(each))
            return count;
        count_add_plane(&sum, count, counter);
    }
    return sum;
}

struct fm_count fm_port_counter(const struct fm_port *port, enum fm_counter counter)
{
    return planes_of(port->node) ? count_of_planes(port, counter) : count_of(port, counter);
}

bool fm_port_counters(const struct fm_port *port, struct fm_count *counts, size_t limit)
{
    struct sources sources = sources_of(port);
    bool is_joined = planes_of(port->node);
    size_t end = MIN(limit, counter_end());
    bool any = false;
    memset(counts, 0, limit * sizeof *counts);
    for (unsigned counter = 1; counter < end; counter++) {
        counts[counter] = is_joined ? count_of_planes(port, counter) : count_in(&sources, counter);
        any |= counts[counter].bits != 0;
    }
    return any;
}
