/* The output of iblinkinfo, in blocks under headings or, with -l, as whole lines. */
#ifndef FORMATS_LINKINFO_LINKINFO_H
#define FORMATS_LINKINFO_LINKINFO_H

#include "formats/text_reader.h"

/* It may cut the line up. */
bool linkinfo_recognises(char *line);
bool linkinfo_read(struct text_reader *reader);

#endif
