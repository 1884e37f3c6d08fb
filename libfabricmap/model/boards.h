/* The boards of an InfiniScale IV director, as infiniband-diags tells them by their descriptions.
 */
#ifndef MODEL_BOARDS_H
#define MODEL_BOARDS_H

#include <fabricmap/fabric.h>

/* In the order in which `ibnetdiscover -g` lists them. */
enum board_kind { BOARD_SPINE, BOARD_LINE, BOARD_NONE };

struct board {
    enum board_kind kind;
    unsigned slot, chip;
    char model[FM_SMP_DATA_SIZE];
};

/* "MF0;name:IS5600/L16/U1" is a line board in slot 16. Later directors have no boards here. */
struct board board_of(const struct fm_node *node);

/* The number on the outside of a line board; 0 for any other port. */
unsigned board_external_port(const struct fm_port *port);

#endif
