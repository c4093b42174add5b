/* Whether a person is watching. */
#pragma once

#include <stdbool.h>

bool os_error_is_terminal(void);
