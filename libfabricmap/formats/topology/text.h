/* ibnetdiscover's output in all its forms, and ibsim's input. docs/formats.md describes them. */
#ifndef FORMATS_TOPOLOGY_TEXT_H
#define FORMATS_TOPOLOGY_TEXT_H

#include "formats/text_reader.h"

/* It may cut the line up. */
bool topology_text_recognises(char *line);
bool topology_text_read(struct text_reader *text);

#endif
