/* Listing a large library's targets, against NVIDIA's tool. */
#include "benchmark/rows.h"

#include <sys/resource.h>

#define LIBRARIES "wheels-13.0/nvidia/cu13/lib"

/* A row of its own, as the figure is the most that any child of this process has used. */
TEST(inspect_memory)
{
    GPUCHECK("inspect", "--all", vendor(LIBRARIES));
    expect_status(0);
    struct rusage children;
    assert_return_code(getrusage(RUSAGE_CHILDREN, &children), 0);
    print_row("peak memory of `gpucheck inspect --all`, cuBLASLt and 20 more libraries", "MB",
              (pair){1024.0 * (double)children.ru_maxrss}, NULL, 16e6);
}

TEST(inspect)
{
    const char *library = vendor(LIBRARIES "/libcublasLt.so.13");
    const pair measured = side_by_side(
        7, STEPS("command", built("gpucheck"), "inspect", library),
        STEPS("command", vendor("cuobjdump/bin/cuobjdump"), "-lelf", "-lptx", library));
    print_row("`gpucheck inspect` of cuBLASLt, 542 MB", "ms", measured, "`cuobjdump -lelf -lptx`",
              measured.theirs / 50);
}
