#include "fake.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PROBE_CHANNEL = 3 };

static char own_name[64];

void fake_start(const char *file_name)
{
    snprintf(own_name, sizeof own_name, "%.*s", (int)strcspn(file_name, "."), file_name);
    fake_enter("constructor", &(int){0});
}

const char *fake_setting(const char *key, const char *fallback)
{
    char name[128];
    snprintf(name, sizeof name, "%s_%s", own_name, key);
    const char *value = getenv(name);
    return value ? value : fallback;
}

long fake_number(const char *key, long fallback)
{
    const char *value = fake_setting(key, NULL);
    return value ? strtol(value, NULL, 0) : fallback;
}

static void log_call(const char *function)
{
    const char *path = getenv("FAKE_CALL_LOG");
    FILE *log = path ? fopen(path, "ab") : NULL;
    if (!log)
        return;
    fprintf(log, "%s\n", function);
    fclose(log);
}

static void say(FILE *stream, const char *text)
{
    fputs(text, stream);
    fflush(stream);
}

static bool act(const char *action, int *result)
{
    if (strcmp(action, "crash") == 0)
        fake_crash();
    if (strcmp(action, "abort") == 0)
        say(stderr, "fake: \033[31mgiving up\n"), abort();
    if (strcmp(action, "killed") == 0)
        raise(SIGTERM);
    while (strcmp(action, "flood-channel") == 0)
        (void)!write(PROBE_CHANNEL, (char[4096]){0}, 4096);
    if (strcmp(action, "exit") == 0)
        exit(0);
    while (strcmp(action, "hang") == 0)
        sleep(1);
    while (strcmp(action, "flood") == 0)
        printf("%4000s\n", "more");
    if (strcmp(action, "print") == 0)
        say(stdout, "noise\n"), say(stderr, "noise\n");
    for (long left = strcmp(action, "slow") == 0 ? fake_number("delay_ms", 200) : 0; left > 0;
         left -= 100)
        usleep(100000);
    if (strcmp(action, "daemon") == 0)
        fake_leave_daemon();
    *result = (int)strtol(action, NULL, 10);
    return *result || strcmp(action, "untouched") == 0;
}

bool fake_enter(const char *function, int *result)
{
    log_call(function);
    const char *fault = fake_setting("fault", "");
    const size_t length = strlen(function);
    return strncmp(fault, function, length) == 0 && fault[length] == ':' &&
           act(fault + length + 1, result);
}
