/* The search against the one program that it has to run. */
#include "benchmark/rows.h"

TEST(find_cuda_cudnn_nccl)
{
    const char *packages = vendor("wheels-13.0");
    stage_link("venv/lib/python3.12/site-packages", packages);
    set_variable("VIRTUAL_ENV", staged("venv"));
    /* The measuring takes exit status 1 for a result, so first see that all three are found. */
    GPUCHECK("find", "cuda", "cudnn", "nccl", "--json");
    expect_status(0);
    const char *nvcc = json_at("cuda_compiler");
    expect_contains(nvcc, "wheels-13.0");
    const pair measured =
        side_by_side(101, STEPS("command", built("gpucheck"), "find", "cuda", "cudnn", "nccl"),
                     STEPS("command", nvcc, "--version"));
    print_row("`gpucheck find cuda cudnn nccl`, wheels in a venv", "ms", measured,
              "`nvcc --version`", measured.theirs + 3e6);
}
