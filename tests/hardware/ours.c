/* libgpucheck's answers, in the forms that runtime.cu prints the CUDA runtime's. */
#include <dlfcn.h>
#include <gpucheck/gpucheck.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void insist(gpucheck_status status)
{
    if (status == GPUCHECK_OK)
        return;
    printf("libgpucheck says: %s\n", gpucheck_status_text(status));
    exit(EXIT_FAILURE);
}

static const char *text(gpucheck_fact fact, int device)
{
    const char *value = NULL;
    insist(gpucheck_get_text(NULL, fact, device, &value));
    return value;
}

static long long number(gpucheck_snapshot *snapshot, gpucheck_fact fact, int device)
{
    int64_t value = 0;
    insist(gpucheck_get_number(snapshot, fact, device, &value));
    return value;
}

static int start_driver(void)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    return driver ? ((int (*)(unsigned))dlsym(driver, "cuInit"))(0) : -1;
}

static void print_devices(void)
{
    gpucheck_version driver;
    int count = 0;
    insist(gpucheck_get_version(NULL, GPUCHECK_CUDA_DRIVER_VERSION, 0, &driver));
    insist(gpucheck_cuda_device_count(&count));
    printf("driver %d.%d, %d devices\n", driver.major, driver.minor, count);
    for (int device = 0; device < count; device++) {
        int major = 0;
        int minor = 0;
        insist(gpucheck_cuda_compute_capability(device, &major, &minor));
        printf("%s,%s,%s,%d.%d,%s,%lld,%lld,%lld\n",
               text(GPUCHECK_CUDA_DEVICE_UUID, device) + strlen("GPU-"),
               text(GPUCHECK_CUDA_DEVICE_NAME, device), text(GPUCHECK_CUDA_DEVICE_PCI_ID, device),
               major, minor, text(GPUCHECK_CUDA_DEVICE_COMPUTE_MODE, device),
               number(NULL, GPUCHECK_CUDA_DEVICE_MEMORY, device),
               number(NULL, GPUCHECK_CUDA_DEVICE_INTEGRATED, device),
               number(NULL, GPUCHECK_CUDA_DEVICE_FP64_RATIO, device));
    }
}

static void start_driver_after_fork(void)
{
    fflush(stdout);
    if (fork() == 0) {
        const int result = start_driver();
        const char *code = NULL;
        printf("cuInit after fork: %d\n", result);
        if (gpucheck_diagnose(NULL, GPUCHECK_LIBRARY_CUDA_DRIVER, result, &code, NULL) !=
            GPUCHECK_OK)
            puts(code);
        exit(EXIT_SUCCESS);
    }
    wait(NULL);
}

static void print_verdict(const char *cuda, const char *targets)
{
    static const char *const outcomes[] = {"unknown", "runs", "runs", "fails"};
    gpucheck_build build = GPUCHECK_BUILD("hardware", NULL);
    build.cuda_version = cuda;
    build.targets = targets;
    gpucheck_snapshot *snapshot = NULL;
    insist(gpucheck_open(&build, NULL, &snapshot));
    puts(outcomes[number(snapshot, GPUCHECK_CUDA_DEVICE_VERDICT, 0)]);
    gpucheck_close(snapshot);
}

static void print_nvrtc_target(void)
{
    const char *target = NULL;
    const char *reason = NULL;
    puts(gpucheck_nvrtc_usable(NULL, 0, &target, &reason) == GPUCHECK_OK ? target : reason);
}

int main(int count, char **arguments)
{
    for (int index = 1; index < count; index++) {
        const char *step = arguments[index];
        if (strcmp(step, "start") == 0)
            start_driver();
        else if (strcmp(step, "devices") == 0)
            print_devices();
        else if (strcmp(step, "fork") == 0)
            start_driver_after_fork();
        else if (strcmp(step, "nvrtc") == 0)
            print_nvrtc_target();
        else if (strcmp(step, "verdict") == 0 && (index += 2) < count)
            print_verdict(arguments[index - 1], arguments[index]);
        else
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
