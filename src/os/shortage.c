#include "os/shortage.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

static atomic_uint count;
static atomic_int latest;

unsigned os_shortage_mark(void)
{
    return count;
}

int os_shortage_since(unsigned mark)
{
    return count == mark ? 0 : latest;
}

int os_note_failure(int error)
{
    latest = error;
    count++;
    return error;
}

int os_note_error(int error)
{
    return error == EMFILE || error == ENFILE || error == ENOMEM ? os_note_failure(error) : error;
}

int os_note_read_error(int error)
{
    static const unsigned char of_the_file[] = {0,     ENOENT,  EACCES,       EPERM, EISDIR,
                                                ELOOP, ENOTDIR, ENAMETOOLONG, EFBIG, EINVAL};
    return memchr(of_the_file, error, sizeof of_the_file) ? error : os_note_failure(error);
}
