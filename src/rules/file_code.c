#include "rules/file_code.h"

#include "rules/gpu_code.h"
#include "rules/toolkit.h"

/* Measured on NVIDIA's own libraries; docs/inspect.md has the figures. */
enum { STRAY_ONE_IN = 50, DELIBERATE_CONTAINERS = 10, DELIBERATE_ONE_IN = 3 };

typedef struct {
    int by_verdict[GPUCHECK_VERDICT_CANNOT_RUN + 1];
    int total;
    int largest_with_cubins; /* the size of that group */
    const code_group *largest_failing;
} tally;

static code_set set_of(const file_code *code, const code_group *group)
{
    return (code_set){code->path, group->targets, cuda_of_ptx(group->ptx_version)};
}

static tally count_verdicts(const facts *cuda, const cuda_device *device, const file_code *code,
                            code_place place, code_breadth least)
{
    tally counted = {0};
    FOR_EACH (group, code->groups) {
        if (group->place != place || !group_has_kernels(group) || group_breadth(group) < least)
            continue;
        const code_set set = set_of(code, group);
        gpucheck_verdict verdict = judge_code_set(NULL, cuda, device, &set, NULL);
        /* Whether relocatable PTX survives is up to the link step. */
        if (place == CODE_RELOCATABLE && verdict == GPUCHECK_VERDICT_JIT)
            verdict = GPUCHECK_VERDICT_UNKNOWN;
        counted.by_verdict[verdict] += group->containers;
        counted.total += group->containers;
        const bool is_only_ptx = group->targets.items->ptx && group->targets.count == 1;
        if (!is_only_ptx && group->containers > counted.largest_with_cubins)
            counted.largest_with_cubins = group->containers;
        if (verdict == GPUCHECK_VERDICT_CANNOT_RUN &&
            (!counted.largest_failing || group->containers > counted.largest_failing->containers))
            counted.largest_failing = group;
    }
    return counted;
}

static int may_run(const tally *counted)
{
    return counted->total - counted->by_verdict[GPUCHECK_VERDICT_CANNOT_RUN];
}

static bool are_strays(int containers, int total)
{
    return (int64_t)containers * STRAY_ONE_IN < total;
}

/* Most containers must serve it; or so many cubins that someone built them for this GPU. */
static gpucheck_verdict verdict_of(const tally *counted)
{
    const int native = counted->by_verdict[GPUCHECK_VERDICT_NATIVE];
    if (2 * native > counted->total || (native >= DELIBERATE_CONTAINERS &&
                                        native * DELIBERATE_ONE_IN >= counted->largest_with_cubins))
        return GPUCHECK_VERDICT_NATIVE;
    const bool most_run = 2 * (native + counted->by_verdict[GPUCHECK_VERDICT_JIT]) > counted->total;
    return most_run ? GPUCHECK_VERDICT_JIT : GPUCHECK_VERDICT_UNKNOWN;
}

static gpucheck_verdict judge_file(judgement *trial, const facts *cuda, const cuda_device *device,
                                   const file_code *code, finding *problem)
{
    const code_place place = code_deciding_place(code);
    const tally all = count_verdicts(cuda, device, code, place, BREADTH_SUFFIXED);
    const bool only_strays = are_strays(may_run(&all), all.total);

    /* Kernels for one architecture are normal, so the containers made for several decide. */
    tally deciding = {0};
    for (int least = BREADTH_GENERAL; !deciding.total && least >= BREADTH_SUFFIXED; least--)
        deciding = count_verdicts(cuda, device, code, place, (code_breadth)least);
    gpucheck_verdict verdict = only_strays ? GPUCHECK_VERDICT_UNKNOWN : verdict_of(&deciding);
    if (verdict != GPUCHECK_VERDICT_UNKNOWN)
        return verdict;

    const tally other = count_verdicts(cuda, device, code, CODE_ELSEWHERE, BREADTH_SUFFIXED);
    const int more = place == CODE_ELSEWHERE ? 0 : may_run(&other);
    if (are_strays(may_run(&all) + more, all.total) && !code->incomplete) {
        const code_set set =
            set_of(code, deciding.largest_failing ? deciding.largest_failing : all.largest_failing);
        return judge_code_set(trial, cuda, device, &set, problem);
    }
    *problem = code_unsettled(trial, code->path, device,
                              code->incomplete || !all.total
                                  ? "Not all of its GPU code can be read."
                                  : SAY("%d of its %d containers of GPU code may fit that GPU.",
                                        may_run(&all) + more,
                                        all.total + (place == CODE_ELSEWHERE ? 0 : other.total)));
    return GPUCHECK_VERDICT_UNKNOWN;
}

gpucheck_verdict judge_file_code(judgement *trial, const facts *cuda, const cuda_device *device,
                                 finding *problem)
{
    static const char gravity[] = {[GPUCHECK_VERDICT_JIT] = 1,
                                   [GPUCHECK_VERDICT_UNKNOWN] = 2,
                                   [GPUCHECK_VERDICT_CANNOT_RUN] = 3};
    const gpucheck_verdict stated = judge_gpu_code(trial, cuda, device, problem);
    const bool is_settled = trial->build->targets.count ? stated != GPUCHECK_VERDICT_CANNOT_RUN
                                                        : stated == GPUCHECK_VERDICT_CANNOT_RUN;
    if (is_settled || !trial->build->files.count)
        return stated;

    *problem = NO_FINDING;
    finding minor = NO_FINDING;
    gpucheck_verdict worst = GPUCHECK_VERDICT_NATIVE;
    int alike = 0;
    FOR_EACH (code, trial->build->files) {
        finding found = NO_FINDING;
        const gpucheck_verdict verdict = judge_file(trial, cuda, device, code, &found);
        if (code->severity_limit) {
            if (verdict == GPUCHECK_VERDICT_CANNOT_RUN && minor.severity < code->severity_limit)
                minor = at_most(code->severity_limit, found);
        } else if (gravity[verdict] > gravity[worst]) {
            worst = verdict, *problem = found, alike = 0;
        } else {
            alike += verdict == worst;
        }
    }
    if (!problem->severity)
        *problem = minor;
    else if (alike)
        problem->detail = SAY("%s Files like it: %d more.", problem->detail, alike);
    return worst;
}
