/* A program that links only libgpucheck. Each argument is a step, "name" or "name=value", and the
 * steps that ask something print one line. The host_*.c files hold them. */
#include "host.h"

#include <stdlib.h>

int main(int count, char **arguments)
{
    setvbuf(stdout, NULL, _IONBF, 0);
    for (int index = 1; index < count; index++) {
        char *value = arguments[index] + strcspn(arguments[index], "=");
        if (*value)
            *value++ = '\0';
        if (!run_query_step(arguments[index], value) &&
            !run_process_step(arguments[index], value)) {
            fprintf(stderr, "host: no step %s\n", arguments[index]);
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}
