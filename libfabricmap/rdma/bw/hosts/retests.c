/* Which tests would tell an adapter's fault from its partner's, or from the path's. */
#include "rdma/bw/hosts/cluster.h"

enum {
    /* Nothing is blamed on fewer tests, since any one may have been disturbed. */
    TRIES_TO_BLAME = 3,
    /* In one pass. Many suspects must not queue up for one good partner. */
    MAX_BOOKINGS = 2,
};

/* The higher, the more a test with this partner would tell. */
enum merit { USELESS, REPEAT, KNOWN_WITNESS, STRANGER, BUSY_WITNESS, NEW_WITNESS };

static enum merit merit_of(const struct adapter *suspect, enum side side,
                           const struct adapter *partner)
{
    if (partner->host->state != HOST_READY || partner->booked[!side] >= MAX_BOOKINGS)
        return USELESS;
    const struct adapter *client = side == CLIENT ? suspect : partner;
    bool tried = pair_record_of(client, side == CLIENT ? partner : suspect).bad;
    if (!is_cleared(partner, !side))
        return tried ? REPEAT : STRANGER;
    if (tried)
        return KNOWN_WITNESS;
    return partner->booked[!side] ? BUSY_WITNESS : NEW_WITNESS;
}

/* Of equals the nearest in the list, which is likeliest to share its switch. */
static struct adapter *partner_for(const struct adapter *suspect, enum side side, enum merit least)
{
    const struct rail *rail = suspect->rail;
    struct adapter *best = NULL;
    for (size_t step = 2; step < 2 * rail->members.count && least <= NEW_WITNESS; step++) {
        /* A place before the first wraps round to one beyond the last. */
        size_t place = step % 2 ? suspect->place + step / 2 : suspect->place - step / 2;
        if (place >= rail->members.count)
            continue;
        enum merit merit = merit_of(suspect, side, rail->members.items[place]);
        if (merit >= least) {
            best = rail->members.items[place];
            least = merit + 1;
        }
    }
    return best;
}

static void book(struct cluster *cluster, struct adapter *client, struct adapter *server)
{
    client->booked[CLIENT]++;
    server->booked[SERVER]++;
    queue_add(cluster, client, server);
}

static void retest_adapter(struct cluster *cluster, struct adapter *suspect, enum side side)
{
    struct record record = record_of(suspect, side);
    bool tried_enough = record.tries >= TRIES_TO_BLAME;
    if (suspect->host->state != HOST_READY || suspect->booked[side] || record.cleared ||
        (tried_enough && record_convicts(&record)))
        return;
    struct adapter *partner = partner_for(suspect, side, tried_enough ? BUSY_WITNESS : REPEAT);
    if (partner)
        book(cluster, side == CLIENT ? suspect : partner, side == CLIENT ? partner : suspect);
}

static void retest_path(struct cluster *cluster, const struct test *test)
{
    struct adapter *client = test->ends[CLIENT], *server = test->ends[SERVER];
    if (test_grade(test) != GRADE_BAD || !is_cleared(client, CLIENT) || !is_cleared(server, SERVER))
        return;
    struct pair_record record = pair_record_of(client, server);
    if (record.first_bad == test && !record.good && record.bad < TRIES_TO_BLAME)
        book(cluster, client, server);
}

void retests_plan(struct cluster *cluster)
{
    FOR_EACH_POINTER (rail, cluster->rails) {
        FOR_EACH_POINTER (member, rail->members)
            member->booked[CLIENT] = member->booked[SERVER] = 0;
        FOR_EACH_POINTER (member, rail->members)
            for (enum side side = CLIENT; side < SIDES; side++)
                retest_adapter(cluster, member, side);
    }
    FOR_EACH_POINTER (test, cluster->tests)
        retest_path(cluster, test);
}
