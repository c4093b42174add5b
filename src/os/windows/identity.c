#include "os/identity.h"

#include "os/system.h"
#include "os/windows/wide.h"

#include <stdlib.h>

const char *os_user_name(void)
{
    return os_variable("USERNAME");
}

const char *os_user_home(void)
{
    wchar_t *wide = os_variable("USERPROFILE") ? wide_text(os_variable("USERPROFILE")) : NULL;
    const char *home = wide ? keep_for_ever(narrow_path(wide)) : NULL;
    free(wide);
    return home;
}

const char *os_host_name(void)
{
    return os_variable("COMPUTERNAME");
}
