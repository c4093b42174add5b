#include "api/reason.h"

static registry lasting_texts;

gpucheck_status give_status(gpucheck_status status, const char **reason)
{
    if (reason)
        *reason = status == GPUCHECK_OK ? "" : gpucheck_status_text(status);
    return status;
}

gpucheck_status give_reason(gpucheck_snapshot *snapshot, pool *scratch, const finding *problem,
                            const char **reason)
{
    gpucheck_status status =
        problem && problem->severity ? finding_status(problem->kind) : GPUCHECK_OK;
    const char *text = NULL;
    if (status != GPUCHECK_OK && reason) {
        const finding safe = finding_escaped(scratch, *problem);
        text = pool_format(scratch, "%s Fix: %s.", finding_message(scratch, &safe), safe.fix);
        text = registry_keep(snapshot ? &snapshot->texts : &lasting_texts, text);
        scratch->failed |= !*text;
    }
    if (scratch->failed)
        status = GPUCHECK_OUT_OF_MEMORY;
    give_status(status, reason);
    if (text && !scratch->failed)
        *reason = text;
    pool_release(scratch);
    return status;
}
