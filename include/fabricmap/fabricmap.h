/*
 * All of libfabricmap. api.h has the rules that hold throughout. local.h and bandwidth.h belong to
 * libfabricmap-rdma, and are included by themselves.
 */
#ifndef FABRICMAP_FABRICMAP_H
#define FABRICMAP_FABRICMAP_H

#include <fabricmap/api.h>
#include <fabricmap/attribute.h>
#include <fabricmap/batch.h>
#include <fabricmap/cabling.h>
#include <fabricmap/check.h>
#include <fabricmap/context.h>
#include <fabricmap/counters.h>
#include <fabricmap/devices.h>
#include <fabricmap/diff.h>
#include <fabricmap/dump.h>
#include <fabricmap/error.h>
#include <fabricmap/export.h>
#include <fabricmap/fabric.h>
#include <fabricmap/findings.h>
#include <fabricmap/forwarding.h>
#include <fabricmap/html.h>
#include <fabricmap/ibsim.h>
#include <fabricmap/json.h>
#include <fabricmap/junit.h>
#include <fabricmap/listing.h>
#include <fabricmap/mad.h>
#include <fabricmap/metrics.h>
#include <fabricmap/monitor.h>
#include <fabricmap/name_map.h>
#include <fabricmap/output.h>
#include <fabricmap/ping.h>
#include <fabricmap/plan.h>
#include <fabricmap/planes.h>
#include <fabricmap/pma.h>
#include <fabricmap/port_control.h>
#include <fabricmap/rate.h>
#include <fabricmap/report.h>
#include <fabricmap/resolve.h>
#include <fabricmap/sa.h>
#include <fabricmap/scan.h>
#include <fabricmap/sm.h>
#include <fabricmap/smp.h>
#include <fabricmap/snapshot.h>
#include <fabricmap/survey.h>
#include <fabricmap/table.h>
#include <fabricmap/text.h>
#include <fabricmap/topology.h>
#include <fabricmap/trace.h>

#endif
