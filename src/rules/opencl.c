#include "rules/opencl.h"

#include "model/feature.h"
#include "rules/error_codes.h"
#include "rules/fault.h"
#include "rules/feature.h"
#include "rules/opencl_setup.h"
#include "rules/selection.h"
#include "rules/unprobed.h"
#include "rules/wording.h"

#include <errno.h>

enum { OUT_OF_HOST_MEMORY = -6 };

static finding no_device(judgement *trial, const facts *opencl)
{
    if (opencl->state == STATE_ABSENT)
        return finding_of(FINDING_DRIVER_MISSING, SUBJECT_OPENCL, "no OpenCL loader was found",
                          "The loader finds no libOpenCL.so.1.",
                          "install an OpenCL loader and the driver for this machine's device");
    return finding_of(FINDING_NO_DEVICE, SUBJECT_OPENCL, "OpenCL finds no device",
                      opencl->opencl.platforms.count
                          ? "Its drivers list none."
                          : SAY("No driver is registered in %s.",
                                or_else(opencl->opencl.vendors, "the registry")),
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

static finding loader_problem(judgement *trial, const facts *opencl)
{
    finding problem = fault_problem(trial, SUBJECT_OPENCL, &opencl->fault);
    text_list files = {0};
    FOR_EACH (driver, opencl->opencl.drivers)
        text_list_add(trial->memory, &files,
                      or_else(driver->file, or_else(driver->library, "unnamed")));
    if (!fault_is_fatal(opencl->fault.kind) || !opencl->opencl.platforms.count || files.count < 2)
        return problem;
    problem.detail = SAY("Each OpenCL driver works alone, but not all together: %s.%s%s",
                         text_join(trial->memory, files, ", "), problem.detail ? " " : "",
                         or_empty(problem.detail));
    problem.fix = "remove the registrations that are not needed, or name one in OCL_ICD_VENDORS";
    return problem;
}

static const char *why_unlisted(judgement *trial, const fault *cause)
{
    if (cause->kind == FAULT_CALL)
        return SAY("clGetDeviceIDs gave %s.",
                   error_code_text(trial->memory, GPUCHECK_LIBRARY_OPENCL, cause->code));
    return or_else(count_refused(trial, cause), "clGetDeviceIDs gave an impossible count.");
}

static finding platform_problem(judgement *trial, const facts *opencl,
                                const opencl_platform *platform)
{
    const char *fix = platform->fault.code == OUT_OF_HOST_MEMORY
                          ? advise_on_shortage(ENOMEM)
                          : "see what `clinfo` says, and repair that driver";
    return at_most(opencl->opencl.devices.count ? GPUCHECK_SEVERITY_WARNING
                                                : GPUCHECK_SEVERITY_ERROR,
                   finding_of(FINDING_DRIVER_FAILED, SUBJECT_OPENCL,
                              SAY("the OpenCL platform %s cannot list its devices",
                                  or_else(platform->name, "unnamed")),
                              why_unlisted(trial, &platform->fault), fix));
}

void judge_opencl(judgement *trial)
{
    const facts *opencl = consult(trial, SUBJECT_OPENCL);
    if (!opencl && trial->replayed)
        report(trial, not_in_report(trial, SUBJECT_OPENCL));
    if (!opencl)
        return;
    if (opencl->fault.kind)
        report(trial, loader_problem(trial, opencl));
    bool explained = judge_opencl_setup(trial, opencl);
    FOR_EACH (platform, opencl->opencl.platforms)
        if (platform->fault.kind)
            explained |= report(trial, platform_problem(trial, opencl, platform));
    if (opencl->opencl.devices.count)
        judge_devices(trial, &opencl->opencl);
    else if (!explained && facts_status(opencl) == GPUCHECK_OK && trial->mode != JUDGE_REPORT &&
             !is_optional(trial, GPUCHECK_LIBRARY_OPENCL))
        report(trial, as_missing_gpu(trial, no_device(trial, opencl)));
}
