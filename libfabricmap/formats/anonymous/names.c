/*
 * The rules read hosts, adapters, series, planes and slots from names, so a name keeps its form:
 *
 *     MF0;lyon-leaf17:MQM8700/U1      lyon-gpu204 mlx5_0
 *     MF0;zc-zb03:MQM8700/U1          zc-za003 mlx5_0
 *
 * A word stays only if it is listed here as a maker's or a driver's.
 */
#include "formats/anonymous/anonymous.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define WORD_ENDS " ;:/"
#define HEX "[0-9a-f]"
#define NUMBER "[0-9]?([0-9])?([0-9])"

enum { GUID_DIGITS = 16, SUFFIX_DIGITS = 6 };

static const struct {
    const char *after; /* the characters that may come before the word; NULL for any, or none */
    const char *pattern;
} public_words[] = {
    {NULL, "@(MF0|Mellanox|NVIDIA|Technologies|Corporation|Aggregation|QLogic|Voltaire)"},
    {NULL, "@(localhost|localhost.localdomain|[(]none[)])"},
    {NULL, "MT[0-9][0-9][0-9][0-9]?([0-9])"},
    {NULL, "@(ConnectX|BlueField|Quantum|SwitchX|SwitchIB|Switch-IB)?(-)?([0-9])"},
    {NULL, "@(Connect-IB|ConnectIB|Infiniscale-III|Infiniscale-IV)"},
    {NULL, "@(mlx[45]_|mlx5_bond_|mlx5_ib|HCA-)" NUMBER},
    {" ", "@(Node|Infiniband|HCA)"},
    {" ", "@(hca|hca-|ib|ibo|ibs|mthca|qib|hfi1_|nic|rail|rdma|roce)" NUMBER},
    {" ", "ib?(P" NUMBER ")?(p" NUMBER ")s" NUMBER "?(f" NUMBER ")"},
    {":", "@(?(M)@(QM|CS|SB|SX|IS|TX)|Q)[0-9][0-9][0-9][0-9]?([-_]RA)"},
    {":", "SXX" NUMBER},
    {"/", "[LSU]" NUMBER},
};

static bool is_public(const char *word, char before)
{
    for (size_t i = 0; i < COUNT_OF(public_words); i++)
        if ((!public_words[i].after || (before && strchr(public_words[i].after, before))) &&
            fnmatch(public_words[i].pattern, word, FNM_EXTMATCH) == 0)
            return true;
    return false;
}

/* The start of a word that makes it a factory name, whatever follows. */
static size_t factory_prefix(const char *word)
{
    static const struct {
        const char *prefix, *pattern;
    } starts[] = {
        {"MT", "MT[0-9][0-9][0-9][0-9]*"},
        {"localhost.", "localhost.*"},
        {"Q34", "Q34*"},
    };
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (fnmatch(starts[i].pattern, word, 0) == 0)
            return strlen(starts[i].prefix);
    return 0;
}

static bool is_letter(char character)
{
    return isalpha((unsigned char)character) || (unsigned char)character > 'z';
}

/* Words that differ only in their numbers are one series, for each place that a number has. */
static struct fm_label series_of(const char *word, size_t place)
{
    struct fm_label series = fm_label_format("%zu ", place);
    size_t length = strlen(series.text);
    for (const char *at = word; *at && length < sizeof series.text - 1; at++)
        if (!isdigit((unsigned char)*at))
            series.text[length++] = *at;
        else if (!isdigit((unsigned char)at[1]))
            series.text[length++] = '0';
    series.text[length] = '\0';
    return series;
}

static void replace_runs(struct stand_ins *table, const char *word, FILE *out)
{
    const char *at = word + factory_prefix(word);
    fwrite(word, 1, at - word, out);
    for (size_t numbers = 0, length = 0; *at; at += length, length = 0) {
        if (is_letter(*at)) {
            while (is_letter(at[length]))
                length++;
            fputs(stand_in_text(table, SECRET_WORD, at, length), out);
        } else if (isdigit((unsigned char)*at)) {
            while (length < MOST_DIGITS && isdigit((unsigned char)at[length]))
                length++;
            fputs(stand_in_digits(table, series_of(word, numbers++).text, at, length), out);
        } else {
            fputc(at[length++], out);
        }
    }
}

/* Such as "0x0002c90300a00040", or "S-0002c90300a00040" in a topology file. */
static bool is_guid(const char *word)
{
    return strlen(word) == 2 + GUID_DIGITS &&
           fnmatch("@(0x|[SHR]-)+(" HEX ")", word, FNM_EXTMATCH) == 0;
}

static void replace_word(struct stand_ins *table, const char *word, char before, FILE *out)
{
    if (is_public(word, before))
        fputs(word, out);
    else if (is_guid(word))
        fprintf(out, "%.2s%s", word,
                fm_guid_label(stand_in_guid(table, strtoull(word + 2, NULL, 16))).text + 2);
    else if (before == ';' && fnmatch("switch-" HEX HEX HEX HEX HEX HEX, word, 0) == 0)
        fprintf(
            out, "switch-%s",
            stand_in_text(table, SECRET_SWITCH_SUFFIX, word + strlen("switch-"), SUFFIX_DIGITS));
    else
        replace_runs(table, word, out);
}

static void replace_words(struct stand_ins *table, char *name, FILE *out)
{
    char before = '\0';
    for (char *word = name;; word++) {
        size_t length = strcspn(word, WORD_ENDS);
        char end = word[length];
        word[length] = '\0';
        replace_word(table, word, before, out);
        if (!end)
            return;
        fputc(before = end, out);
        word += length;
    }
}

char *anonymous_name(struct stand_ins *table, const char *name)
{
    char *result = NULL;
    size_t length;
    char *copy = strdup(name);
    FILE *out = copy ? open_memstream(&result, &length) : NULL;
    bool ok = out != NULL;
    if (out) {
        replace_words(table, fm_text_clean(copy), out);
        ok = !ferror(out);
        ok = fclose(out) == 0 && ok && result;
    }
    free(copy);
    if (ok)
        return result;
    table->out_of_memory = true;
    free(result);
    return NULL;
}
