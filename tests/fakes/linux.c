#include "fake.h"

#include <dlfcn.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

/* Once, as a call into the loader could wait for a constructor that is waiting for us. */
__attribute__((constructor)) static void start(void)
{
    Dl_info info;
    dladdr("here", &info);
    fake_start(strrchr(info.dli_fname, '/') + 1);
}

void fake_crash(void)
{
    raise(SIGSEGV);
}

void fake_leave_daemon(void)
{
    if (fork() == 0)
        sleep(60), _exit(0);
}
