#include "formats/anonymous/stand_ins.h"

#include "mad/pkey.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* This range is administered locally, so no maker is given it. */
#define FIRST_GUID UINT64_C(0x02a0000000000100)
#define DEFAULT_GID_PREFIX UINT64_C(0xfe80000000000000)
#define SITE_LOCAL_GID_PREFIX UINT64_C(0xfec0000000000000)

enum {
    /* Names and GUIDs that are closer than a switch has ports stay as close as they were. */
    LONGEST_STEP = 256,
    /* The rules take a series that starts at 2 to lack its first, so no other may come to. */
    HIGHEST_START = 3,
    /* Numbers of this length keep it, since "MT4123" is known as a factory name by its length. */
    FIXED_DIGITS = 4,
    LETTERS = 26,
};

struct stand_in {
    enum secret secret;
    const char *series, *text;
    uint64_t number, new_number;
    char new_text[24];
    UT_hash_handle hh;
    bool is_used; /* since the table was settled */
    char key[];   /* the secret, the series and the text */
};

static struct stand_in *find(const struct stand_ins *table, const char *key)
{
    struct stand_in *found;
    HASH_FIND_STR(table->by_key, key, found);
    return found;
}

static struct stand_in *add(struct stand_ins *table, const char *key, uint64_t number)
{
    size_t length = strlen(key);
    struct stand_in *added = arena_alloc(&table->arena, sizeof *added + length + 1);
    if (!added)
        return NULL;
    memcpy(added->key, key, length + 1);
    added->secret = (enum secret)(*key - 'A');
    added->text = strchr(added->key, '\n') + 1;
    added->series = arena_copy_text(&table->arena, key, added->text - added->key);
    added->number = number;
    if (!added->series || !ARRAY_PUSH(table->all, added))
        return NULL;
    HASH_ADD_KEYPTR(hh, table->by_key, added->key, length, added);
    return HASH_ADDED(added) ? added : NULL;
}

static const struct stand_in *note(struct stand_ins *table, enum secret secret, const char *series,
                                   const char *text, size_t length, uint64_t number)
{
    static const struct stand_in nothing = {0};
    char *key;
    struct stand_in *found = NULL;
    if (asprintf(&key, "%c%s\n%.*s", 'A' + secret, series, (int)length, text) >= 0) {
        found = find(table, key);
        found = found || table->is_settled ? found : add(table, key, number);
        free(key);
    }
    table->out_of_memory |= !found;
    if (found && table->is_settled)
        found->is_used = true;
    return found ? found : &nothing;
}

const char *stand_in_text(struct stand_ins *table, enum secret secret, const char *text,
                          size_t length)
{
    return note(table, secret, "", text, length, 0)->new_text;
}

const char *stand_in_digits(struct stand_ins *table, const char *series, const char *digits,
                            size_t length)
{
    uint64_t number = 0;
    for (size_t i = 0; i < length; i++)
        number = 10 * number + (uint64_t)(digits[i] - '0');
    return note(table, SECRET_NUMBER, series, digits, length, number)->new_text;
}

static struct fm_label hexadecimal(enum secret secret, uint64_t number)
{
    return fm_label_format("0x%0*" PRIx64, secret == SECRET_PARTITION ? 4 : 16, number);
}

static uint64_t stand_in_number(struct stand_ins *table, enum secret secret, uint64_t number)
{
    struct fm_label text = hexadecimal(secret, number);
    return number ? note(table, secret, "", text.text, strlen(text.text), number)->new_number : 0;
}

uint64_t stand_in_guid(struct stand_ins *table, uint64_t guid)
{
    return stand_in_number(table, SECRET_GUID, guid);
}

uint64_t stand_in_gid_prefix(struct stand_ins *table, uint64_t prefix)
{
    return prefix == DEFAULT_GID_PREFIX ? prefix
                                        : stand_in_number(table, SECRET_GID_PREFIX, prefix);
}

uint16_t stand_in_pkey(struct stand_ins *table, uint16_t pkey)
{
    unsigned partition = pkey & PKEY_PARTITION;
    if (partition == PKEY_PARTITION)
        return pkey;
    return (uint16_t)((pkey & PKEY_FULL_MEMBER) |
                      stand_in_number(table, SECRET_PARTITION, partition));
}

static int by_series_and_value(const void *left, const void *right)
{
    const struct stand_in *a = *(struct stand_in *const *)left;
    const struct stand_in *b = *(struct stand_in *const *)right;
    int order = strcmp(a->series, b->series);
    order = order ? order : COMPARE(a->number, b->number);
    return order ? order : fm_name_compare(a->text, b->text);
}

