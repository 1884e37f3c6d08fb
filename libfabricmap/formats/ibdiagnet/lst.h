/* The lists of links that OpenSM and ibdiagnet write: opensm-subnet.lst and ibdiagnet2.lst. */
#ifndef FORMATS_IBDIAGNET_LST_H
#define FORMATS_IBDIAGNET_LST_H

#include "formats/text_reader.h"

bool lst_recognises(char *line);
bool lst_read(struct text_reader *reader);

#endif
