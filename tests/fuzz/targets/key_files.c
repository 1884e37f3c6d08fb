/* OpenSM's guid2mkey, neighbors and guid2lid, with a form feed between one and the next. */
#include "fuzz/fuzzing.h"
#include "transport/m_keys.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const names[] = {"guid2mkey", "neighbors", "guid2lid"};
static char folder[] = "/tmp/fabricmap-fuzz-XXXXXX";

static struct fm_label path_of(size_t file)
{
    return fm_label_format("%s/%s", folder, names[file]);
}

static void remove_folder(void)
{
    for (size_t i = 0; i < COUNT_OF(names); i++)
        unlink(path_of(i).text);
    rmdir(folder);
}

static void write_files(const uint8_t *data, const uint8_t *end)
{
    static bool has_folder;
    if (!has_folder)
        REQUIRE(mkdtemp(folder) && atexit(remove_folder) == 0);
    has_folder = true;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const uint8_t *feed = memchr(data, '\f', end - data);
        size_t length = (feed ? feed : end) - data;
        unlink(path_of(i).text);
        FILE *stream = fopen(path_of(i).text, "we");
        REQUIRE(stream && fwrite(data, 1, length, stream) == length && fclose(stream) == 0);
        data = feed ? feed + 1 : end;
    }
}

/* A key is the default or one from the file, and never anything else. */
static void look_up(const struct m_keys *m_keys, struct fm_address to)
{
    enum { LOCAL_GUID = 0x11, DEFAULT_KEY = 7 };
    uint64_t key = m_keys_find(m_keys, LOCAL_GUID, &to, DEFAULT_KEY);
    bool is_known = key == DEFAULT_KEY;
    for (size_t i = 0; i < m_keys->keys.sorted.count; i++)
        is_known |= key == m_keys->keys.sorted.items[i].key;
    REQUIRE(is_known);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    write_files(data, data + size);
    struct fm_error error;
    struct m_keys m_keys = {0};
    if (!m_keys_load(&m_keys, path_of(0).text, &error))
        require_clear_refusal(&error);
    look_up(&m_keys, (struct fm_address){.lid = 2});
    look_up(&m_keys, (struct fm_address){.lid = UINT16_MAX});
    look_up(&m_keys, (struct fm_address){.directed = true, .route = {.hops = 2, .ports = {1, 3}}});
    m_keys_free(&m_keys);
    return 0;
}
