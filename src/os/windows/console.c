#include "os/console.h"

#include "os/windows/wide.h"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdlib.h>

static UINT earlier_code_page;

static void restore_code_page(void)
{
    fflush(stdout);
    SetConsoleOutputCP(earlier_code_page);
}

void os_start_program(int *count, char ***arguments)
{
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
    *arguments = wide ? calloc((size_t)*count + 1, sizeof **arguments) : NULL;
    for (int index = 0; *arguments && index < *count; index++)
        if (!((*arguments)[index] = narrow_text(wide[index])))
            abort();
    if (!*arguments)
        abort();
    LocalFree(wide);
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    earlier_code_page = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8))
        atexit(restore_code_page);
}

bool os_is_terminal(FILE *stream)
{
    HANDLE handle = (HANDLE)_get_osfhandle(_fileno(stream));
    DWORD mode = 0;
    return GetConsoleMode(handle, &mode) &&
           SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

FILE *os_open_stream(const char *path)
{
    wchar_t *wide = wide_path(path);
    FILE *stream = wide ? _wfopen(wide, L"rb") : NULL;
    free(wide);
    return stream;
}
