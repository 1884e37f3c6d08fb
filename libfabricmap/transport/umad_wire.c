/* The wire of a real host, or of ibsim: libibumad. */
#include "base/memory.h"
#include "mad/header.h"
#include "transport/local_port.h"
#include "transport/wire.h"

#include <dirent.h>
#include <errno.h>
#include <infiniband/umad.h>
#include <poll.h>
#include <private/remedy.h>
#include <string.h>
#include <time.h>

enum { SMP_DEVICE, GMP_DEVICE, DEVICE_COUNT };
enum { MAX_REPLY_BYTES = 1 << 30 };

struct umad_wire {
    struct wire wire;
    int descriptors[DEVICE_COUNT]; /* both the same, unless the port is split */
    int agents[UINT8_MAX + 1];     /* by class: the agent plus 1, once it is registered */
    umad_port_t gmp_port;          /* for its P_Key table */
    ib_mad_addr_t address;         /* what every MAD's address starts from */
    ARRAY(uint8_t) incoming;
};

static int descriptor_for(const struct umad_wire *self, unsigned mgmt_class)
{
    return self->descriptors[class_is_smp(mgmt_class) ? SMP_DEVICE : GMP_DEVICE];
}

static int register_agent(const struct umad_wire *self, const uint8_t *mad)
{
    int mgmt_class = (int)fm_field_get(mad, MAD_CLASS);
    int descriptor = descriptor_for(self, mgmt_class);
    if (class_has_oui(mgmt_class)) {
        uint64_t value = fm_field_get(mad, VENDOR_OUI);
        uint8_t oui[3] = {(uint8_t)(value >> 16), (uint8_t)(value >> 8), (uint8_t)value};
        return umad_register_oui(descriptor, mgmt_class, 0, oui, NULL);
    }
    /* With an RMPP version, the kernel joins the segments of an SA table. */
    return umad_register(descriptor, mgmt_class, (int)fm_field_get(mad, MAD_CLASS_VERSION),
                         mgmt_class == FM_CLASS_SA, NULL);
}

/* If that fails, the table that was read before stays. With none, index 0 is the best guess. */
static void read_pkeys(struct wire *wire)
{
    struct umad_wire *self = (struct umad_wire *)wire;
    umad_port_t port;
    if (umad_get_port(wire->port.device, (int)wire->port.number, &port) < 0)
        return;
    if (self->gmp_port.pkeys)
        umad_release_port(&self->gmp_port);
    self->gmp_port = port;
    wire->pkeys = port.pkeys;
    wire->pkey_count = port.pkeys_size;
}

static bool send_mad(struct wire *wire, const struct envelope *envelope, const uint8_t *mad,
                     unsigned timeout_ms, struct fm_error *error)
{
    struct umad_wire *self = (struct umad_wire *)wire;
    unsigned mgmt_class = (unsigned)fm_field_get(mad, MAD_CLASS);
    if (!self->agents[mgmt_class]) {
        int agent = register_agent(self, mad);
        if (agent < 0)
            return fm_fail(error, FM_ERROR_LOCAL,
                           "%s port %u does not carry MADs of class 0x%02x%s", wire->port.device,
                           wire->port.number, mgmt_class,
                           class_is_smp(mgmt_class)
                               ? "; a virtual function cannot send SMPs, so run this on the host"
                               : "");
        self->agents[mgmt_class] = agent + 1;
    }

    _Alignas(uint64_t) uint8_t buffer[sizeof(ib_user_mad_t) + FM_MAD_SIZE] = {0};
    memcpy(umad_get_mad(buffer), mad, FM_MAD_SIZE);
    *umad_get_mad_addr(buffer) = self->address;
    umad_set_addr(buffer, envelope->lid, (int)envelope->qp, envelope->sl, (int)envelope->qkey);
    if (envelope->qp)
        umad_set_pkey(buffer, envelope->pkey_index);
    /* The engine does the retrying, since ibsim ignores the argument for it. */
    if (umad_send(descriptor_for(self, mgmt_class), self->agents[mgmt_class] - 1, buffer,
                  FM_MAD_SIZE, (int)timeout_ms, 0) < 0)
        return fm_fail_errno(error, FM_ERROR_LOCAL, errno, "cannot send on %s port %u",
                             wire->port.device, wire->port.number);
    return true;
}

/* A descriptor to read from, or -1. ibsim's preload only works through umad_recv's own wait. */
static int readable_descriptor(const struct umad_wire *self, unsigned wait_ms)
{
    if (self->descriptors[SMP_DEVICE] == self->descriptors[GMP_DEVICE])
        return self->descriptors[SMP_DEVICE];
    struct pollfd polled[DEVICE_COUNT];
    for (int i = 0; i < DEVICE_COUNT; i++)
        polled[i] = (struct pollfd){.fd = umad_get_fd(self->descriptors[i]), .events = POLLIN};
    if (poll(polled, DEVICE_COUNT, (int)wait_ms) <= 0)
        return -1;
    return self->descriptors[polled[SMP_DEVICE].revents ? SMP_DEVICE : GMP_DEVICE];
}

