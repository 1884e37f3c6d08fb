/* Asks for the NodeInfo at the end of a directed route: send-mad 0,1 */
#include <fabricmap/fabricmap.h>

int main(int argc, char **argv)
{
    struct fm_error error;
    struct fm_request request =
        FM_INIT(fm_request, .to.directed = true, .attribute = FM_ATTR_NODE_INFO);
    struct fm_context *context = NULL;
    if (fm_route_parse(argc > 1 ? argv[1] : "0", &request.to.route, &error))
        context = fm_context_open(NULL, &error);

    const struct fm_reply *reply = context ? fm_query(context, &request, &error) : NULL;
    if (reply)
        printf("%s has %u ports\n",
               fm_guid_label(fm_field_get(reply->data, FM_NODE_INFO_GUID)).text,
               (unsigned)fm_field_get(reply->data, FM_NODE_INFO_PORT_COUNT));
    else
        fprintf(stderr, "%s\n", error.message);
    fm_context_close(context);
    return reply ? 0 : 1;
}
