#include "rdma/bw/verbs/survey.h"

bool survey_take(struct survey *survey, const struct fm_bw_options *options, struct fm_error *error)
{
    *survey = (struct survey){0};
    const char *named[] = {options->device, options->peer_device, NULL};
    if (options->device)
        survey->host = fm_host_read(&FM_INIT(fm_host_options, .only = named), NULL);
    /* Also after a wrong name, so that the right ones can be listed. */
    if (!survey->host && !(survey->host = fm_host_read(NULL, error)))
        return false;
    survey->devices = fm_host_devices(survey->host);
    /* Only IPoIB needs them, and a test can do without it. */
    if (getifaddrs(&survey->interfaces) != 0)
        survey->interfaces = NULL;
    return true;
}

void survey_free(struct survey *survey)
{
    freeifaddrs(survey->interfaces);
    fm_host_free(survey->host);
}
