#include "fuzz/fuzzing.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "does not hold: %s\n", what);
    abort();
}

const char *fuzz_file(const void *data, size_t size)
{
    static int descriptor = -1;
    static struct fm_label path;
    if (descriptor < 0) {
        descriptor = memfd_create("input", 0);
        path = fm_label_format("/proc/self/fd/%d", descriptor);
    }
    REQUIRE(ftruncate(descriptor, 0) == 0 && pwrite(descriptor, data, size, 0) == (ssize_t)size);
    return path.text;
}

FILE *fuzz_sink(void)
{
    static FILE *sink;
    if (!sink)
        sink = fopen("/dev/null", "we");
    return sink;
}

static bool is_printable(const char *text)
{
    char *copy = strdup(text);
    bool same = copy && *text && strcmp(fm_text_clean(copy), text) == 0;
    free(copy);
    return same;
}

void require_clear_refusal(const struct fm_error *error)
{
    require(error->kind == FM_ERROR_INPUT && is_printable(error->message), error->message);
}

static void require_sound(const struct fm_fabric *fabric)
{
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));) {
        REQUIRE(fm_fabric_node(fabric, port->node->index) == port->node);
        REQUIRE(!port->peer || (port->peer->peer == port && port->number));
        REQUIRE(is_printable(port->node->name));
    }
}

static void judge(const struct fm_fabric *fabric)
{
    unsigned rules =
        FM_RULES_USUAL | FM_RULES_FIRMWARE | FM_RULES_PARTITIONS | FM_RULES_ROUTES | FM_RULES_PHY;
    struct fm_findings *findings =
        fm_check(fabric, &FM_INIT(fm_check_options, .rules = rules), NULL);
    REQUIRE(findings && fm_diff(fabric, fabric, findings, NULL));
    fm_report_text(findings, false, fuzz_sink());
    REQUIRE(fm_report_junit(findings, "fuzz", fuzz_sink(), NULL));
    REQUIRE(fm_report_html(findings, fabric, "fuzz", fuzz_sink(), NULL));
    fm_findings_free(findings);
    /* This fails where there is no host. */
    fm_findings_free(fm_check(fabric, &FM_INIT(fm_check_options, .job = "*"), NULL));
}

/* Each writer may refuse a fabric that lacks what it shows. */
static void write_every_format(const struct fm_fabric *fabric)
{
    FILE *sink = fuzz_sink();
    size_t left_out;
    REQUIRE(fm_report_links(fabric, NULL, NULL, FM_FORMAT_TEXT, sink, NULL));
    for (int format = FM_LISTING_TOPOLOGY; format <= FM_LISTING_LINK_LINES; format++)
        fm_listing_write(
            fabric, &FM_INIT(fm_listing, .format = format, .details = true, .by_chassis = true),
            sink, NULL);
    fm_cache_write(fabric, sink, NULL);
    fm_export_plan(fabric, sink, NULL);
    fm_export_dot(fabric, sink, NULL);
    fm_export_slurm(fabric, sink, &left_out, NULL);
    fm_export_name_map(fabric, sink, &left_out, NULL);
    struct fm_ibsim *ibsim = fm_ibsim_new(fabric, NULL);
    if (ibsim)
        fm_ibsim_write(ibsim, sink);
    fm_ibsim_free(ibsim);
}

static char *snapshot_of(const struct fm_fabric *fabric)
{
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    REQUIRE(stream && fm_snapshot_write(fabric, stream, NULL) && fclose(stream) == 0);
    return text;
}

static void require_snapshot_to_keep(const struct fm_fabric *fabric)
{
    struct fm_error error = {0};
    char *saved = snapshot_of(fabric);
    struct fm_fabric *loaded = fm_fabric_read(fuzz_file(saved, strlen(saved)), &error);
    require(loaded, error.message);
    char *saved_again = snapshot_of(loaded);
    REQUIRE(strcmp(saved, saved_again) == 0);
    free(saved_again);
    free(saved);
    fm_fabric_free(loaded);
}

void exercise_fabric(struct fm_fabric *fabric)
{
    require_sound(fabric);
    judge(fabric);
    write_every_format(fabric);
    require_snapshot_to_keep(fabric);
    struct fm_fabric *anonymous = fm_fabric_anonymize(fabric, fuzz_sink(), NULL);
    REQUIRE(anonymous);
    require_snapshot_to_keep(anonymous);
    fm_fabric_free(anonymous);
    struct fm_monitor *monitor = fm_monitor_new(NULL, fabric, NULL);
    REQUIRE(monitor && fm_report_metrics(monitor, NULL, fuzz_sink(), NULL));
    REQUIRE(fm_report_counters(monitor, &FM_INIT(fm_counter_view, .format = FM_FORMAT_TEXT),
                               fuzz_sink(), NULL));
    fm_monitor_free(monitor);
}
