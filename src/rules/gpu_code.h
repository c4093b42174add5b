/* Which GPU code runs on which device. */
#pragma once

#include "rules/rule.h"

/* By the architectures alone; whether the driver can read PTX is a separate matter. */
answer target_fits(gpu_target target, gpucheck_version capability);

bool jit_is_disabled(const facts *cuda);

/* `problem` is set unless the code runs or the build states none. */
gpucheck_verdict judge_gpu_code(judgement *trial, const facts *cuda, const cuda_device *device,
                                finding *problem);
