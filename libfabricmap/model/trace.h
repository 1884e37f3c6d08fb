#ifndef MODEL_TRACE_H
#define MODEL_TRACE_H

#include <fabricmap/trace.h>

struct trace {
    struct fm_trace public;
    struct fm_trace_options options;
};

#endif
