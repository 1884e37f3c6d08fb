/* The part of the page's data that describes the fabric. */
#ifndef REPORT_HTML_FABRIC_H
#define REPORT_HTML_FABRIC_H

#include <fabricmap/json.h>

/* fabric has its planes joined, if it has any. */
bool html_write_fabric(const struct fm_fabric *fabric, struct fm_json *json,
                       struct fm_error *error);

#endif
