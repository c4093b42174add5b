#include "os/identity.h"

#include "os/shortage.h"

#include <errno.h>
#include <pwd.h>
#include <stddef.h>
#include <sys/utsname.h>
#include <unistd.h>

static const struct passwd *own_account(void)
{
    errno = 0;
    const struct passwd *user = getpwuid(getuid());
    if (!user)
        os_note_error(errno);
    return user;
}

const char *os_user_name(void)
{
    const struct passwd *user = own_account();
    return user ? user->pw_name : NULL;
}

const char *os_user_home(void)
{
    const struct passwd *user = own_account();
    return user ? user->pw_dir : NULL;
}

const char *os_host_name(void)
{
    static struct utsname system;
    return uname(&system) == 0 ? system.nodename : NULL;
}
