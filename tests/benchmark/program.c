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

static double time_diff(int count)
{
    const char *sample =
        read_whole(source_file("tests/reports/schema-1-fake-cluster-node.json"), NULL);
    text_list steps = {0};
    for (const char *const *step = STEPS("command", built("gpucheck"), "diff"); *step; step++)
        text_list_add(test_memory, &steps, *step);
    for (int index = 0; index < count; index++) {
        const char *own = text_replace(test_memory, sample, "GPU-0", TEXT("GPU-%x", index));
        stage_text(TEXT("%d.json", index),
                   index % 100 ? own
                               : text_replace(test_memory, own, "9.19.0", TEXT("9.%d.0", index)));
        text_list_add(test_memory, &steps, TEXT("%d.json", index));
    }
    text_list_add(test_memory, &steps, NULL);
    return side_by_side(3, steps.items, NULL).ours;
}

TEST(diff)
{
    print_row("`gpucheck diff` of 1,000 reports, 8 GPUs each", "ms", (pair){time_diff(1000)}, NULL,
              1e9);
}
