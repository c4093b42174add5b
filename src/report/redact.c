#include "report/redact.h"

#include "model/copy.h"
#include "model/text.h"

typedef struct {
    pool *memory;
    const identity *own;
} redaction;

static bool is_alphanumeric(char character)
{
    return is_digit(character) || ((character | 0x20) >= 'a' && (character | 0x20) <= 'z');
}

static bool continues_name(char character)
{
    return is_alphanumeric(character) || (character && strchr("._-@", character)) ||
           character & 0x80;
}

static bool is_not_slash(char character)
{
    return character && character != '/';
}

static bool is_never(char character)
{
    (void)character;
    return false;
}

/* Replaces `old`, in any case, where neither neighbour passes `joins`. With `any_name`, a name
 * follows it. */
static const char *replace_whole(pool *memory, const char *text, const char *old, bool any_name,
                                 bool (*joins)(char), const char *new_text)
{
    text_list pieces = {0};
    const char *rest = text;
    const char *lower = text_lower(memory, text);
    old = text_lower(memory, old);
    for (const char *found = lower; *old && (found = strstr(found, old));) {
        const char *match = text + (found - lower);
        const char *end = match + strlen(old);
        while (any_name && continues_name(*end))
            end++;
        if ((match == text || !joins(match[-1])) && !joins(*end)) {
            text_list_add(memory, &pieces, pool_copy_part(memory, rest, (size_t)(match - rest)));
            rest = end;
        }
        found = lower + (end - text);
    }
    text_list_add(memory, &pieces, rest);
    return text_join(memory, pieces, new_text);
}

/* These name nobody, and are also parts of the paths that a reader needs. */
static bool is_telling(const char *name)
{
    static const char *const common[] = {"root",  "nvidia", "cuda", "conda",  "user",
                                         "linux", "local",  "gpu",  "lib",    "usr",
                                         "opt",   "dev",    "wsl",  "python", NULL};
    return has_text(name) && name_index(common, name) < 0;
}

static const char *redact(void *context, const char *key, const char *text)
{
    const redaction *how = context;
    pool *memory = how->memory;
    const identity *own = how->own;
    if (!strchr(text, '/') && !text_has_word("detail log group_name", key))
        return text;
    FOR_EACH (home, own->homes)
        text = replace_whole(memory, text, *home, false, continues_name, "~");
    text = replace_whole(memory, text, "/home/", true, continues_name, "~");
    text = replace_whole(memory, text, "/Users/", true, is_never, "/Users/USER");
    if (is_telling(own->user))
        text = replace_whole(memory, text, own->user, false,
                             strlen(own->user) > 2 ? is_alphanumeric : is_not_slash, "USER");
    return is_telling(own->host)
               ? replace_whole(memory, text, own->host, false,
                               strlen(own->host) > 2 ? is_alphanumeric : is_not_slash, "HOST")
               : text;
}

machine machine_redacted(pool *memory, const machine *known, const identity *own)
{
    redaction how = {memory, own};
    machine redacted = {0};
    for (int subject = 0; subject < SUBJECT_COUNT; subject++)
        if (known->of[subject])
            redacted.of[subject] =
                facts_copy_through(memory, subject, known->of[subject], redact, &how);
    FOR_EACH (other, known->alternatives) {
        const alternative copy = {
            other->library, facts_copy_through(memory, other->library, other->facts, redact, &how)};
        if (copy.facts)
            LIST_ADD(memory, &redacted.alternatives, &copy);
    }
    return redacted;
}

void findings_redact(pool *memory, finding_list findings, const identity *own)
{
    redaction how = {memory, own};
    FOR_EACH (found, findings) {
        const char **const texts[] = {&found->summary, &found->detail, &found->fix};
        for (int index = 0; index < COUNT_OF(texts); index++)
            if (*texts[index])
                *texts[index] = redact(&how, "finding", *texts[index]);
    }
}
