#include "rules/opencl.h"

#include "model/feature.h"
#include "rules/fault.h"
#include "rules/feature.h"
#include "rules/selection.h"
#include "rules/wording.h"

static finding driver_fault(judgement *trial, const opencl_driver *driver)
{
    finding problem = fault_problem(trial, SUBJECT_OPENCL, &driver->fault);
    if (driver->file && driver->fault.kind != FAULT_FILE) {
        problem.detail = SAY("%s registers it.%s%s", driver->file, problem.detail ? " " : "",
                             or_else(problem.detail, ""));
        problem.fix = SAY("reinstall that OpenCL driver, or remove %s", driver->file);
    }
    /* The loader skips a driver that does not load, and the others still work. */
    return fault_is_fatal(driver->fault.kind) ? problem : at_most(GPUCHECK_SEVERITY_NOTE, problem);
}

static finding no_device(judgement *trial, const facts *opencl)
{
    if (opencl->state == STATE_ABSENT)
        return finding_of(FINDING_DRIVER_MISSING, SUBJECT_OPENCL, "OpenCL is not installed",
                          "The loader finds no libOpenCL.so.1.",
                          "install an OpenCL loader and the driver for this machine's device");
    return finding_of(
        FINDING_NO_DEVICE, SUBJECT_OPENCL, "OpenCL finds no device",
        SAY("Drivers are registered in %s.", or_else(opencl->opencl.vendors, "the registry")),
        "install the OpenCL driver for this machine's device, or PoCL for its CPU");
}

static void judge_devices(judgement *trial, const opencl_facts *opencl)
{
    const int only = trial->build->device;
    if (only >= opencl->devices.count)
        report(trial, no_such_device(trial, SUBJECT_OPENCL, opencl->devices.count));
    candidate_list candidates = {0};
    FOR_EACH (device, opencl->devices) {
        if (only >= 0 && only != device->index)
            continue;
        candidate judged = {.model = device->name};
        if (device->fault.kind)
            candidate_add(trial, &judged,
                          finding_of(FINDING_DEVICE_UNAVAILABLE, SUBJECT_OPENCL,
                                     SAY("%s does not answer", name_opencl_device(trial, device)),
                                     NULL, "reinstall its OpenCL driver"));
        for (int feature = 0; feature < FEATURE_COUNT && !device->fault.kind; feature++)
            if (trial->build->features & 1U << feature ||
                (trial->mode == JUDGE_REPORT && feature == GPUCHECK_FEATURE_FP64 && !device->fp64))
                candidate_add(trial, &judged, opencl_feature_problem(trial, device, feature));
        LIST_ADD(trial->memory, &candidates, &judged);
    }
    report_candidates(trial, candidates);
}

void judge_opencl(judgement *trial)
{
    const facts *opencl = consult(trial, SUBJECT_OPENCL);
    if (!opencl && trial->replayed)
        report(trial, not_in_report(trial, SUBJECT_OPENCL));
    if (!opencl)
        return;
    if (opencl->fault.kind)
        report(trial, fault_problem(trial, SUBJECT_OPENCL, &opencl->fault));
    FOR_EACH (driver, opencl->opencl.drivers)
        if (driver->fault.kind)
            report(trial, driver_fault(trial, driver));
    if (opencl->opencl.devices.count)
        judge_devices(trial, &opencl->opencl);
    else if (facts_status(opencl) == GPUCHECK_OK && trial->mode != JUDGE_REPORT &&
             !is_optional(trial, GPUCHECK_LIBRARY_OPENCL))
        report(trial, as_missing_gpu(trial, no_device(trial, opencl)));
}
