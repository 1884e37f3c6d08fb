/* Which of libibmad's fields an attribute has, in the order in which they are shown. */
#ifndef MAD_DUMP_LAYOUT_H
#define MAD_DUMP_LAYOUT_H

#include <fabricmap/dump.h>
#include <infiniband/mad.h>

/* Past the last field, returns IB_NO_FIELD and leaves in *index how far past. */
enum MAD_FIELDS dump_layout_field(const struct fm_dump *dump, size_t *index);

#endif
