#include "fake.h"

#include <string.h>
#include <windows.h>

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *reserved)
{
    (void)reserved;
    char path[4096];
    if (reason == DLL_PROCESS_ATTACH && GetModuleFileNameA(self, path, sizeof path))
        fake_start(strrchr(path, '\\') + 1);
    return TRUE;
}

void fake_crash(void)
{
    RaiseException(EXCEPTION_ACCESS_VIOLATION, 0, 0, NULL);
}

void fake_leave_daemon(void)
{
    char line[] = "cmd /c for /l %i in (0,0,1) do @rem";
    PROCESS_INFORMATION started;
    CreateProcessA(NULL, line, NULL, NULL, TRUE, 0, NULL, NULL,
                   &(STARTUPINFOA){.cb = sizeof(STARTUPINFOA)}, &started);
}
