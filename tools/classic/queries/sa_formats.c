/* Records that are a list of named values. Those that hold a table are in sa_table_formats.c. */
#include "classic/queries/sa_print.h"

#include <fabricmap/dump.h>

enum { PORT_RECORD_INFO = 4, INFORM_IS_GENERIC = 46, USUAL_COLUMN = 24 };

static void print_port_info(const struct sa_view *view)
{
    struct fm_dump dump = {FM_ATTR_PORT_INFO, cli_flag(view->cli, "show_keys") ? FM_DUMP_KEYS : 0,
                           view->record + PORT_RECORD_INFO};
    if (view->cli->json)
        fm_json_dump_keys(view->cli->json, &dump);
    else
        fm_dump_print(stdout, "\t\t", &dump);
}

static void print_trap(const struct sa_view *view)
{
    static const struct sa_line generic[] = {
        {"trap_num", DECIMAL, FIELD(50, 0, 16), 0},
        {"qpn", SECRET, FIELD(52, 0, 24), 0},
        {"resp_time_val", HEX, FIELD(55, 3, 5), 0},
        {"node_type", HEX_PADDED, FIELD(57, 0, 24), 0},
        {0},
    };
    static const struct sa_line of_vendor[] = {
        {"dev_id", HEX, FIELD(50, 0, 16), 0},
        {"qpn", SECRET, FIELD(52, 0, 24), 0},
        {"resp_time_val", HEX, FIELD(55, 3, 5), 0},
        {"vendor_id", HEX_PADDED, FIELD(57, 0, 24), 0},
        {0},
    };
    sa_print_lines(view, view->record[INFORM_IS_GENERIC] ? generic : of_vendor, USUAL_COLUMN);
}

const struct sa_format class_port_info_format = {
    "SA ClassPortInfo:", 25,
    (const struct sa_line[]){
        {"Base version", DECIMAL, FIELD(0, 0, 8), 0},
        {"Class version", DECIMAL, FIELD(1, 0, 8), 0},
        {"Capability mask", HEX_PADDED, FIELD(2, 0, 16), 0},
        {"Capability mask 2", HEX_PADDED, FIELD(4, 0, 27), 0},
        {"Response time value", HEX_PADDED, FIELD(7, 3, 5), 0},
        {"Redirect GID", GID, FIELD(8, 0, 64), 0},
        {"Redirect TC/SL/FL", HEX_PADDED, FIELD(24, 0, 32), 0},
        {"Redirect LID", DECIMAL, FIELD(28, 0, 16), 0},
        {"Redirect PKey", HEX_PADDED, FIELD(30, 0, 16), 0},
        {"Redirect QP", HEX_PADDED, FIELD(32, 0, 32), 0},
        {"Redirect QKey", HEX_PADDED, FIELD(36, 0, 32), 0},
        {"Trap GID", GID, FIELD(40, 0, 64), 0},
        {"Trap TC/SL/FL", HEX_PADDED, FIELD(56, 0, 32), 0},
        {"Trap LID", DECIMAL, FIELD(60, 0, 16), 0},
        {"Trap PKey", HEX_PADDED, FIELD(62, 0, 16), 0},
        {"Trap HL/QP", HEX_PADDED, FIELD(64, 0, 32), 0},
        {"Trap QKey", HEX_PADDED, FIELD(68, 0, 32), 0},
        {0},
    },
    NULL};

const struct sa_format node_format = {"NodeRecord dump:", 24,
                                      (const struct sa_line[]){
                                          {"lid", DECIMAL, FIELD(0, 0, 16), 0},
                                          {"reserved", HEX, FIELD(2, 0, 16), 0},
                                          {"base_version", HEX, FIELD(4, 0, 8), 0},
                                          {"class_version", HEX, FIELD(5, 0, 8), 0},
                                          {"node_type", NODE_TYPE, FIELD(6, 0, 8), 0},
                                          {"num_ports", DECIMAL, FIELD(7, 0, 8), 0},
                                          {"sys_guid", ALL_DIGITS, FIELD(8, 0, 64), 0},
                                          {"node_guid", ALL_DIGITS, FIELD(16, 0, 64), 0},
                                          {"port_guid", ALL_DIGITS, FIELD(24, 0, 64), 0},
                                          {"partition_cap", HEX, FIELD(32, 0, 16), 0},
                                          {"device_id", HEX, FIELD(34, 0, 16), 0},
                                          {"revision", HEX, FIELD(36, 0, 32), 0},
                                          {"port_num", DECIMAL, FIELD(40, 0, 8), 0},
                                          {"vendor_id", HEX, FIELD(41, 0, 24), 0},
                                          {"NodeDescription", NODE_NAME, FIELD(44, 0, 64), 0},
                                          {0},
                                      },
                                      NULL};

const struct sa_format port_format = {"PortInfoRecord dump:", 24,
                                      (const struct sa_line[]){
                                          {"\tRID", LITERAL, 0, 0},
                                          {"EndPortLid", DECIMAL, FIELD(0, 0, 16), 0},
                                          {"PortNum", DECIMAL, FIELD(2, 0, 8), 0},
                                          {"Options", HEX_LOWER, FIELD(3, 0, 8), 0},
                                          {"\tPortInfo dump:", LITERAL, 0, 0},
                                          {0},
                                      },
                                      print_port_info};

