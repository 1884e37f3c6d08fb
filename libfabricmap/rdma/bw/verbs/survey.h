/* This host's RDMA devices and network interfaces, at one moment. */
#ifndef RDMA_BW_SURVEY_H
#define RDMA_BW_SURVEY_H

#include <fabricmap/bandwidth.h>
#include <fabricmap/local.h>
#include <ifaddrs.h>

struct survey {
    struct fm_host *host;
    const struct fm_host_device *devices;
    struct ifaddrs *interfaces;
};

/* Leaves out devices that the options rule out. Free the survey whether or not this succeeds. */
bool survey_take(struct survey *survey, const struct fm_bw_options *options,
                 struct fm_error *error);
void survey_free(struct survey *survey);

#endif
