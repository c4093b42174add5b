#include "rules/driver.h"

#include "rules/fault.h"
#include "rules/wording.h"

static finding no_device(judgement *trial, const facts *cuda)
{
    const char *visible = variable_value(cuda->cuda.variables, "CUDA_VISIBLE_DEVICES");
    if (visible)
        return finding_of(FINDING_DEVICES_HIDDEN, SUBJECT_CUDA,
                          SAY("CUDA_VISIBLE_DEVICES='%s' leaves no GPU visible", visible), NULL,
                          "unset CUDA_VISIBLE_DEVICES, or list the GPUs to use");
    return finding_of(FINDING_NO_DEVICE, SUBJECT_CUDA, "the CUDA driver finds no GPU",
                      explain_choice(trial, &cuda->file),
                      "if this machine has an NVIDIA GPU, see whether nvidia-smi lists it");
}

finding driver_problem(judgement *trial, const facts *cuda)
{
    const fault *cause = &cuda->fault;
    if (cuda->state == STATE_OK)
        return cuda->cuda.devices.count ? NO_FINDING
                                        : as_missing_gpu(trial, no_device(trial, cuda));
    if (cuda->state == STATE_ABSENT)
        return as_missing_gpu(
            trial, finding_of(FINDING_DRIVER_MISSING, SUBJECT_CUDA, "no CUDA driver is installed",
                              "The loader finds no libcuda.so.1.",
                              "if this machine has an NVIDIA GPU, install its driver"));
    if (cause->kind == FAULT_STUB)
        return finding_of(FINDING_DRIVER_STUB, SUBJECT_CUDA,
                          "the CUDA driver is a stub, meant only for linking",
                          explain_choice(trial, &cuda->file),
                          advise_replacing(trial, &cuda->file, "the real driver"));
    if (cause->kind != FAULT_CALL)
        return fault_problem(trial, SUBJECT_CUDA, cause);
    const bool mismatch = cause->code == 803 || cause->code == 804;
    return finding_of(mismatch ? FINDING_DRIVER_KERNEL_MISMATCH : FINDING_DRIVER_FAILED,
                      SUBJECT_CUDA, SAY("%s returned error %d", cause->call, cause->code),
                      explain_choice(trial, &cuda->file), "see nvidia-smi and the kernel log");
}
