/*
 * A launcher for `fabricmap bw --hosts` that plays the host itself, and moves no data:
 *
 *   scripted_host RAILS FAULTS HOST PROGRAM bw --agent
 *
 * FAULTS is a list of words: HOST=FAULT, HOST/DEVICE=FAULT, or HOST>HOST=FAULT for the path from a
 * client to a server. In the second, HOST may be "*". The code below shows the faults.
 */
#include <cjson/cJSON.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TEXT_SIZE = 4097, BEAT_MS = 500, STATE_DOWN = 1, STATE_ACTIVE = 4 };

static const char *faults, *host;

__attribute__((format(printf, 1, 2))) static bool has(const char *format, ...)
{
    char word[TEXT_SIZE];
    va_list args;
    va_start(args, format);
    size_t length = vsnprintf(word, sizeof word, format, args);
    va_end(args);
    for (const char *at = faults; (at = strstr(at, word)); at++)
        if ((at == faults || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    return false;
}

static bool adapter_has(const char *owner, const char *device, const char *fault)
{
    return has("%s/%s=%s", owner, device, fault) || has("*/%s=%s", device, fault);
}

static unsigned long guid_of(const char *owner, const char *device)
{
    return (strtoul(owner + strcspn(owner, "0123456789"), NULL, 10) + 1) << 8 |
           (unsigned long)device[strlen(device) - 1];
}

static void introduce_adapter(const char *identity, unsigned rail)
{
    char device[TEXT_SIZE];
    snprintf(device, sizeof device, "%s%u", has("%s=renamed", host) ? "ibp" : "mlx5_", rail);
    if (adapter_has(host, device, "missing"))
        return;
    bool had_link = adapter_has(host, device, "fallen");
    bool down = had_link || adapter_has(host, device, "down");
    bool ethernet = adapter_has(host, device, "ethernet");
    printf("FMBW/2 adapter {\"model\":\"%s\",\"had_link\":%s,\"address\":{\"device\":\"%s\","
           "\"port\":1,\"gid_index\":0,\"node_guid\":\"%lu\",\"port_guid\":\"0\",\"state\":%d,"
           "\"ethernet\":%s,\"roce_v2\":false,\"excluded\":false,\"on_route\":false,"
           "\"gid\":\"fe80::1\",\"ip\":\"%s\",\"netdev\":\"\",\"lid\":1,\"sm_lid\":1,\"mtu\":4096,"
           "\"mbps\":%d,\"pcie_mbps\":0,\"pcie\":\"\",\"numa_node\":0,\"pkey_index\":0}}\n",
           has("%s=older", host) ? "MT4123" : "MT4129", had_link ? "true" : "false", device,
           guid_of(identity, device), down ? STATE_DOWN : STATE_ACTIVE, ethernet ? "true" : "false",
           ethernet ? "192.0.2.1" : "", has("%s=older", host) ? 200000 : 400000);
}

static void introduce(unsigned long rails)
{
    const char *identity = has("%s=alias", host) ? "n1" : host;
    fputs("Welcome, and no end of line", stdout);
    for (unsigned rail = 0; rail < rails && !has("%s=bare", host); rail++)
        introduce_adapter(identity, rail);
    printf("FMBW/2 hello {\"host\":\"%s\",\"release\":\"%s\",\"problem\":\"\"}\n",
           has("%s=nameless", host) ? "localhost" : identity,
           has("%s=patched", host) ? "9.9.9" : RELEASE);
}

static void remark(int test, const char *code, bool is_error, unsigned long node_guid)
{
    printf("FMBW/2 remark {\"test\":%d,\"node_guid\":\"%lu\",\"code\":\"%s\",\"severity\":%d,"
           "\"message\":\"as scripted\",\"advice\":\"Mend it.\"}\n",
           test, node_guid, code, is_error ? 3 : 2);
}

static double rate_to(const char *server, const char *device, int test, bool is_first)
{
    double gbps = 385 + test * 7 % 11;
    if (has("%s=older", host) || has("%s=older", server))
        gbps /= 2;
    if (adapter_has(host, device, "slow") || adapter_has(server, device, "slow") ||
        adapter_has(host, device, "sends-slowly") ||
        adapter_has(server, device, "receives-slowly") || has("%s>%s=slow", host, server) ||
        (is_first && has("%s=slow-once", host)))
        gbps *= 0.85;
    return adapter_has(host, device, "halved") ? gbps / 2 : gbps;
}

static void run(const cJSON *task, int test)
{
    static int runs;
    bool is_first = !runs++;
    const char *device = cJSON_GetObjectItem(task, "device")->valuestring;
    const char *server = cJSON_GetObjectItem(task, "server_name")->valuestring;
    const cJSON *options = cJSON_GetObjectItem(task, "options");
    bool corrupt =
        adapter_has(server, device, "corrupt") || (is_first && has("%s=corrupt-once", host));
    if (corrupt || has("%s>%s=dead", host, server)) {
        remark(test, corrupt ? "data-corrupt" : "path-dead", true, 0);
        printf("FMBW/2 report {\"test\":%d,\"gbps\":null,\"percent\":null,\"checked\":\"0\"}\n",
               test);
        return;
    }
    double gbps = rate_to(server, device, test, is_first);
    if (gbps < cJSON_GetObjectItem(options, "min_gbps")->valuedouble)
        remark(test, "bandwidth-low", true, 0);
    if (adapter_has(server, device, "errors"))
        remark(test, "link-errors", false, guid_of(server, device));
    printf("FMBW/2 report {\"test\":%d,\"gbps\":%g,\"percent\":%g,\"checked\":\"1024\"}\n", test,
           gbps, gbps / 4);
}

static void obey(const char *line)
{
    bool serves = strstr(line, " serve ");
    if (!serves && !strstr(line, " run "))
        return;
    if (has("%s=crashes", host))
        exit(1);
    if (has("%s=freezes", host))
        pause();
    if (has("%s=babbles", host))
        puts("FMBW/2 report {\"test\":4000000,\"gbps\":1,\"percent\":1,\"checked\":\"1\"}");
    cJSON *task = cJSON_Parse(strchr(line, '{'));
    int test = cJSON_GetObjectItem(task, "test")->valueint;
    if (serves)
        printf("FMBW/2 listening {\"test\":%d,\"tcp_port\":4000}\n", test);
    else if (!has("%s=dawdles", host))
        run(task, test);
    cJSON_Delete(task);
}

static void take_orders(void)
{
    char text[TEXT_SIZE];
    for (size_t filled = 0;;) {
        fflush(stdout);
        if (!poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, BEAT_MS)) {
            puts("FMBW/2 beat {}");
            continue;
        }
        ssize_t got = read(STDIN_FILENO, text + filled, sizeof text - 1 - filled);
        if (got <= 0)
            return;
        text[filled + got] = '\0';
        char *line = text;
        for (char *end; (end = strchr(line, '\n')); line = end + 1) {
            *end = '\0';
            obey(line);
        }
        filled = strlen(line);
        memmove(text, line, filled);
    }
}

int main(int argc, char **argv)
{
    if (argc != 7)
        return 2;
    faults = argv[2];
    host = argv[3];
    if (has("%s=dead", host))
        return fprintf(stderr, "Banner\n\033[2J%s: No route to host\r\nExited", host);
    if (has("%s=first-release", host))
        return fputs("fabricmap bw: unknown or ambiguous option '--agent'\nExited\n", stderr);
    if (has("%s=next-protocol", host))
        return puts("FMBW/3 whatever");
    if (has("%s=hung", host)) {
        signal(SIGTERM, SIG_IGN);
        pause();
    }
    introduce(strtoul(argv[1], NULL, 10));
    take_orders();
    return 0;
}
