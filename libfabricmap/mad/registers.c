#include "mad/registers.h"

/* An EEPROM that was never written reads as all ones. */
static bool is_padding(uint8_t byte)
{
    return byte == '\0' || byte == ' ' || byte == 0xff;
}

void register_text(char *text, size_t size, const uint8_t *field)
{
    const uint8_t *end = field + size - 1;
    while (field < end && is_padding(*field))
        field++;
    size_t length = 0;
    for (size_t i = 0; field + i < end && field[i]; i++) {
        text[i] = (char)(field[i] >= ' ' && field[i] <= '~' ? field[i] : '?');
        if (!is_padding(field[i]))
            length = i + 1;
    }
    text[length] = '\0';
}
