/* Runs a build tool to its end, and gives it a folder to work in. For the program only: a library
 * must not do this to its host. Functions that return int give 0 or an errno. */
#pragma once

#include <stdbool.h>

typedef struct {
    char *output;    /* stdout and stderr as one text, from malloc; null if it did not start */
    bool output_cut; /* it printed more than is kept */
    bool timed_out;  /* it was stopped, with all that it had started */
    int signal;
    int exit_status;
} os_process_end;

/* `arguments` ends with a null, and no shell reads it. A bare name is looked for on PATH. */
int os_process_run(const char *const *arguments, int timeout_ms, os_process_end *end);

/* A new private folder among the temporary files, from malloc; or null with errno set. */
char *os_scratch_create(void);
int os_scratch_write(const char *path, const char *text);

/* Removes the folder with whatever the tool left in it. */
void os_scratch_remove(const char *folder);