static void step_from(uint64_t start, struct stand_in **series, size_t count)
{
    series[0]->new_number = start;
    for (size_t i = 1; i < count; i++)
        series[i]->new_number = series[i - 1]->new_number +
                                MIN(series[i]->number - series[i - 1]->number, LONGEST_STEP);
}

static void settle_numbers(struct stand_in **series, size_t count)
{
    step_from(count == 1 ? 1 : MIN(series[0]->number, HIGHEST_START), series, count);
    bool is_padded = strlen(series[0]->text) == strlen(series[count - 1]->text);
    for (size_t i = 0; i < count; i++)
        is_padded |= series[i]->text[0] == '0' && series[i]->text[1];
    for (size_t i = 0; i < count; i++) {
        int digits = (int)strnlen(series[i]->text, MOST_DIGITS);
        snprintf(series[i]->new_text, sizeof series[i]->new_text, "%0*" PRIu64,
                 is_padded || digits >= FIXED_DIGITS ? digits : 1, series[i]->new_number);
    }
}

/* "za", "zb" and so on, all of one length. A word that the site itself uses is passed over. */
static void settle_words(const struct stand_ins *table, struct stand_in **words, size_t count)
{
    size_t letters = 1;
    for (size_t room = LETTERS; room < 2 * count; room *= LETTERS)
        letters++;
    char key[sizeof words[0]->new_text + 2] = {'A' + SECRET_WORD, '\n', 'z'};
    char *word = key + 2;
    for (size_t i = 0, next = 0; i < count; next++) {
        for (size_t at = letters, rest = next; at; at--, rest /= LETTERS)
            word[at] = (char)('a' + rest % LETTERS);
        if (!find(table, key))
            memcpy(words[i++]->new_text, word, letters + 1);
    }
}

static void settle_by_rank(struct stand_in *one, unsigned rank)
{
    if (one->secret == SECRET_SERIAL)
        snprintf(one->new_text, sizeof one->new_text, "ANON%07u", rank);
    else if (one->secret == SECRET_SWITCH_SUFFIX)
        snprintf(one->new_text, sizeof one->new_text, "%u", 100000 + rank);
    else
        one->new_number = rank + (one->secret == SECRET_GID_PREFIX ? SITE_LOCAL_GID_PREFIX : 0);
}

void stand_ins_settle(struct stand_ins *table)
{
    table->is_settled = true;
    ARRAY_SORT(table->all, by_series_and_value);
    struct stand_in **all = table->all.items;
    for (size_t first = 0, end = 0; first < table->all.count; first = end) {
        while (end < table->all.count && strcmp(all[end]->series, all[first]->series) == 0)
            end++;
        if (all[first]->secret == SECRET_WORD)
            settle_words(table, all + first, end - first);
        else if (all[first]->secret == SECRET_NUMBER)
            settle_numbers(all + first, end - first);
        else if (all[first]->secret == SECRET_GUID)
            step_from(FIRST_GUID, all + first, end - first);
        else
            for (size_t i = first; i < end; i++)
                settle_by_rank(all[i], (unsigned)(i - first + 1));
    }
}

bool stand_ins_are_all_used(const struct stand_ins *table)
{
    for (size_t i = 0; i < table->all.count; i++)
        if (!table->all.items[i]->is_used)
            return false;
    return true;
}

void stand_ins_free(struct stand_ins *table)
{
    HASH_CLEAR(hh, table->by_key);
    free(table->all.items);
    arena_free(&table->arena);
}

void write_stand_in(struct fm_json *json, const char *anonymous, const char *original)
{
    fm_json_object(json, NULL);
    fm_json_text(json, "anonymous", anonymous);
    fm_json_text(json, "original", original);
    fm_json_end(json);
}

static void write_list(const struct stand_ins *table, struct fm_json *json, const char *key,
                       enum secret secret)
{
    fm_json_array(json, key);
    for (size_t i = 0; i < table->all.count; i++) {
        const struct stand_in *one = table->all.items[i];
        if (one->secret == secret)
            write_stand_in(
                json, *one->new_text ? one->new_text : hexadecimal(secret, one->new_number).text,
                one->text);
    }
    fm_json_end(json);
}

void stand_ins_write(const struct stand_ins *table, struct fm_json *json)
{
    write_list(table, json, "guids", SECRET_GUID);
    write_list(table, json, "serials", SECRET_SERIAL);
    write_list(table, json, "gid_prefixes", SECRET_GID_PREFIX);
    write_list(table, json, "partitions", SECRET_PARTITION);
}
