/* The engine and its real wire against the kernel's umad, with a small SA on the same port. */
#include "mad/header.h"
#include "support/testing.h"
#include "transport/wire.h"

#include <arpa/inet.h>
#include <fabricmap/local.h>
#include <infiniband/umad.h>
#include <pthread.h>
#include <string.h>

enum { SA_HEADER = 56, RECORD_SIZE = 112, RECORDS = 500, GSI_QKEY_HIGH = 0x8001, WAIT_MS = 20000 };

static const struct fm_local_port port = {
    .device = "rxe0", .number = 1, .lid = 1, .physical_state = FM_PHYSICAL_LINK_UP};
static uint8_t gid[16], gid_index;
static int sa_port, sa_agent;

static void find_gid(void)
{
    inet_pton(AF_INET6, "fd00::1", gid);
    struct fm_host *host =
        fm_host_read(&FM_INIT(fm_host_options, .only = (const char *[]){port.device, NULL}), NULL);
    for (const struct fm_host_gid *each = fm_host_devices(host)->ports->gids; each;
         each = each->next)
        if (memcmp(each->bytes, gid, sizeof gid) == 0)
            gid_index = (uint8_t)each->index;
    fm_host_free(host);
}

static int start_sa(void **state __attribute__((unused)))
{
    find_gid();
    long methods[16 / sizeof(long)] = {1L << FM_METHOD_GET | 1L << FM_METHOD_GET_TABLE};
    sa_port = umad_open_port(port.device, (int)port.number);
    sa_agent = umad_register(sa_port, FM_CLASS_SA, 2, 1, methods);
    return sa_port < 0 || sa_agent < 0;
}

static struct wire *open_wire(void)
{
    struct wire *wire = umad_wire_open_to_gid(&port, gid_index, gid, NULL);
    assert_non_null(wire);
    return wire;
}

static int count_requests(void)
{
    _Alignas(uint64_t) uint8_t buffer[sizeof(ib_user_mad_t) + FM_MAD_SIZE];
    int count = 0;
    while (umad_recv(sa_port, buffer, &(int){FM_MAD_SIZE}, 500) >= 0)
        count++;
    return count;
}

static uint8_t table_byte(size_t offset)
{
    return (uint8_t)(offset % 251);
}

static void *answer_with_table(void *unused)
{
    static _Alignas(uint64_t)
        uint8_t buffer[sizeof(ib_user_mad_t) + SA_HEADER + RECORDS * RECORD_SIZE];
    if (umad_recv(sa_port, buffer, &(int){FM_MAD_SIZE}, WAIT_MS) < 0)
        return unused;
    uint8_t *mad = umad_get_mad(buffer);
    fm_field_set(mad, MAD_METHOD, METHOD_RESPONSE | FM_METHOD_GET_TABLE);
    fm_field_set(mad, RMPP_FLAGS, 1);
    fm_field_set(mad, SA_RECORD_WORDS, RECORD_SIZE / 8);
    for (size_t i = 0; i < RECORDS * RECORD_SIZE; i++)
        mad[SA_HEADER + i] = table_byte(i);
    umad_get_mad_addr(buffer)->qkey = htonl((uint32_t)GSI_QKEY_HIGH << 16);
    umad_send(sa_port, sa_agent, buffer, SA_HEADER + RECORDS * RECORD_SIZE, WAIT_MS, 3);
    return unused;
}

TEST(the_kernel_hands_back_a_request_that_timed_out)
{
    struct wire *wire = open_wire();
    uint8_t mad[FM_MAD_SIZE];
    assert_true(fm_mad_build(&FM_INIT(fm_request, .to.lid = 1, .attribute = FM_ATTR_NODE_RECORD),
                             77, 0, mad, NULL));
    struct envelope envelope = {
        .lid = 1, .pkey = 0xffff, .qp = 1, .qkey = (uint32_t)GSI_QKEY_HIGH << 16};
    assert_true(wire->send(wire, &envelope, mad, 100, NULL));
    struct packet packet;
    assert_true(wire->receive(wire, WAIT_MS, &packet, NULL));
    assert_true(packet.timed_out);
    assert_int_equal(fm_field_get(packet.mad, MAD_TID), 77);
    assert_int_equal(count_requests(), 1);
    wire->close(wire);
}

TEST(an_unanswered_query_is_retried_and_then_fails)
{
    struct fm_context *context =
        context_on_wire(open_wire(), &FM_INIT(fm_options, .timeout_ms = 100), NULL);
    struct fm_error error;
    assert_null(fm_query(
        context, &FM_INIT(fm_request, .to.lid = 1, .attribute = FM_ATTR_NODE_RECORD, .tries = 3),
        &error));
    assert_int_equal(fm_context_statistics(context)->timeouts, 3);
    assert_int_equal(count_requests(), 3);
    assert_int_equal(error.kind, FM_ERROR_NO_ANSWER);
    fm_context_close(context);
}

TEST(a_table_of_many_segments_arrives_whole)
{
    pthread_t sa;
    assert_int_equal(pthread_create(&sa, NULL, answer_with_table, NULL), 0);
    struct fm_context *context =
        context_on_wire(open_wire(), &FM_INIT(fm_options, .timeout_ms = WAIT_MS), NULL);
    const struct fm_reply *reply =
        fm_query(context,
                 &FM_INIT(fm_request, .to.lid = 1, .attribute = FM_ATTR_NODE_RECORD,
                          .method = FM_METHOD_GET_TABLE, .tries = 1),
                 NULL);
    pthread_join(sa, NULL);
    assert_non_null(reply);
    assert_false(reply->truncated);
    assert_int_equal(reply->record_size, RECORD_SIZE);
    assert_int_equal(reply->record_count, RECORDS);
    for (size_t i = 0; i < RECORDS * RECORD_SIZE; i++)
        assert_int_equal(reply->data[i], table_byte(i));
    fm_context_close(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_kernel_hands_back_a_request_that_timed_out),
        cmocka_unit_test(an_unanswered_query_is_retried_and_then_fails),
        cmocka_unit_test(a_table_of_many_segments_arrives_whole),
    };
    return cmocka_run_group_tests(tests, start_sa, NULL);
}
