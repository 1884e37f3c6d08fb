#ifndef MODEL_PORT_H
#define MODEL_PORT_H

#include <fabricmap/fabric.h>

/* fm_port_compare, for sorting an array of pointers to ports. */
int compare_port_pointers(const void *a, const void *b);

#endif
