#include "cli/assess.h"

#include "api/gather.h"
#include "report/json.h"

static void say_slow(int subject, int timeout_ms)
{
    fprintf(stderr, "gpucheck: waiting for %s, for up to %g s (GPUCHECK_TIMEOUT)\n",
            library_info_of(subject_library(subject))->title, timeout_ms / 1000.0);
}

/* `shown` is what is gathered unasked; the rules may want more. */
static int read_scope(const invocation *call, subject_set *scope, subject_set *shown)
{
    *scope = *shown = 0;
    const text_list keys =
        text_split(call->memory, option_list(call, OPTION_ONLY), LIST_SEPARATORS);
    FOR_EACH (key, keys) {
        const int library = library_by_key(*key);
        if (library < 0)
            return complain(call, "--only: '%s' is not cuda, opencl or a library such as cudnn",
                            *key);
        *scope = *shown |= subject_bit(library);
    }
    if (has_option(call, OPTION_ONLY))
        return keys.count ? EXIT_FINE : complain(call, "--only needs a value");
    *scope = ALL_SUBJECTS;
    for (int library = 0; library < LIBRARY_COUNT; library++)
        if (library != GPUCHECK_LIBRARY_NVML &&
            (!library_info_of(library)->slow || has_option(call, OPTION_ALL)))
            *shown |= subject_bit(library);
    return EXIT_FINE;
}

static int exit_status(finding_list findings)
{
    if (findings_worst(findings) == GPUCHECK_SEVERITY_ERROR)
        return EXIT_ERROR_FOUND;
    FOR_EACH (found, findings)
        if (found->severity == GPUCHECK_SEVERITY_WARNING &&
            finding_status(found->kind) == GPUCHECK_UNKNOWN)
            return EXIT_COULD_NOT_TELL;
    return EXIT_FINE;
}

static int print(const invocation *call, const judgement *judged)
{
    const bool has_verdicts = judged->mode == JUDGE_CHECK && judged->verdicts.count;
    const machine_report report = {*judged->machine, judged->findings,
                                   has_verdicts ? judged->verdicts.items : NULL,
                                   judged->build->device};
    if (call->memory->failed)
        return EXIT_COULD_NOT_TELL;
    if (has_option(call, OPTION_JSON))
        json_print(stdout, report_to_json(call->memory, &report));
    else
        report_print_text(stdout, call->memory, &report, use_colour());
    return exit_status(judged->findings);
}

static int assess_with(const invocation *call, gpucheck_snapshot *snapshot, judge_mode mode)
{
    if (snapshot->settings.problems.count)
        return complain(call, "%s", snapshot->settings.problems.items[0]);
    machine known = {0};
    judgement trial = snapshot_trial(snapshot, call->memory, mode);
    trial.ignored = snapshot->settings.ignored;
    subject_set shown = 0;
    if (read_scope(call, &trial.scope, &shown) != EXIT_FINE)
        return EXIT_BAD_INPUT;
    if (mode == JUDGE_REPORT || has_option(call, OPTION_ALL))
        gather(snapshot, shown, call->memory, &known);
    snapshot_judge(snapshot, &trial, &known);
    return print(call, &trial);
}

int assess(const invocation *call, const build *described, judge_mode mode)
{
    gpucheck_snapshot *snapshot = snapshot_create(NULL, NULL);
    if (!snapshot) {
        call->memory->failed = true;
        return EXIT_COULD_NOT_TELL;
    }
    snapshot->build = *described;
    snapshot->on_slow = say_slow;
    const int status = assess_with(call, snapshot, mode);
    gpucheck_close(snapshot);
    return status;
}
