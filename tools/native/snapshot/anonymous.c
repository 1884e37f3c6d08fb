#include "native/snapshot/anonymous.h"

#include "cli/files.h"

#include <fabricmap/check.h>
#include <fabricmap/snapshot.h>

#include <string.h>
#include <sys/stat.h>

enum {
    ALL_RULES =
        FM_RULES_USUAL | FM_RULES_FIRMWARE | FM_RULES_PARTITIONS | FM_RULES_ROUTES | FM_RULES_PHY,
};

static size_t count_like(const struct fm_findings *findings, const struct fm_finding *example)
{
    size_t count = 0;
    const struct fm_finding *finding;
    for (size_t i = 0; (finding = fm_findings_get(findings, i)); i++)
        count +=
            finding->severity == example->severity && strcmp(finding->code, example->code) == 0;
    return count;
}

/* A code that the first list has more or less often than the second; NULL if there is none. */
static const char *code_that_differs(const struct fm_findings *one, const struct fm_findings *other)
{
    const struct fm_finding *finding;
    const char *previous = "";
    for (size_t i = 0; (finding = fm_findings_get(one, i)); previous = finding->code, i++)
        if (strcmp(previous, finding->code) != 0 &&
            count_like(one, finding) != count_like(other, finding))
            return finding->code;
    return NULL;
}

/* A name can have a meaning for the rules that its stand-in lacks. */
static bool compare_findings(struct cli *cli, const struct fm_fabric *copy)
{
    struct fm_check_options options = FM_INIT(fm_check_options, .rules = ALL_RULES);
    struct fm_findings *before = fm_check(cli->fabric, &options, &cli->error);
    struct fm_findings *after = before ? fm_check(copy, &options, &cli->error) : NULL;
    bool ok = after != NULL;
    const char *code = ok ? code_that_differs(before, after) : NULL;
    code = code || !ok ? code : code_that_differs(after, before);
    if (code)
        cli_warn(cli, "the %s findings depend on the real names, and differ in this snapshot",
                 code);
    fm_findings_free(before);
    fm_findings_free(after);
    return ok;
}

static bool write_both(struct cli *cli, FILE *snapshot, FILE *mapping)
{
    if (mapping == snapshot)
        return cli_misuse(cli, "the mapping has the real names, and cannot go to standard output "
                               "with the snapshot: give one of them a file");
    struct fm_fabric *copy = fm_fabric_anonymize(cli->fabric, mapping, &cli->error);
    bool ok = copy && compare_findings(cli, copy) && fm_snapshot_write(copy, snapshot, &cli->error);
    fm_fabric_free(copy);
    return ok;
}

static bool write_with_mapping(struct cli *cli, FILE *snapshot, const char *path)
{
    struct fm_output *mapping = cli_output_open(cli, path);
    if (!mapping || !write_both(cli, snapshot, fm_output_stream(mapping))) {
        fm_output_discard(mapping);
        return false;
    }
    /* An earlier mapping must stay if its snapshot does. Committing that one will say why. */
    if (fflush(snapshot) != 0 || ferror(snapshot)) {
        fm_output_discard(mapping);
        return true;
    }
    return fm_output_commit(mapping, &cli->error);
}

bool write_anonymous_snapshot(struct cli *cli, FILE *stream)
{
    const char *path = cli_value(cli, "mapping");
    if (!path)
        return write_both(cli, stream, NULL);
    mode_t usual = umask(S_IRWXG | S_IRWXO);
    bool ok = write_with_mapping(cli, stream, path);
    umask(usual);
    return ok;
}
