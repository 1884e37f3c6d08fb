#ifndef SIM_PRELOAD_RATE_H
#define SIM_PRELOAD_RATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

/* Takes whatever the program reads, and keeps ibsim's message about the port that it attaches at.
 */
void note_own_port(const uint8_t *message, size_t size);
/* Writes that port's rate as the kernel would. False if this is left to ibsim's preload. */
bool write_own_rate(const char *path);

#pragma GCC visibility pop

#endif
