#ifndef REPORT_PHYSICAL_PAGE_H
#define REPORT_PHYSICAL_PAGE_H

#include <fabricmap/json.h>

/*
 * Adds "phy" to the page's data: {"names": [...], "ports": [[node index, port, value, ...]]}. A
 * value is text, which is empty if it is not known.
 */
void write_page_phy(const struct fm_fabric *fabric, struct fm_json *json);

#endif
