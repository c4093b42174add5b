#include "cli/file_libraries.h"

#include "api/gather.h"
#include "locate/library.h"
#include "locate/needs.h"
#include "rules/needs.h"

/* Or a CUDA library beside it is, which it might load: cuBLAS brings cuBLASLt. */
static bool is_being_checked(pool *memory, const file_build *files, const location *file)
{
    FOR_EACH (checked, files->files) {
        if (!file->path || !checked->real)
            continue;
        const bool is_beside =
            text_equals(path_folder(memory, checked->real), path_folder(memory, file->path));
        if (text_equals(checked->real, file->path) ||
            (is_beside && is_cuda_soname(path_name(checked->real))))
            return true;
    }
    return false;
}

static void set_facts(pool *memory, machine *known, gpucheck_library library, const facts *found)
{
    static const facts no_trials = {.state = STATE_OK};
    if (library == GPUCHECK_LIBRARY_NVRTC &&
        (!known->of[library] || !text_equals(known->of[library]->file.path, found->file.path)))
        known->of[SUBJECT_TRIAL_COMPILE] = &no_trials;
    known->of[library] = pool_duplicate(memory, found, sizeof *found);
}

/* A probe loads the library, so one that is itself being checked is only read. */
static void use_local(pool *memory, file_build *files, gpucheck_snapshot *snapshot, machine *known,
                      gpucheck_library library, const location *file, bool replayed)
{
    machine probed = {0};
    files->pinned[library] = *file;
    if (is_being_checked(memory, files, file)) {
        const facts read = facts_without_loading(&files->process, library, file);
        set_facts(memory, known, library, &read);
    } else if (replayed) {
        gather(snapshot, subject_bit(library), memory, &probed);
        if (probed.of[library])
            set_facts(memory, known, library, probed.of[library]);
    }
}

/* The first that is found, and one that is required before one that is not; or null. */
static const file_need *leading_need(need_list needs, gpucheck_library library, bool *is_linked)
{
    const file_need *leading = NULL;
    FOR_EACH (need, needs) {
        if (need->library != (int)library)
            continue;
        *is_linked = true;
        if (need->state == STATE_OK && (!leading || (leading->optional && !need->optional)))
            leading = need;
    }
    return leading;
}

/* No file links to it. If a flag names it, the file opens it along its own search path; if none
 * does, --all must still not load it. */
static void use_opened(pool *memory, file_build *files, gpucheck_snapshot *snapshot, machine *known,
                       gpucheck_library library, bool replayed)
{
    const char *soname = build_soname(memory, &snapshot->build, library);
    const lookup found = locate_library(&files->process, library, soname, (text_list){0});
    const bool travels =
        found.file.origin == ORIGIN_WHEEL || is_being_checked(memory, files, &found.file);
    const bool is_wanted = snapshot->build.uses[library].named ||
                           (!replayed && is_being_checked(memory, files, &found.file));
    if (found.result == LOOKUP_FOUND && is_wanted && (!replayed || travels))
        use_local(memory, files, snapshot, known, library, &found.file, replayed);
}

static void choose_library(pool *memory, file_build *files, gpucheck_snapshot *snapshot,
                           machine *known, gpucheck_library library, const machine *saved)
{
    library_use *use = &snapshot->build.uses[library];
    bool is_linked = false;
    const file_need *need = leading_need(files->needs, library, &is_linked);
    if (!need) {
        if (!is_linked)
            use_opened(memory, files, snapshot, known, library, saved != NULL);
        /* That a linked one is missing is told with the name of the file that needs it. */
        use->named &= !is_linked;
        return;
    }
    const bool is_stated = use->named;
    use->flags = need->optional ? GPUCHECK_USE_OPTIONAL : 0;
    use->named = true;
    use->soname = need->soname;
    file_need again = *need;
    const facts *reported = saved ? need_resolve_in_report(memory, saved, &again) : NULL;
    if (reported)
        set_facts(memory, known, library, reported);
    else
        use_local(memory, files, snapshot, known, library, &need->file, saved != NULL);
    /* Nothing more can be said of a copy that is there and does not show its version. */
    const facts *chosen = known->of[library];
    if (chosen && chosen->state == STATE_OK && !version_known(chosen->version))
        use->named = is_stated;
}

void choose_files_libraries(pool *memory, file_build *files, gpucheck_snapshot *snapshot,
                            machine *known, bool replayed)
{
    const machine saved = *known;
    snapshot->stand_in = &files->process;
    snapshot->pinned = files->pinned;
    FOR_EACH (need, files->needs) {
        if (replayed)
            need_resolve_in_report(memory, &saved, need);
        /* A flag makes it required. */
        if (need->library >= 0 && snapshot->build.uses[need->library].named)
            need->optional = false;
    }
    /* The LD_LIBRARY_PATH of this machine means nothing on that one. */
    if (replayed) {
        folder_list wheels = {0};
        FOR_EACH (folder, files->process.library_path)
            if (folder->origin == ORIGIN_WHEEL)
                LIST_ADD(memory, &wheels, folder);
        files->process.library_path = wheels;
    }
    for (int library = FIRST_TOOLKIT_LIBRARY; library < LIBRARY_COUNT; library++)
        choose_library(memory, files, snapshot, known, library, replayed ? &saved : NULL);
    /* What the files do not use would only mislead. A rule for cuDNN looks at cuBLAS. */
    const library_use *uses = snapshot->build.uses;
    for (int library = SUBJECT_OPENCL; library < LIBRARY_COUNT; library++)
        if (!uses[library].named && library != SUBJECT_NVML && !files->pinned[library].path &&
            !(library == GPUCHECK_LIBRARY_CUBLAS && uses[GPUCHECK_LIBRARY_CUDNN].named))
            known->of[library] = NULL;
    /* Which wheels these files get is settled now. */
    known->alternatives.count = 0;
}
