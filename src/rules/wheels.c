#include "rules/wheels.h"

#include "model/escape.h"
#include "model/wheel.h"
#include "rules/place.h"

static bool is_wheel_path(const char *path)
{
    return text_contains(path, "-packages/nvidia/");
}

bool is_in_wheel(const location *file)
{
    return file->origin == ORIGIN_WHEEL || is_wheel_path(file->found_as);
}

/* The build's CUDA, or else the one that this library's wheel, or any other, is for. */
static int cuda_major_for(judgement *trial, gpucheck_library library)
{
    int major = 0;
    FOR_EACH (each, consult_installed(trial)->wheels)
        if (wheel_cuda_major(each) && (!major || wheel_is_of(each, library)))
            major = wheel_cuda_major(each);
    return trial->build->cuda.major ? trial->build->cuda.major : major;
}

static const char *pip(judgement *trial, const char *action, const char *requirement)
{
    return SAY("python -m pip %s %s", action, escape_for_shell(trial->memory, requirement));
}

const char *pip_install_command(judgement *trial, gpucheck_library library,
                                gpucheck_version at_least, gpucheck_version below)
{
    const installed_facts *installed = consult_installed(trial);
    const int cuda_major = cuda_major_for(trial, library);
    const char *name = wheel_name(trial->memory, library, cuda_major);
    if (!installed->python_active || !name)
        return NULL;
    /* The plain names go on past one CUDA major, so the soname has to bound them. */
    const gpucheck_version series =
        version_in_file_name(build_soname(trial->memory, trial->build, library));
    if (!version_known(below) && version_known(series) &&
        !text_contains(name, SAY("-cu%d", cuda_major)))
        below = VERSION(series.major + 1, -1);
    text_list bounds = {0};
    if (version_known(at_least))
        text_list_add(trial->memory, &bounds, SAY(">=%s", SHOW(at_least)));
    if (version_known(below))
        text_list_add(trial->memory, &bounds, SAY("<%s", SHOW(below)));
    const char *command =
        pip(trial, "install", SAY("%s%s", name, text_join(trial->memory, bounds, ",")));
    FOR_EACH (other, installed->wheels)
        if (wheel_is_of(other, library) && wheels_share_files(library) &&
            !text_equals(other->name, name))
            command = SAY("%s && %s", pip(trial, "uninstall -y", other->name), command);
    return command;
}

static const char *reinstall(judgement *trial, const wheel *installed)
{
    return pip(trial, "install --force-reinstall --no-deps",
               SAY("%s==%s", installed->name, installed->version));
}

const char *pip_reinstall_command(judgement *trial, const char *path)
{
    if (!is_wheel_path(path))
        return NULL;
    const char *name = path_name(path);
    const int library =
        text_starts_with(name, "libcudnn_") ? GPUCHECK_LIBRARY_CUDNN : library_by_soname(name);
    FOR_EACH (each, consult_installed(trial)->wheels)
        if (library >= 0 && wheel_holds(each, library, name))
            return reinstall(trial, each);
    return NULL;
}

static finding conflict(judgement *trial, gpucheck_library library, const wheel *first,
                        const wheel *second)
{
    const wheel *kept = wheel_cuda_major(first) == trial->build->cuda.major ? first : second;
    return finding_of(FINDING_WHEELS_CONFLICT, library,
                      SAY("%s %s and %s %s are both installed, and write the same files",
                          first->name, first->version, second->name, second->version),
                      "Whichever came last has overwritten the other.",
                      SAY("run `%s %s && %s`", pip(trial, "uninstall -y", first->name),
                          escape_for_shell(trial->memory, second->name), reinstall(trial, kept)));
}

finding wheel_conflict(judgement *trial, gpucheck_library library)
{
    if (!wheels_share_files(library))
        return NO_FINDING;
    const installed_facts *installed = consult_installed(trial);
    FOR_EACH (second, installed->wheels) {
        const char *number = second->version;
        const char *soname =
            wheel_is_of(second, library) ? SAY(".so.%d", version_read(&number).major) : NULL;
        FOR_EACH (first, installed->wheels)
            if (soname && first < second && !text_equals(first->name, second->name) &&
                wheel_holds(first, library, soname))
                return conflict(trial, library, first, second);
    }
    return NO_FINDING;
}

finding wheel_overwritten(judgement *trial, gpucheck_library library, const facts *found)
{
    if (!wheels_share_files(library) || !is_in_wheel(&found->file) || found->state != STATE_OK)
        return NO_FINDING;
    FOR_EACH (each, consult_installed(trial)->wheels) {
        const char *number = each->version;
        if (wheel_holds(each, library, found->file.soname) &&
            !version_matches(version_read(&number), found->version))
            return finding_of(
                FINDING_WHEELS_CONFLICT, library,
                SAY("pip has %s %s on record, but its file is %s", each->name, each->version,
                    SHOW(found->version)),
                SAY("Another wheel has likely overwritten %s.", or_else(found->file.path, "it")),
                SAY("run `%s`", reinstall(trial, each)));
    }
    return NO_FINDING;
}
