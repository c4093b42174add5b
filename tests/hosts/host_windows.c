/* The steps that act as a host does, on Windows. */
#include "host.h"

#include <stdlib.h>
#include <windows.h>

#include <psapi.h>
#include <tlhelp32.h>

enum { RACERS = 64 };

static HMODULE last_loaded;
static DWORD modules_before;
static int threads_before;

static HMODULE load(const char *name)
{
    last_loaded = LoadLibraryA(name);
    if (!last_loaded) {
        fprintf(stderr, "host: cannot load %s\n", name);
        exit(EXIT_FAILURE);
    }
    return last_loaded;
}

static int call(HMODULE library, const char *name)
{
    return ((int (*)(int))(void (*)(void))GetProcAddress(library, name))(0);
}

static DWORD module_bytes(void)
{
    DWORD size = 0;
    K32EnumProcessModules(GetCurrentProcess(), NULL, 0, &size);
    return size;
}

static int thread_count(void)
{
    HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    THREADENTRY32 thread = {.dwSize = sizeof thread};
    int count = 0;
    for (BOOL more = Thread32First(all, &thread); more; more = Thread32Next(all, &thread))
        count += thread.th32OwnerProcessID == GetCurrentProcessId();
    CloseHandle(all);
    return count;
}

static DWORD WINAPI race(void *result)
{
    return gpucheck_cuda_device_count(result);
}

static void race_for_count(void)
{
    HANDLE threads[RACERS];
    int counts[RACERS];
    for (int index = 0; index < RACERS; index++)
        threads[index] = CreateThread(NULL, 0, race, &counts[index], 0, NULL);
    WaitForMultipleObjects(RACERS, threads, TRUE, INFINITE);
    int agreeing = 0;
    for (int index = 0; index < RACERS; index++)
        agreeing += counts[index] == counts[0];
    printf("%d threads count %d\n", agreeing, counts[0]);
}

bool run_process_step(const char *step, char *value)
{
    if (IS("load"))
        load(value);
    else if (IS("call"))
        printf("%s %d\n", value, call(last_loaded, value));
    else if (IS("cuinit"))
        printf("cuInit %d\n", call(load("nvcuda.dll"), "cuInit"));
    else if (IS("framework"))
        printf("severity %d\n", call(load(value), "create_context"));
    else if (IS("remember"))
        threads_before = thread_count(), modules_before = module_bytes();
    else if (IS("compare"))
        puts(threads_before == thread_count() && modules_before == module_bytes() ? "unchanged"
                                                                                  : "changed");
    else if (IS("race"))
        race_for_count();
    else if (IS("setenv"))
        return _putenv(value) == 0;
    else
        return false;
    return true;
}
