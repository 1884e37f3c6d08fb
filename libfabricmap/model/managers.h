/* What the SA said to the one question that a scan asks it. */
#ifndef MODEL_MANAGERS_H
#define MODEL_MANAGERS_H

#include <fabricmap/sm.h>

enum sa_outcome { SA_NOT_ASKED, SA_ANSWERED, SA_FAILED };

struct sa_answer {
    enum sa_outcome outcome;
    const struct fm_gap *gap; /* NULL unless the question got no path */
};

struct sa_answer sa_answer_of(const struct fm_fabric *fabric);

/* What the port's own SMInfo says. The roles need the other managers, and stay false. */
struct fm_sm sm_at(const struct fm_port *port);

/* The LID that an end port was told its SM has; 0 if there is none, or port is NULL. */
uint16_t port_sm_lid(const struct fm_port *port);

#endif
