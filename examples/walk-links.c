/* Prints each link of the live fabric, or of a saved one: walk-links [FILE] */
#include <fabricmap/fabricmap.h>

static struct fm_fabric *discover(struct fm_error *error)
{
    struct fm_context *context = fm_context_open(NULL, error);
    struct fm_fabric *fabric = context ? fm_discover(context, NULL, error) : NULL;
    fm_context_close(context);
    return fabric;
}

int main(int argc, char **argv)
{
    struct fm_error error;
    struct fm_fabric *fabric = argc > 1 ? fm_fabric_read(argv[1], &error) : discover(&error);
    if (!fabric) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    for (const struct fm_port *end = NULL; (end = fm_fabric_next_link(fabric, end));)
        printf("%s <-> %s, %s\n", fm_port_label(end).text, fm_port_label(end->peer).text,
               fm_rate_label(fm_link_rate(end)).text);

    size_t gaps = fm_fabric_gap_count(fabric);
    for (size_t i = 0; i < gaps; i++)
        fprintf(stderr, "could not read %s\n", fm_gap_label(fm_fabric_gap(fabric, i)).text);
    fm_fabric_free(fabric);
    return gaps ? 1 : 0;
}
