/* The nodes, ports and links of ibdiagnet2.db_csv. Its other sections are passed over. */
#ifndef FORMATS_IBDIAGNET_DB_CSV_H
#define FORMATS_IBDIAGNET_DB_CSV_H

#include "formats/text_reader.h"

bool db_csv_recognises(char *line);
bool db_csv_read(struct text_reader *reader);

#endif
