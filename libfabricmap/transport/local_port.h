/* Choosing the local port. */
#ifndef TRANSPORT_LOCAL_PORT_H
#define TRANSPORT_LOCAL_PORT_H

#include <fabricmap/context.h>

struct port_choice {
    struct fm_local_port gmp;
    /* The same port, except on XDR adapters, which have a second device for SMPs. */
    struct fm_local_port smp;
};

bool local_port_choose(const struct fm_options *options, struct port_choice *choice,
                       struct fm_error *error);

#endif
