/* All of libfabricmap. api.h has the rules that hold throughout. */
#ifndef FABRICMAP_FABRICMAP_H
#define FABRICMAP_FABRICMAP_H

#include <fabricmap/api.h>
#include <fabricmap/attribute.h>
#include <fabricmap/context.h>
#include <fabricmap/counters.h>
#include <fabricmap/error.h>
#include <fabricmap/fabric.h>
#include <fabricmap/findings.h>
#include <fabricmap/json.h>
#include <fabricmap/mad.h>
#include <fabricmap/name_map.h>
#include <fabricmap/output.h>
#include <fabricmap/rate.h>
#include <fabricmap/report.h>
#include <fabricmap/scan.h>
#include <fabricmap/table.h>
#include <fabricmap/text.h>
#include <fabricmap/topology.h>

#endif
