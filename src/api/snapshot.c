#include "api/snapshot.h"

#include "api/gather.h"
#include "rules/rule.h"

#include <stdlib.h>

gpucheck_snapshot *snapshot_create(const gpucheck_build *given, const gpucheck_options *options)
{
    gpucheck_snapshot *snapshot = calloc(1, sizeof *snapshot);
    if (!snapshot)
        return NULL;
    pool memory = {0};
    const gpucheck_build stated = build_as_declared(given);
    gpucheck_options chosen;
    copy_sized(&chosen, sizeof chosen, options);

    snapshot->caller = stated.module;
    snapshot->build_problem = build_read(&memory, given, &snapshot->build);
    snapshot->settings = settings_read(&memory, stated.env_prefix);
    snapshot->settings.in_process |= (chosen.flags & GPUCHECK_OPEN_IN_PROCESS) != 0;
    snapshot->fresh = chosen.flags & GPUCHECK_OPEN_FRESH;
    if (chosen.timeout_ms > 0)
        snapshot->settings.timeout_ms = chosen.timeout_ms;
    for (const char *const *folder = chosen.folders; folder && *folder; folder++)
        if (**folder)
            text_list_add(&memory, &snapshot->folders, pool_copy(&memory, *folder));

    const bool failed = memory.failed;
    pool_share(&snapshot->memory, &memory);
    if (!failed)
        return snapshot;
    gpucheck_close(snapshot);
    return NULL;
}

gpucheck_status gpucheck_open(const gpucheck_build *build, const gpucheck_options *options,
                              gpucheck_snapshot **snapshot)
{
    if (!snapshot)
        return GPUCHECK_INVALID_ARGUMENT;
    *snapshot = NULL;
    if ((build && !build->size) || (options && !options->size))
        return GPUCHECK_INVALID_ARGUMENT;
    *snapshot = snapshot_create(build, options);
    return *snapshot ? GPUCHECK_OK : GPUCHECK_OUT_OF_MEMORY;
}

void gpucheck_close(gpucheck_snapshot *snapshot)
{
    if (!snapshot)
        return;
    shared_pool_release(&snapshot->memory);
    registry_release(&snapshot->texts);
    free(snapshot);
}

judgement snapshot_trial(const gpucheck_snapshot *snapshot, pool *scratch, judge_mode mode)
{
    return (judgement){scratch, .build = &snapshot->build, .mode = mode, .scope = ALL_SUBJECTS};
}

void snapshot_judge(gpucheck_snapshot *snapshot, judgement *trial, machine *known)
{
    trial->machine = known;
    /* Each round gathers all that it was asked for, or runs out of memory. */
    for (judge(trial); trial->wanted && !trial->memory->failed; judge(trial))
        gather(snapshot, trial->wanted, trial->memory, known);
}

static void report_malformed(judgement *trial, const char *problem, const char *fix)
{
    if (problem)
        report(trial, finding_of(FINDING_SETTING_INVALID, SUBJECT_OPENCL, problem, NULL, fix));
}

finding_list snapshot_warnings(gpucheck_snapshot *snapshot, pool *scratch, machine *known)
{
    judgement trial = snapshot_trial(snapshot, scratch, JUDGE_WARN);
    trial.scope = snapshot->settings.checked;
    trial.ignored = snapshot->settings.ignored;
    snapshot_judge(snapshot, &trial, known);
    FOR_EACH (problem, snapshot->settings.problems)
        report_malformed(&trial, *problem, "correct it or unset it; its default holds meanwhile");
    if (snapshot->build_problem)
        report_malformed(
            &trial,
            pool_format(scratch, "the build description is malformed: %s", snapshot->build_problem),
            "report this to the program's maintainers; that part is not checked");
    return trial.findings;
}
