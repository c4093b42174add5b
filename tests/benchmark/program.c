/* The program against its rivals. */
#include "benchmark/rows.h"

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
