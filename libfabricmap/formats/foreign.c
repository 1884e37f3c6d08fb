#include "formats/foreign.h"

#include "base/memory.h"

#include <fnmatch.h>
#include <string.h>

#define UNPACK "; unpack it first, since only gzip is read as it is"
#define TAKE_OUT "; take the saved fabric out of it first"

bool foreign_refuse_binary(const struct input *input, struct fm_error *error)
{
    static const struct {
        size_t offset;
        const char *mark, *name;
    } kinds[] = {
        {0,
         "\xfd"
         "7zXZ",
         "compressed with xz" UNPACK},
        {4, "1AY&SY", "compressed with bzip2" UNPACK},
        {0, "\x28\xb5\x2f\xfd", "compressed with zstd" UNPACK},
        {0, "\x04\x22\x4d\x18", "compressed with lz4" UNPACK},
        {0, "\x1f\x8b", "compressed twice with gzip; unpack it once"},
        {0, "7z\xbc\xaf", "a 7-Zip archive" TAKE_OUT},
        {257, "ustar", "a tar archive" TAKE_OUT},
        {0, "PK\x03\x04", "a zip archive or an xlsx workbook, not a saved fabric"},
        {0, "\xd0\xcf\x11\xe0", "an old Office document, not a saved fabric"},
        {0, "%PDF-", "a PDF document, not a saved fabric"},
        {0, "\x89PNG", "a picture, not a saved fabric"},
        {0, "\xff\xd8\xff", "a picture, not a saved fabric"},
        {0,
         "\x7f"
         "ELF",
         "a program, not a saved fabric"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        size_t length = strlen(kinds[i].mark);
        /* Text may have a mark's letters further in, but no NUL before them. */
        if (kinds[i].offset + length <= input->length &&
            (kinds[i].offset < sizeof(uint64_t) || strlen(input->bytes) < kinds[i].offset) &&
            memcmp(input->bytes + kinds[i].offset, kinds[i].mark, length) == 0)
            return fm_fail_at(error, input->name, 0, "this file is %s", kinds[i].name);
    }
    return true;
}

const char *foreign_text_name(const char *line)
{
    static const struct {
        const char *pattern, *name;
    } kinds[] = {
        {"[<>] *==(*)==>*", "the output of 'iblinkinfo --diff'"},
        {"<!DOCTYPE html*", "a web page"},
        {"<html*", "a web page"},
        {"<[?]xml*", "XML"},
        {"{\\\\rtf*", "rich text"},
        {"*[-_ ]Node*[,;\t]*[-_ ]Port*", "a cabling plan"},
        {"*Device*[,;\t]*Port*[,;\t]*Device*", "a cabling plan"},
        {"*P[0-9]* -*> * *", "a cabling plan in ibdiagnet's .topo format"},
        {"START_[A-Z]*", "a db_csv file without its NODES section"},
        {"-I- *", "ibdiagnet's log (its fabric is in ibdiagnet2.db_csv)"},
        {"#*: IB# : Sta *", "ibdiagnet's net_dump (its fabric is in ibdiagnet2.db_csv too)"},
        {"Port=* Lid=0x* GUID=0x*", "ibdiagnet's counters (its fabric is in ibdiagnet2.db_csv)"},
        {"*dump_ucast_routes: Switch*", "a dump of forwarding tables"},
        {"[UM]*icast *lids *", "a dump of forwarding tables"},
        {"* 0x0[0-9] -> *", "OpenSM's log (its fabric is in opensm-subnet.lst)"},
        {"0x* 0x[0-9a-f][0-9a-f][0-9a-f][0-9a-f] 0x*", "OpenSM's guid2lid"},
        {"CA '*'", "the output of ibstat"},
        {"Infiniband device '*", "the output of ibstatus"},
        {"hca_id:*", "the output of ibv_devinfo"},
        {"*: 0x* ports [0-9]* *\"*", "a list of nodes, as from ibnodes, which has no links"},
        {"Errors for *\"*", "the output of ibqueryerrors"},
        {"## Summary: * nodes checked*", "the output of ibqueryerrors"},
        {"# Port *counters: *", "the output of perfquery"},
        {"*Record dump:", "the output of saquery"},
        {"SwitchName=*", "Slurm's topology.conf"},
        {"*graph *{", "a graph for Graphviz"},
        {"# TYPE * *", "a list of metrics"},
        {"0x* \"*\"", "a node-name map"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (fnmatch(kinds[i].pattern, line, FNM_CASEFOLD) == 0)
            return kinds[i].name;
    return NULL;
}
