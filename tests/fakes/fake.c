#include "fake.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char own_name[64];

/* Once, as a call into the loader could wait for a constructor that is waiting for us. */
__attribute__((constructor)) static void start(void)
{
    Dl_info info;
    dladdr(own_name, &info);
    const char *name = strrchr(info.dli_fname, '/') + 1;
    snprintf(own_name, sizeof own_name, "%.*s", (int)strcspn(name, "."), name);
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
    const int log = path ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666) : -1;
    if (log < 0)
        return;
    dprintf(log, "%s\n", function);
    close(log);
}

static bool act(const char *action, int *result)
{
    if (strcmp(action, "crash") == 0)
        raise(SIGSEGV);
    if (strcmp(action, "abort") == 0)
        dprintf(STDERR_FILENO, "fake: \033[31mgiving up\n"), abort();
    if (strcmp(action, "exit") == 0)
        exit(0);
    while (strcmp(action, "hang") == 0)
        pause();
    while (strcmp(action, "flood") == 0)
        dprintf(STDOUT_FILENO, "%4000s\n", "more");
    if (strcmp(action, "print") == 0)
        dprintf(STDOUT_FILENO, "noise\n"), dprintf(STDERR_FILENO, "noise\n");
    if (strcmp(action, "slow") == 0)
        usleep(1000 * (useconds_t)fake_number("delay_ms", 200));
    if (strcmp(action, "daemon") == 0 && fork() == 0)
        sleep(60), _exit(0);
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