const struct sa_format sm_port_format = {"PortInfoRecord dump:", 24,
                                         (const struct sa_line[]){
                                             {"EndPortLid", DECIMAL, FIELD(0, 0, 16), 0},
                                             {"PortNum", DECIMAL, FIELD(2, 0, 8), 0},
                                             {"base_lid", DECIMAL, FIELD(20, 0, 16), 0},
                                             {"master_sm_base_lid", DECIMAL, FIELD(22, 0, 16), 0},
                                             {"capability_mask", HEX, FIELD(24, 0, 32), 0},
                                             {0},
                                         },
                                         NULL};

const struct sa_format inform_format = {"InformInfoRecord dump:", 24,
                                        (const struct sa_line[]){
                                            {"\t\tRID", LITERAL, 0, 0},
                                            {"SubscriberGID", GID, FIELD(0, 0, 64), 0},
                                            {"SubscriberEnum", HEX, FIELD(16, 0, 16), 0},
                                            {"\t\tInformInfo dump:", LITERAL, 0, 0},
                                            {"gid", GID, FIELD(24, 0, 64), 0},
                                            {"lid_range_begin", DECIMAL, FIELD(40, 0, 16), 0},
                                            {"lid_range_end", DECIMAL, FIELD(42, 0, 16), 0},
                                            {"is_generic", HEX, FIELD(46, 0, 8), 0},
                                            {"subscribe", HEX, FIELD(47, 0, 8), 0},
                                            {"trap_type", HEX, FIELD(48, 0, 16), 0},
                                            {0},
                                        },
                                        print_trap};

const struct sa_format link_format = {"LinkRecord dump:", 27,
                                      (const struct sa_line[]){
                                          {"FromLID", DECIMAL, FIELD(0, 0, 16), 0},
                                          {"FromPort", DECIMAL, FIELD(2, 0, 8), 0},
                                          {"ToPort", DECIMAL, FIELD(3, 0, 8), 0},
                                          {"ToLID", DECIMAL, FIELD(4, 0, 16), 0},
                                          {0},
                                      },
                                      NULL};

const struct sa_format service_format = {"ServiceRecord dump:", 24,
                                         (const struct sa_line[]){
                                             {"ServiceID", ALL_DIGITS, FIELD(0, 0, 64), 0},
                                             {"ServiceGID", GID, FIELD(8, 0, 64), 0},
                                             {"ServiceP_Key", HEX, FIELD(24, 0, 16), 0},
                                             {"ServiceLease", HEX, FIELD(28, 0, 32), 0},
                                             {"ServiceKey", SECRET_KEY, FIELD(32, 0, 64), 0},
                                             {"ServiceName", STRING, FIELD(48, 0, 64), 0},
                                             {"ServiceData8.", HEX, FIELD(112, 0, 8), 16},
                                             {"ServiceData16.", HEX, FIELD(128, 0, 16), 8},
                                             {"ServiceData32.", HEX, FIELD(144, 0, 32), 4},
                                             {"ServiceData64.", ALL_DIGITS, FIELD(160, 0, 64), 2},
                                             {0},
                                         },
                                         NULL};

const struct sa_format path_format = {"PathRecord dump:", 24,
                                      (const struct sa_line[]){
                                          {"service_id", ALL_DIGITS, FIELD(0, 0, 64), 0},
                                          {"dgid", GID, FIELD(8, 0, 64), 0},
                                          {"sgid", GID, FIELD(24, 0, 64), 0},
                                          {"dlid", DECIMAL, FIELD(40, 0, 16), 0},
                                          {"slid", DECIMAL, FIELD(42, 0, 16), 0},
                                          {"hop_flow_raw", HEX, FIELD(44, 0, 32), 0},
                                          {"tclass", HEX, FIELD(48, 0, 8), 0},
                                          {"num_path_revers", HEX, FIELD(49, 0, 8), 0},
                                          {"pkey", HEX, FIELD(50, 0, 16), 0},
                                          {"qos_class", HEX, FIELD(52, 0, 12), 0},
                                          {"sl", HEX, FIELD(53, 4, 4), 0},
                                          {"mtu", HEX, FIELD(54, 0, 8), 0},
                                          {"rate", HEX, FIELD(55, 0, 8), 0},
                                          {"pkt_life", HEX, FIELD(56, 0, 8), 0},
                                          {"preference", HEX, FIELD(57, 0, 8), 0},
                                          {"resv2", HEX_PADDED, FIELD(58, 0, 48), 0},
                                          {0},
                                      },
                                      NULL};

