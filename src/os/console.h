/* The program's arguments and streams, as UTF-8 on every system. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* Call first. It may replace the arguments. */
void os_start_program(int *count, char ***arguments);

/* Whether it is a terminal that takes colour codes. */
bool os_is_terminal(FILE *stream);

/* For reading bytes; a pipe will do. */
FILE *os_open_stream(const char *path);
