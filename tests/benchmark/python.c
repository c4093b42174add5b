/* The Python module against the interpreter alone. */
#include "benchmark/rows.h"

TEST(python_import)
{
    static const char *const files[] = {"__init__.py", "_native.py", "_queries.py"};
    for (int index = 0; index < COUNT_OF(files); index++)
        stage_copy(TEXT("site/gpucheck/%s", files[index]),
                   source_file(TEXT("python/gpucheck/%s", files[index])));
    stage_copy("site/gpucheck/native/libgpucheck.so.1", built("libgpucheck.so.1"));
    set_variable("PYTHONPATH", staged("site"));
    RUN("python3", "-c", "import gpucheck; print(gpucheck.cuda_device_count())");
    expect_out("0\n");
    const pair measured = side_by_side(
        31, STEPS("command", "python3", "-c", "import gpucheck; gpucheck.cuda_device_count()"),
        STEPS("command", "python3", "-c", "pass"));
    print_row("Python: import and count devices, no driver", "ms", measured, "starting Python",
              measured.theirs + 10e6);
}
