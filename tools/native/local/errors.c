#include "native/local/errors.h"

#include <private/symptoms.h>
#include <sys/param.h>

enum { LISTED_PORTS = 4 };

struct port_list {
    struct fm_label names;
    size_t count;
};

struct judging {
    const struct state *state;
    const struct fm_thresholds *thresholds;
    struct fm_findings *findings;
    struct port_list without_counters, without_reading;
};

static struct fm_label name_of(const struct fm_host_port *port)
{
    return fm_label_format("%s:%u", port->device->name, port->number);
}

static void list_add(struct port_list *list, const struct fm_host_port *port)
{
    if (list->count++ < LISTED_PORTS)
        list->names = fm_label_format("%s%s%s", list->names.text, list->count > 1 ? ", " : "",
                                      name_of(port).text);
}

static struct fm_label list_label(const struct port_list *list)
{
    return list->count > LISTED_PORTS
               ? fm_label_format("%s and %zu more", list->names.text, list->count - LISTED_PORTS)
               : list->names;
}

static struct amount amount_since(const struct port_reading *earlier, enum fm_counter counter,
                                  struct fm_count now)
{
    struct amount total = {now.value, .known = true, .saturated = now.saturated};
    if (!earlier || !earlier->counts[counter].bits)
        return total;
    /* A counter that fell was reset, so all that it has now is new. */
    uint64_t before = earlier->counts[counter].value;
    return (struct amount){now.value - (now.value < before ? 0 : before), .known = true,
                           .is_growth = true, .saturated = now.saturated};
}

/* A total that is full is first of all too high. That it hides growth matters only afterwards. */
static struct sign sign_here(enum fm_counter counter, struct amount amount,
                             const struct circumstances *circumstances)
{
    struct sign sign = sign_of(counter, amount, circumstances);
    if (sign.symptom == SYMPTOM_SATURATED && !amount.is_growth) {
        amount.saturated = false;
        enum symptom as_counted = sign_of(counter, amount, circumstances).symptom;
        sign.symptom = as_counted ? as_counted : sign.symptom;
    }
    return sign;
}

static const struct {
    const char *phrase, *advice;
} wordings[] = {
    [SYMPTOM_CONGESTION] = {"discards packets",
                            "This is load or a stalled receiver, and no fault of the cable."},
    [SYMPTOM_DROPS] = {"drops packets",
                       "This is no fault of the cable. Constraint errors come from partitions, "
                       "and remote physical errors from a bad link elsewhere."},
    [SYMPTOM_SATURATED] = {"has a counter that is full, and hides new events", NULL},
    [SYMPTOM_ERRORS] = {"has physical errors",
                        "Clean and reseat both ends. If errors still grow, replace the cable."},
    [SYMPTOM_FLAPPING] = {"has been going down",
                          "Unless restarts of the switch explain it, reseat both ends, then "
                          "replace the cable."},
};

static void advise(const struct judging *judging, const struct fm_host_port *port,
                   enum symptom symptom)
{
    if (symptom == SYMPTOM_SATURATED)
        fm_findings_advise(judging->findings,
                           "Reset the port's counters: run 'fabricmap perfquery -C %s -P %u -R' as "
                           "root.",
                           port->device->name, port->number);
    else
        fm_findings_advise(judging->findings, "%s%s", wordings[symptom].advice,
                           judging->state ? ""
                                          : " The counts may be old: with --state FILE, only "
                                            "their growth between runs is judged.");
}

/* One finding for the port: its gravest sign names it, and those that matter are its evidence. */
static void report(const struct judging *judging, const struct fm_host_port *port,
                   const struct sign *signs, double seconds)
{
    struct sign worst = {0};
    FOR_EACH_COUNTER (counter)
        if (signs[counter].severity > worst.severity ||
            (signs[counter].severity == worst.severity && signs[counter].symptom > worst.symptom))
            worst = signs[counter];
    if (!worst.symptom)
        return;
    fm_findings_add(judging->findings, symptom_code(worst.symptom), worst.severity, "%s %s",
                    name_of(port).text, wordings[worst.symptom].phrase);
    const char *separator = ":";
    FOR_EACH_COUNTER (counter) {
        if (signs[counter].severity < MIN(worst.severity, FM_SEVERITY_WARNING))
            continue;
        fm_findings_append(judging->findings, "%s %s %s", separator, fm_counter_name(counter),
                           amount_label(signs[counter].amount, seconds).text);
        separator = ",";
    }
    advise(judging, port, worst.symptom);
    fm_findings_at(judging->findings, port->device->name, port->device->guid, port->guid,
                   (int)port->number);
}

static void judge_port(struct judging *judging, const struct fm_host_port *port)
{
    const struct port_reading *earlier =
        judging->state ? state_earlier(judging->state, port) : NULL;
    struct circumstances circumstances = {
        .thresholds = judging->thresholds,
        .seconds = earlier ? state_seconds_since(judging->state, earlier) : 0,
        .came_up = earlier && !earlier->was_up,
    };
    struct sign signs[FM_COUNTER_LIMIT] = {{0}};
    bool any_known = false, any_total = false;
    FOR_EACH_COUNTER (counter) {
        if (!port->counters[counter].bits)
            continue;
        struct amount amount = amount_since(earlier, counter, port->counters[counter]);
        signs[counter] = sign_here(counter, amount, &circumstances);
        any_known = true;
        any_total |= !amount.is_growth;
    }
    report(judging, port, signs, circumstances.seconds);
    if (!any_known)
        list_add(&judging->without_counters, port);
    if (any_total && judging->state)
        list_add(&judging->without_reading, port);
}

void judge_errors(const struct fm_host *host, const struct state *state,
                  const struct fm_thresholds *thresholds, struct fm_findings *findings)
{
    struct judging judging = {.state = state, .thresholds = thresholds, .findings = findings};
    for (const struct fm_host_device *each = fm_host_devices(host); each; each = each->next)
        for (const struct fm_host_port *port = each->ports; port; port = port->next)
            /* A port that is down has a finding of its own, or is not in use. */
            if (port->counters && port->state > FM_PORT_DOWN)
                judge_port(&judging, port);
    if (judging.without_counters.count)
        fm_findings_skip(findings, "counters", "sysfs has no error counters for %s",
                         list_label(&judging.without_counters).text);
    if (judging.without_reading.count)
        fm_findings_skip(findings, "growth",
                         "no reading of %s was saved since the host booted, so totals were judged",
                         list_label(&judging.without_reading).text);
}
