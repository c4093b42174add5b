#include "rules/fault.h"

#include <signal.h>
#include <string.h>

static const char *signal_name(judgement *trial, int number)
{
    static const struct {
        int number;
        char name[8];
    } names[] = {{SIGSEGV, "SIGSEGV"}, {SIGABRT, "SIGABRT"}, {SIGILL, "SIGILL"}, {SIGFPE, "SIGFPE"},
                 {7, "SIGBUS"},        {9, "SIGKILL"},       {31, "SIGSYS"}};
    for (int index = 0; index < COUNT_OF(names); index++)
        if (names[index].number == number)
            return names[index].name;
    return SAY("signal %d", number);
}

static const char *last_words(judgement *trial, const fault *cause)
{
    if (!has_text(cause->detail))
        return NULL;
    pool *memory = trial->memory;
    return SAY("It printed: %s",
               text_join(memory, text_split(memory, cause->detail, WHITESPACE), " "));
}

static const char *seconds_text(judgement *trial, int milliseconds)
{
    if (milliseconds % 1000)
        return SAY("%d ms", milliseconds);
    return SAY("%d s", milliseconds / 1000);
}

finding fault_problem(judgement *trial, int subject, const fault *cause)
{
    const char *title = library_info_of(subject_library(subject))->title;
    const char *file = or_else(cause->file, title);
    const char *call = or_else(cause->call, "a call");
    const char *detail = or_else(cause->detail, "cannot be used");
    const char *reinstall = SAY("reinstall the package that holds %s", file);
    switch (cause->kind) {
    case FAULT_FILE:
        return finding_of(FINDING_LIBRARY_BROKEN, subject, SAY("%s %s", file, detail), NULL,
                          SAY("%s, or remove the file", reinstall));
    case FAULT_LOAD:
        return finding_of(FINDING_LIBRARY_BROKEN, subject, SAY("%s does not load", file),
                          SAY("The loader says: %s.", detail),
                          SAY("install what it lacks, or %s", reinstall));
    case FAULT_NO_SYMBOL:
        return finding_of(FINDING_LIBRARY_BROKEN, subject, SAY("%s has no %s", file, call),
                          SAY("It is not %s, or is too old to be used.", title), reinstall);
    case FAULT_STUB:
    case FAULT_CALL:
        return finding_of(FINDING_LIBRARY_BROKEN, subject,
                          SAY("%s in %s returned error %d", call, file, cause->code), NULL,
                          reinstall);
    case FAULT_SIGNAL:
    case FAULT_EXIT:
        return finding_of(
            FINDING_PROBE_CRASHED, subject,
            cause->kind == FAULT_EXIT
                ? SAY("%s ended the process with status %d in %s", file, cause->code, call)
                : SAY("%s crashed with %s in %s", file, signal_name(trial, cause->code), call),
            last_words(trial, cause), reinstall);
    case FAULT_TIMEOUT:
        return finding_of(
            FINDING_PROBE_TIMEOUT, subject,
            SAY("%s in %s did not return within %s", call, file, seconds_text(trial, cause->code)),
            "What it would have answered is not known.",
            "raise GPUCHECK_TIMEOUT if this machine is slow; if it never returns, the driver is "
            "stuck, and the kernel log may say why");
    case FAULT_NO_PROBE:
        return finding_of(FINDING_PROBE_UNAVAILABLE, subject,
                          SAY("could not check the GPU libraries: %s%s", detail,
                              cause->code ? SAY(" (%s)", strerror(cause->code)) : ""),
                          cause->file ? SAY("The probe is %s.", cause->file) : NULL,
                          cause->file ? "restart the program"
                                      : "lift the limit or sandbox rule that stops it, or set "
                                        "GPUCHECK_PROBE=in-process");
    case FAULT_NONE:
    case FAULT_NONSENSE:
        break;
    }
    return finding_of(FINDING_LIBRARY_BROKEN, subject,
                      SAY("%s in %s gave an impossible answer", call, file), NULL, reinstall);
}

finding not_in_report(judgement *trial, int subject)
{
    return finding_of(
        FINDING_PROBE_UNAVAILABLE, subject,
        SAY("the report does not cover %s", library_info_of(subject_library(subject))->title), NULL,
        "save it again with `gpucheck --all --json`");
}
