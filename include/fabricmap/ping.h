/* The vendor MADs of ibping, at both ends. */
#ifndef FABRICMAP_PING_H
#define FABRICMAP_PING_H

#include <fabricmap/context.h>

FM_BEGIN_DECLS

/* Client and server must use the same OUI. This one is OpenIB's. */
enum { FM_PING_DEFAULT_OUI = 0x001405 };

/* Sends one ping, once. *name becomes what the server calls itself, made printable. */
bool fm_ping(struct fm_context *context, const struct fm_address *to, uint32_t oui,
             struct fm_label *name, struct fm_error *error);

/* Answers pings to the context's port with this name, until fm_context_stop. */
bool fm_ping_serve(struct fm_context *context, uint32_t oui, const char *name,
                   struct fm_error *error);

FM_END_DECLS
#endif
