#include <dlfcn.h>
#include <stddef.h>

int main(int count, char **paths)
{
    for (int index = 1; index < count; index++) {
        void *framework = dlopen(paths[index], RTLD_NOW | RTLD_GLOBAL);
        if (!framework || ((int (*)(void))dlsym(framework, "count_devices"))() != 0)
            return 1;
    }
    return 0;
}
