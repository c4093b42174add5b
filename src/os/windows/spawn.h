/* Starts a process in a job, so that it and all that it starts end when the job's handle closes. */
#pragma once

#include "os/windows/wide.h"

#include <stdbool.h>

typedef struct {
    HANDLE process;
    HANDLE job;
    HANDLE output; /* what it writes to stdout, and with `with_errors` to stderr */
} spawned;

/* A `program` of null is looked for by the first argument. Returns 0 or an errno. */
int spawn(spawned *child, const char *program, const char *const *arguments,
          const wchar_t *environment, bool with_errors);

/* Reads what has come, without waiting. False once there will be no more. */
bool spawned_read(const spawned *child, char *buffer, size_t room, size_t *count);

void spawned_finish(spawned *child, DWORD wait_ms);
