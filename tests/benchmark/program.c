/* The program against its rivals. */
#include "benchmark/rows.h"
#include "support/system.h"

static void with_pocl_and_mesa(void)
{
    with_real_icd("pocl");
    with_real_icd("rusticl");
    with_real_icd("mesa");
}

TEST(opencl_report)
{
    with_pocl_and_mesa();
    const pair measured = side_by_side(31, STEPS("command", built("gpucheck"), "--only", "opencl"),
                                       STEPS("command", "clinfo", "-l"));
    print_row("`gpucheck --only opencl`, PoCL and Mesa", "ms", measured, "`clinfo -l`",
              1.1 * measured.theirs);
}

TEST(whole_report)
{
    with_pocl_and_mesa();
    with_working_kernel_side("595.45.04");
    add_to_library_path(vendor("driver-13.2/cuda-compat"));
    add_to_library_path(vendor("wheels-13.0/nvidia/cudnn/lib"));
    add_to_library_path(vendor("wheels-13.0/nvidia/nccl/lib"));
    stage_loader_cache(vendor("wheels-13.0/nvidia/cu13/lib"));
    const char *const *report = STEPS("command", built("gpucheck"));
    pair measured =
        side_by_side(21, report, STEPS("command", built("gpucheck"), "--only", "opencl"));
    print_row("the whole report: real libcuda, cuDNN, NVRTC, NCCL, PoCL and Mesa", "ms", measured,
              "its slowest probe, OpenCL", 1.2 * measured.theirs);
    measured = side_by_side(21, report, STEPS("command", "clinfo"));
    print_row("the same", "ms", measured, "`clinfo`", 0.75 * measured.theirs);
}
