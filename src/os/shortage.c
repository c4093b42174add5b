#include "os/shortage.h"

#include <errno.h>
#include <stdatomic.h>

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

int os_note_read_error(int error)
{
    if (error == EMFILE || error == ENFILE || error == ENOMEM || error == EAGAIN || error == EIO) {
        latest = error;
        count++;
    }
    return error;
}

int os_note_error(int error)
{
    return error == EIO ? error : os_note_read_error(error);
}