static int read_incoming(struct umad_wire *self, int descriptor, int *length, unsigned wait_ms)
{
    if (!array_reserve(&self->incoming.items, &self->incoming.capacity,
                       sizeof(ib_user_mad_t) + *length, 1))
        return -ENOMEM;
    errno = 0;
    return umad_recv(descriptor, self->incoming.items, length, (int)wait_ms);
}

static bool receive_mad(struct wire *wire, unsigned wait_ms, struct packet *packet,
                        struct fm_error *error)
{
    struct umad_wire *self = (struct umad_wire *)wire;
    *packet = (struct packet){0};
    int descriptor = readable_descriptor(self, wait_ms);
    if (descriptor < 0)
        return true;

    int length = FM_MAD_SIZE;
    int result = read_incoming(self, descriptor, &length, wait_ms);
    /* A joined SA table that does not fit stays queued, and its length is reported. */
    if (result == -ENOSPC && length <= MAX_REPLY_BYTES)
        result = read_incoming(self, descriptor, &length, wait_ms);

    if (result == -ETIMEDOUT || result == -EWOULDBLOCK || (result < 0 && errno == EINTR))
        return true;
    if (result < 0)
        return fm_fail_errno(error, FM_ERROR_LOCAL, -result, "cannot receive on %s port %u",
                             wire->port.device, wire->port.number);
    *packet = (struct packet){.mad = umad_get_mad(self->incoming.items),
                              .length = length,
                              .timed_out = umad_status(self->incoming.items) != 0};
    return true;
}

static int64_t now_us(struct wire *wire)
{
    (void)wire;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void close_wire(struct wire *wire)
{
    struct umad_wire *self = (struct umad_wire *)wire;
    if (self->descriptors[GMP_DEVICE] >= 0)
        umad_close_port(self->descriptors[GMP_DEVICE]);
    if (self->descriptors[SMP_DEVICE] >= 0 &&
        self->descriptors[SMP_DEVICE] != self->descriptors[GMP_DEVICE])
        umad_close_port(self->descriptors[SMP_DEVICE]);
    if (self->gmp_port.pkeys)
        umad_release_port(&self->gmp_port);
    free(self->incoming.items);
    free(self);
}

static bool open_port(const struct fm_local_port *port, int *descriptor, struct fm_error *error)
{
    DIR *folder = opendir(SYS_INFINIBAND_MAD);
    if (!folder)
        return fm_fail(error, FM_ERROR_LOCAL,
                       "the ib_umad module is not loaded; run 'modprobe ib_umad' as root");
    closedir(folder);

    errno = 0;
    *descriptor = umad_open_port(port->device, (int)port->number);
    if (*descriptor >= 0)
        return true;
    /* libibumad returns -EIO for every failed open; the cause is in errno. */
    int cause = *descriptor == -EIO && errno ? errno : -*descriptor;
    const char *advice = "check that /dev/infiniband has its umad device, also in a container";
    if (cause == EACCES || cause == EPERM)
        advice = "run as root, or get read and write access to /dev/infiniband/umad*";
    if (cause == EINVAL)
        advice = "it has no umad device that libibumad can open, so choose another";
    fm_fail_errno(error, FM_ERROR_LOCAL, cause, "cannot open %s port %u", port->device,
                  port->number);
    if (error)
        strncat(error->message, fm_label_format("; %s", advice).text, sizeof(struct fm_label));
    return error_set_remedy(error, cause == EINVAL ? REMEDY_OTHER_DEVICE : REMEDY_NONE);
}

static bool open_ports(struct umad_wire *self, const struct port_choice *choice,
                       struct fm_error *error)
{
    if (!open_port(&choice->gmp, &self->descriptors[GMP_DEVICE], error))
        return false;
    read_pkeys(&self->wire);
    self->descriptors[SMP_DEVICE] = self->descriptors[GMP_DEVICE];
    return strcmp(choice->smp.device, choice->gmp.device) == 0 ||
           open_port(&choice->smp, &self->descriptors[SMP_DEVICE], error);
}

static struct wire *open_wire(const struct port_choice *choice, const ib_mad_addr_t *address,
                              struct fm_error *error)
{
    struct umad_wire *self = malloc(sizeof *self);
    if (!self) {
        fm_fail_memory(error);
        return NULL;
    }
    *self = (struct umad_wire){
        .wire = {send_mad, receive_mad, now_us, close_wire, choice->gmp, .read_pkeys = read_pkeys},
        .address = *address,
        .descriptors = {-1, -1}};
    if (open_ports(self, choice, error))
        return &self->wire;
    close_wire(&self->wire);
    return NULL;
}

struct wire *umad_wire_open(const struct fm_options *options, struct fm_error *error)
{
    struct port_choice choice;
    return local_port_choose(options, &choice, error)
               ? open_wire(&choice, &(ib_mad_addr_t){0}, error)
               : NULL;
}

struct wire *umad_wire_open_to_gid(const struct fm_local_port *port, uint8_t gid_index,
                                   const uint8_t gid[16], struct fm_error *error)
{
    ib_mad_addr_t address = {.grh_present = 1, .gid_index = gid_index, .hop_limit = UINT8_MAX};
    memcpy(address.gid, gid, sizeof address.gid);
    return open_wire(&(struct port_choice){*port, *port}, &address, error);
}
