/* The two ends of each link, side by side. */
#include "report/physical/cells.h"
#include "report/physical/facts.h"
#include "report/physical/listing.h"

static bool write_link(const struct phy_listing *listing, const struct listed_end *ends,
                       unsigned count, FILE *stream, struct fm_error *error)
{
    struct phy_facts facts[2];
    struct fm_label names[2];
    for (unsigned i = 0; i < count; i++) {
        struct phy phy;
        bool was_read = listed_phy(listing, &ends[i], &phy);
        phy_facts_of(&phy, &facts[i]);
        names[i] = fm_label_format("%s%s", fm_port_label(ends[i].port).text,
                                   was_read ? "" : " (not read)");
    }
    struct fm_label state = fm_label_format("Link %s", listed_state(ends->port).text);
    struct fm_table *table = fm_table_new(
        (const char *[]){state.text, names[0].text, count > 1 ? names[1].text : NULL, NULL}, error);
    for (unsigned row = 0; table && row < facts->count; row++) {
        if (!*facts[0].rows[row].value.text && !*facts[count - 1].rows[row].value.text)
            continue;
        fm_table_add(table, "  %s", facts->rows[row].name);
        for (unsigned i = 0; i < count; i++)
            add_cell(table, facts[i].rows[row].value.text);
    }
    return finish_table(table, false, stream, error);
}

bool phy_listing_write_details(const struct phy_listing *listing, FILE *stream,
                               struct fm_error *error)
{
    const struct listed_end *ends = listing->ends.items;
    for (size_t i = 0; i < listing->ends.count; i++) {
        if (ends[i].is_second)
            continue;
        if (i)
            fputc('\n', stream);
        bool has_both = i + 1 < listing->ends.count && ends[i + 1].is_second;
        if (!write_link(listing, &ends[i], 1 + has_both, stream, error))
            return false;
    }
    return true;
}
