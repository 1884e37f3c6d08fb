/* Offsets are written out here, and not shared with the decoders, so that they check those. */
#include "support/scripted_registers.h"

#include "support/testing.h"

#include <string.h>

enum { START = 0x24, BAD_PARAMETER = 0x1c };

void put_word(uint8_t *bytes, unsigned offset, uint32_t value)
{
    fm_field_set(bytes, (enum fm_field)FM_FIELD(offset, 0, 32), value);
}

static uint32_t word(const uint8_t *bytes, unsigned offset)
{
    return (uint32_t)fm_field_get(bytes, (enum fm_field)FM_FIELD(offset, 0, 32));
}

static void put_text(uint8_t *bytes, unsigned offset, const char *text)
{
    memcpy(bytes + offset, text, strnlen(text, 64));
}

static void write_module(uint8_t *page)
{
    put_word(page, 4, 0x20000800); /* a transceiver, OSFP */
    put_text(page, 0x14, "NVIDIA          MMA4Z00-NS      ");
    put_text(page, 0x36, "A2");
    put_word(page, 0x38, 0x2e820017);
    put_text(page, 0x3c, "MT2301FT00001   ");
    put_word(page, 0x4c, 0x2f8080e8); /* 47.5 C, 3.3 V */
    for (unsigned pair = 0; pair < 4; pair++) {
        put_word(page, 0x50 + 4 * pair, pair < 2 ? 0x03e803e8 : 0x07d001f4);
        put_word(page, 0x60 + 4 * pair, 0x03e803e8);
        put_word(page, 0x70 + 4 * pair, 0x0fa00fa0);
    }
    put_word(page, 0x80, 0x5000f600);
    put_word(page, 0x88, 0x13880064);
    put_word(page, 0x8c, 0x13880064);
    put_word(page, 0x94, 850);
    put_word(page, 0x9c, 0x1f00);
    put_text(page, 0xb0, "23041700");
}

/* A raw BER of 1e-8, at 1e11 bits a second since the clock began. */
static void write_errors(uint8_t *page, int64_t now_us)
{
    uint64_t milliseconds = (uint64_t)now_us / 1000 + 1;
    fm_field_set(page, (enum fm_field)FM_FIELD(0, 0, 64), milliseconds);
    fm_field_set(page, (enum fm_field)FM_FIELD(8, 0, 64), milliseconds * 100000000);
    fm_field_set(page, (enum fm_field)FM_FIELD(0x20, 0, 64), milliseconds);
    put_word(page, 0x60, 0x0801);
    put_word(page, 0x64, 0xff0f);
    put_word(page, 0x68, 0xff0f);
}

static void write_register(const struct register_read *read, int64_t now_us)
{
    uint8_t *bytes = read->bytes;
    switch (read->selector >> 16) {
    case 0x500a:
        bytes[3] = (uint8_t)read->port;
        break;
    case 0x5002:
        bytes[3] = 4;
        for (unsigned lane = 0; lane < 4; lane++)
            put_word(bytes, 4 + 4 * lane, (read->port % 2 ? lane : 4 + lane) << 16);
        break;
    case 0x5008:
        write_errors(bytes + 8, now_us);
        break;
    case 0x5031:
        if (bytes[7] == 3)
            write_module(bytes + 8);
        if (bytes[7] == 0)
            put_word(bytes + 8, 0x1c, 7 << 16);
        break;
    case 0x9001:
        put_word(bytes, 4, 0x6 << 16);
        break;
    case 0x9003:
        put_word(bytes, 4, 5400U + bytes[0]);
        break;
    case 0x9009:
        put_word(bytes, 0xc, 0x5);
        break;
    case 0x900a:
        put_word(bytes, 4, 420);
        put_word(bytes, 0xc, 840);
        break;
    case 0x900d:
        for (unsigned offset = 0; offset <= 0x50; offset += 0x50) {
            put_word(bytes, offset, 0x50000010);
            put_word(bytes, offset + 8, 0x80000000 + 150);
            put_text(bytes, offset + 0x10, "MT2301X00002");
        }
        break;
    default:
        break;
    }
}

/* The bits of a request's first two words that only select; any other could have an effect. */
static uint32_t selector_of(const uint8_t *request)
{
    static const struct {
        uint16_t id;
        uint32_t first, second;
    } allowed[] = {{0x5002, 0x00ff3000, 0}, {0x5008, 0x00ff3016, 0},
                   {0x500a, 0x00ff3000, 0}, {0x5031, 0x00ff3000, 0x20000007},
                   {0x9001, 0, 0},          {0x9003, 0x0f000000, 0},
                   {0x9007, 0, 0},          {0x9009, 0, 0},
                   {0x900a, 0x3f, 0},       {0x900d, 0, 0},
                   {0x9020, 0, 0},          {0x9021, 0, 0}};
    uint32_t id = word(request, 0x14);
    size_t i = 0;
    while (i < COUNT_OF(allowed) - 1 && allowed[i].id != id)
        i++;
    assert_int_equal(allowed[i].id, id);
    assert_int_equal(word(request, START) & ~allowed[i].first, 0);
    assert_int_equal(word(request, START + 4) & ~allowed[i].second, 0);
    for (unsigned offset = START + 8; offset < FM_MAD_SIZE; offset += 4)
        assert_int_equal(word(request, offset), 0);
    return id << 16 | request[START] | request[START + 3] | request[START + 7];
}

static unsigned port_of(const struct scripted_node *node, unsigned local)
{
    if (node->type != FM_NODE_SWITCH)
        return local;
    return local % 2 && local / 2 < node->port_count ? node->port_count - local / 2 : 0;
}

void answer_registers(struct scripted_fabric *fabric, struct exchange *exchange)
{
    struct scripted_registers *registers = fabric->user;
    if (FM_ATTRIBUTE_CLASS(exchange->attribute) != FM_CLASS_MELLANOX || exchange->lost)
        return;
    assert_int_equal(exchange->request[3], FM_METHOD_GET);
    struct register_read read = {exchange, exchange->entry->node, .bytes = exchange->reply + START};
    exchange_set_status(exchange, 0);
    if (exchange->attribute == FM_ATTR_MELLANOX_GENERAL_INFO) {
        put_word(exchange->reply, 0xa0, 1 << 20);
    } else {
        assert_int_equal(exchange->attribute, FM_ATTRIBUTE(0x0a, 0x51));
        registers->reads++;
        read.selector = selector_of(exchange->request);
        read.port = port_of(read.node, read.bytes[1]);
        write_register(&read, fabric->now_us);
        if (read.bytes[1] && !read.port)
            exchange_set_status(exchange, BAD_PARAMETER);
    }
    if (registers->bend)
        registers->bend(&read);
}
