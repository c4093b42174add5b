#include "rules/rule.h"

const facts *consult(judgement *trial, int subject)
{
    const facts *known = trial->machine->of[subject];
    if (!known)
        trial->wanted |= subject_bit(subject);
    return known;
}

static bool repeats_earlier(const judgement *trial, const finding *found)
{
    FOR_EACH (earlier, trial->findings)
        if (earlier->kind == found->kind && text_equals(earlier->summary, found->summary))
            return true;
    return false;
}

bool report(judgement *trial, finding found)
{
    if (!found.severity)
        return false;
    FOR_EACH (code, trial->ignored)
        if (text_equals_any_case(*code, finding_code(found.kind)))
            return false;
    found =
        finding_escaped(trial->memory, trial->reword ? trial->reword(trial->memory, found) : found);
    if ((is_evidence(found.subject) || trial->scope & subject_bit(found.subject)) &&
        !repeats_earlier(trial, &found))
        LIST_ADD(trial->memory, &trial->findings, &found);
    return true;
}

bool is_judged(const judgement *trial, gpucheck_library library)
{
    if (!(trial->scope & subject_bit(library)))
        return false;
    return trial->mode == JUDGE_REPORT ? trial->machine->of[library] != NULL
                                       : trial->build->uses[library].named;
}

bool is_optional(const judgement *trial, gpucheck_library library)
{
    return trial->build->uses[library].flags & GPUCHECK_USE_OPTIONAL;
}

finding at_most(gpucheck_severity limit, finding found)
{
    found.severity = found.severity > limit ? limit : found.severity;
    return found;
}

finding as_missing_gpu(const judgement *trial, finding found)
{
    static const gpucheck_severity by_mode[] = {[JUDGE_REPORT] = GPUCHECK_SEVERITY_NOTE,
                                                [JUDGE_WARN] = GPUCHECK_SEVERITY_WARNING,
                                                [JUDGE_CHECK] = GPUCHECK_SEVERITY_ERROR};
    found.severity = by_mode[trial->mode];
    return found;
}
