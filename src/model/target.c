#include "model/target.h"

#include "model/architecture.h"
#include "model/text.h"

#include <string.h>

bool targets_have(target_list targets, const gpu_target *target)
{
    FOR_EACH (known, targets)
        if (known->capability.major == target->capability.major &&
            known->capability.minor == target->capability.minor && known->ptx == target->ptx &&
            known->suffix == target->suffix)
            return true;
    return false;
}

void targets_add_once(pool *memory, target_list *targets, gpu_target target)
{
    if (!targets_have(*targets, &target))
        LIST_ADD(memory, targets, &target);
}

/* "8.6" or "86". In the second form the last digit is the minor, so 100 is 10.0. */
static gpucheck_version read_capability(const char **cursor, bool *dotted)
{
    const gpucheck_version read = version_read(cursor);
    *dotted = read.minor >= 0;
    if (*dotted)
        return read.major >= 2 && read.major < 100 && read.minor < 10 && read.patch < 0
                   ? read
                   : NO_VERSION;
    /* A bare 12 is more likely 12.0 than the 1.2 of 2009. */
    return read.major >= 20 && read.major < 1000 ? version_of_tenths(read.major) : NO_VERSION;
}

static bool add_item(pool *memory, const char *cursor, target_list *targets)
{
    const bool named_ptx = text_skip(&cursor, "compute");
    const bool named_cubin = !named_ptx && text_skip(&cursor, "sm");
    if (named_ptx || named_cubin)
        text_skip(&cursor, "_");
    bool dotted = false;
    gpu_target target = {.capability = read_capability(&cursor, &dotted)};
    if (*cursor == 'a' || *cursor == 'f')
        target.suffix = *cursor++;

    /* CMake's bare "86" builds both forms; PyTorch's "8.6" only the cubin. */
    bool cubin = !named_ptx;
    bool ptx = named_ptx || (!named_cubin && !dotted);
    if (text_skip(&cursor, "+ptx"))
        ptx = true;
    else if (!named_ptx && text_skip(&cursor, "-real"))
        ptx = false;
    else if (!named_cubin && text_skip(&cursor, "-virtual"))
        cubin = false, ptx = true;

    const int first_with_suffix = target.suffix == 'f' ? 10 : 9;
    if (*cursor || !version_known(target.capability) ||
        (target.suffix && target.capability.major < first_with_suffix))
        return false;
    if (cubin)
        targets_add_once(memory, targets, target);
    target.ptx = true;
    if (ptx)
        targets_add_once(memory, targets, target);
    return true;
}

const char *targets_parse(pool *memory, const char *text, target_list *targets)
{
    const char *joined = text_replace(memory, text_replace(memory, text, " +", "+"), "+ ", "+");
    const text_list items = text_split(memory, joined, LIST_SEPARATORS);
    FOR_EACH (item, items)
        if (!add_item(memory, text_lower(memory, *item), targets))
            return pool_format(memory,
                               "'%s' is not a GPU target; write one like sm_86, compute_90, "
                               "8.6+PTX, 80-real or 90a",
                               *item);
    return NULL;
}

const char *target_text(pool *memory, gpu_target target)
{
    return pool_format(memory, "%s_%d%.1s", target.ptx ? "compute" : "sm",
                       tenths_of(target.capability), &target.suffix);
}

const char *targets_text(pool *memory, target_list targets)
{
    text_list names = {0};
    FOR_EACH (target, targets)
        text_list_add(memory, &names, target_text(memory, *target));
    return text_join(memory, names, " ");
}
