#include "report/counters/exposition.h"

#include "report/counters/rows.h"

#include <string.h>

void metric_family(struct exposition *out, struct fm_label name, const char *help)
{
    out->name = name;
    out->help = fm_label_format("%s", help);
    out->headed = false;
}

static void write_heading(struct exposition *out)
{
    const char *name = out->name.text;
    if (!out->headed)
        fprintf(out->stream, "# HELP %s %s\n# TYPE %s %s\n", name, out->help.text, name,
                strcmp(strrchr(name, '_'), "_total") == 0 ? "counter" : "gauge");
    out->headed = true;
}

void metric_begin(struct exposition *out)
{
    write_heading(out);
    out->labelled = false;
    fputs_unlocked(out->name.text, out->stream);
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

void metric_end(struct exposition *out, double value)
{
    char buffer[DECIMAL_SIZE];
    bool whole = value >= 0 && value < 1e15 && value == (double)(uint64_t)value;
    fputs_unlocked(out->labelled ? "} " : " ", out->stream);
    fputs_unlocked(whole ? counter_decimal(FM_COUNTER_UNKNOWN, (uint64_t)value, buffer)
                         : fm_label_format("%.15g", value).text,
                   out->stream);
    fputc_unlocked('\n', out->stream);
}

void metric_sample(struct exposition *out, const char *labels, const char *digits)
{
    char line[2 * sizeof(struct fm_label) + DECIMAL_SIZE];
    write_heading(out);
    char *end = stpcpy(stpcpy(line, out->name.text), labels);
    *end++ = ' ';
    end = stpcpy(end, digits);
    *end++ = '\n';
    fwrite_unlocked(line, 1, end - line, out->stream);
}
