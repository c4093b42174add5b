#include "os/identity.h"

#include <pwd.h>
#include <stddef.h>
#include <sys/utsname.h>
#include <unistd.h>

const char *os_user_name(void)
{
    const struct passwd *user = getpwuid(getuid());
    return user ? user->pw_name : NULL;
}

const char *os_user_home(void)
{
    const struct passwd *user = getpwuid(getuid());
    return user ? user->pw_dir : NULL;
}

const char *os_host_name(void)
{
    static struct utsname system;
    return uname(&system) == 0 ? system.nodename : NULL;
}