const struct sa_format membership_format = {"MCMember Record dump:", 24,
                                            (const struct sa_line[]){
                                                {"MGID", GID, FIELD(0, 0, 64), 0},
                                                {"PortGid", GID, FIELD(16, 0, 64), 0},
                                                {"qkey", HEX_LOWER, FIELD(32, 0, 32), 0},
                                                {"mlid", HEX_LOWER, FIELD(36, 0, 16), 0},
                                                {"mtu", HEX_LOWER, FIELD(38, 0, 8), 0},
                                                {"TClass", HEX_LOWER, FIELD(39, 0, 8), 0},
                                                {"pkey", HEX_LOWER, FIELD(40, 0, 16), 0},
                                                {"rate", HEX_LOWER, FIELD(42, 0, 8), 0},
                                                {"pkt_life", HEX_LOWER, FIELD(43, 0, 8), 0},
                                                {"SL", HEX_LOWER, FIELD(44, 0, 4), 0},
                                                {"FlowLabel", HEX_LOWER, FIELD(44, 4, 20), 0},
                                                {"HopLimit", HEX_LOWER, FIELD(47, 0, 8), 0},
                                                {"Scope", HEX_LOWER, FIELD(48, 0, 4), 0},
                                                {"JoinState", HEX_LOWER, FIELD(48, 4, 4), 0},
                                                {"ProxyJoin", HEX_LOWER, FIELD(49, 0, 1), 0},
                                                {0},
                                            },
                                            NULL};

const struct sa_format group_format = {"MCMemberRecord group dump:", 24,
                                       (const struct sa_line[]){
                                           {"MGID", GID, FIELD(0, 0, 64), 0},
                                           {"Mlid", HEX, FIELD(36, 0, 16), 0},
                                           {"Mtu", HEX, FIELD(38, 0, 8), 0},
                                           {"pkey", HEX, FIELD(40, 0, 16), 0},
                                           {"Rate", HEX, FIELD(42, 0, 8), 0},
                                           {"SL", HEX, FIELD(44, 0, 4), 0},
                                           {0},
                                       },
                                       NULL};

const struct sa_format member_format = {"MCMemberRecord member dump:", 24,
                                        (const struct sa_line[]){
                                            {"MGID", GID, FIELD(0, 0, 64), 0},
                                            {"Mlid", HEX, FIELD(36, 0, 16), 0},
                                            {"PortGid", GID, FIELD(16, 0, 64), 0},
                                            {"ScopeState", HEX, FIELD(48, 0, 8), 0},
                                            {"ProxyJoin", HEX, FIELD(49, 0, 1), 0},
                                            {"NodeDescription", NODE_NAME, FIELD(0, 0, 64), 0},
                                            {0},
                                        },
                                        NULL};

const struct sa_format guid_format = {"GUIDInfo Record dump:", 27,
                                      (const struct sa_line[]){
                                          {"LID", DECIMAL, FIELD(0, 0, 16), 0},
                                          {"Block", DECIMAL, FIELD(2, 0, 8), 0},
                                          {"GUID ", ALL_DIGITS, FIELD(8, 0, 64), 8},
                                          {0},
                                      },
                                      NULL};

const struct sa_format switch_format = {
    "SwitchInfoRecord dump:", 40,
    (const struct sa_line[]){
        {"\t\tRID", LITERAL, 0, 0},
        {"LID", DECIMAL, FIELD(0, 0, 16), 0},
        {"\t\tSwitchInfo dump:", LITERAL, 0, 0},
        {"LinearFDBCap", HEX, FIELD(4, 0, 16), 0},
        {"RandomFDBCap", HEX, FIELD(6, 0, 16), 0},
        {"MulticastFDBCap", HEX, FIELD(8, 0, 16), 0},
        {"LinearFDBTop", HEX, FIELD(10, 0, 16), 0},
        {"DefaultPort", DECIMAL, FIELD(12, 0, 8), 0},
        {"DefaultMulticastPrimaryPort", DECIMAL, FIELD(13, 0, 8), 0},
        {"DefaultMulticastNotPrimaryPort", DECIMAL, FIELD(14, 0, 8), 0},
        {"LifeTimeValue/PortStateChange/OpSL2VL", HEX, FIELD(15, 0, 8), 0},
        {"LIDsPerPort", HEX, FIELD(16, 0, 16), 0},
        {"PartitionEnforcementCap", HEX, FIELD(18, 0, 16), 0},
        {"flags", HEX, FIELD(20, 0, 8), 0},
        {"MulticastFDBTop", HEX, FIELD(22, 0, 16), 0},
        {0},
    },
    NULL};

const struct sa_format sm_format = {"SMInfoRecord dump:", 22,
                                    (const struct sa_line[]){
                                        {"\t\tRID", LITERAL, 0, 0},
                                        {"LID", DECIMAL, FIELD(0, 0, 16), 0},
                                        {"\t\tSMInfo dump:", LITERAL, 0, 0},
                                        {"GUID", ALL_DIGITS, FIELD(4, 0, 64), 0},
                                        {"SM_Key", SECRET_IF_SET, FIELD(12, 0, 64), 0},
                                        {"ActCount", DECIMAL, FIELD(20, 0, 32), 0},
                                        {"Priority", DECIMAL, FIELD(24, 0, 4), 0},
                                        {"SMState", DECIMAL, FIELD(24, 4, 4), 0},
                                        {0},
                                    },
                                    NULL};
