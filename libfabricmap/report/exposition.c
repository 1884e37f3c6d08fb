#include "report/exposition.h"

#include "report/counter_rows.h"

#include <string.h>

void metric_family(struct exposition *out, struct fm_label name, const char *help)
{
    out->name = name;
    out->help = fm_label_format("%s", help);
    out->headed = false;
}

void metric_begin(struct exposition *out)
{
    const char *name = out->name.text;
    if (!out->headed)
        fprintf(out->stream, "# HELP %s %s\n# TYPE %s %s\n", name, out->help.text, name,
                strcmp(strrchr(name, '_'), "_total") == 0 ? "counter" : "gauge");
    out->headed = true;
    out->labelled = false;
    fputs_unlocked(name, out->stream);
}

void metric_label(struct exposition *out, const char *name, const char *value)
{
    fputc_unlocked(out->labelled ? ',' : '{', out->stream);
    out->labelled = true;
    fputs_unlocked(name, out->stream);
    fputs_unlocked("=\"", out->stream);
    /* Names are printable, so no newline needs escaping. */
    for (size_t plain; *value; value += plain) {
        if (*value == '"' || *value == '\\')
            fputc_unlocked('\\', out->stream);
        plain = 1 + strcspn(value + 1, "\"\\");
        fwrite_unlocked(value, 1, plain, out->stream);
    }
    fputc_unlocked('"', out->stream);
}

void metric_label_number(struct exposition *out, const char *name, int value)
{
    char buffer[DECIMAL_SIZE];
    metric_label(out, name, value < 0 ? "" : counter_decimal(FM_COUNTER_UNKNOWN, value, buffer));
}

void metric_label_guid(struct exposition *out, const char *name, uint64_t guid)
{
    metric_label(out, name, fm_guid_label(guid).text);
}

void metric_end_digits(struct exposition *out, const char *digits)
{
    fputs_unlocked(out->labelled ? "} " : " ", out->stream);
    fputs_unlocked(digits, out->stream);
    fputc_unlocked('\n', out->stream);
}

void metric_end(struct exposition *out, double value)
{
    char buffer[DECIMAL_SIZE];
    bool whole = value >= 0 && value < 1e15 && value == (double)(uint64_t)value;
    metric_end_digits(out, whole ? counter_decimal(FM_COUNTER_UNKNOWN, (uint64_t)value, buffer)
                                 : fm_label_format("%.15g", value).text);
}
