#include "rules/unknown.h"

#include "rules/place.h"

#include <errno.h>
#include <string.h>

static const char *seconds_text(judgement *trial, int milliseconds)
{
    if (milliseconds % 1000)
        return SAY("%d ms", milliseconds);
    return SAY("%d s", milliseconds / 1000);
}

finding timed_out(judgement *trial, int subject, const fault *cause, const char *file,
                  const char *call)
{
    const char *pipe = subject == SUBJECT_CUDA ? consult_system(trial)->mps_pipe : NULL;
    const char *if_stuck =
        "the driver is stuck: see the kernel log, and take this node out of service";
    if (pipe)
        if_stuck = "restart the MPS control daemon";
    else if (subject != SUBJECT_CUDA && subject != SUBJECT_NVML)
        if_stuck = "that library or its file system is stuck";
    return finding_of(
        FINDING_PROBE_TIMEOUT, subject,
        SAY("%s in %s did not return within %s", call, file, seconds_text(trial, cause->code)),
        SAY("What it would have answered is not known.%s",
            pipe ? SAY(" It goes through the MPS server at %s.", pipe) : ""),
        SAY("raise GPUCHECK_TIMEOUT if this machine is slow; if it never returns, %s", if_stuck));
}

static const char *advise_probing(const fault *cause)
{
    switch (cause->code) {
    case 0:
        return cause->file ? "restart the program"
                           : "try again; if it recurs, memory is likely short";
    case EMFILE:
    case ENFILE:
        return "close some files, or raise `ulimit -n`";
    case EAGAIN:
        return "raise `ulimit -u`, or the container's limit on processes";
    case ENOMEM:
        return "free some memory, or raise its limit";
    case E2BIG:
        return "shorten LD_LIBRARY_PATH or the environment";
    case EIO:
        return "check the disks and mounts that hold the libraries";
    default:
        return cause->file ? "ship it beside the library, or set build.probe"
                           : "allow that in the sandbox, or set GPUCHECK_PROBE=in-process";
    }
}

finding not_probed(judgement *trial, int subject, const fault *cause)
{
    const char *error = cause->code ? strerror(cause->code) : "no probe ran";
    const char *why = cause->detail && cause->code ? SAY("%s (%s)", cause->detail, error)
                                                   : or_else(cause->detail, error);
    return finding_of(
        FINDING_PROBE_UNAVAILABLE, subject, SAY("could not check the GPU libraries: %s", why),
        cause->file ? SAY("The file is %s.", cause->file) : NULL, advise_probing(cause));
}

finding not_in_report(judgement *trial, int subject)
{
    return finding_of(
        FINDING_PROBE_UNAVAILABLE, subject,
        SAY("the report does not cover %s", library_info_of(subject_library(subject))->title), NULL,
        "save it again with `gpucheck --all --json`");
}
