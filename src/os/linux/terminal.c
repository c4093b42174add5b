#include "os/terminal.h"

#include <unistd.h>

bool os_error_is_terminal(void)
{
    return isatty(STDERR_FILENO);
}
