/* The least that a program must do to count CUDA devices. */
#include <dlfcn.h>
#include <stddef.h>

int main(void)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (!driver)
        return 2;
    return ((int (*)(unsigned))dlsym(driver, "cuInit"))(0) != 0;
}
