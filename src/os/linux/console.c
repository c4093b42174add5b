#include "os/console.h"

#include <unistd.h>

void os_start_program(int *count, char ***arguments)
{
    (void)count;
    (void)arguments;
}

bool os_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

FILE *os_open_stream(const char *path)
{
    return fopen(path, "rbe");
}
