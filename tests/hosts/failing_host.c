/* Stands between libgpucheck and libc, and makes each call fail in turn: once, or (at every
 * seventh) from there on. Each turn is a process, which exits with what went wrong. The machine has
 * two GPUs, and a cuDNN that is too old. */
#include <gpucheck/gpucheck.h>

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SURVIVED, NOTHING_FAILED = 40, WRONG_ANSWER, WRONG_FINDING, LEFT_BEHIND, NOT_RECOVERED };

/* The leak check makes each turn slow. */
#ifdef __SANITIZE_ADDRESS__
enum { STRIDE = 11 };
#else
enum { STRIDE = 1 };
#endif

static long calls_left = -1;
static bool lasting;
static const char *failed_call;
static bool wrong_finding;

/* These run before a sanitizer has started. */
#define UNCHECKED __attribute__((no_sanitize("address", "undefined", "thread")))

UNCHECKED static bool fails(const char *name)
{
    if (calls_left < 0 || calls_left-- > 0)
        return false;
    calls_left = lasting ? 0 : -1;
    failed_call = failed_call ? failed_call : name;
    errno = strcmp(name, "pread") == 0 && !lasting ? EIO : ENOMEM;
    return true;
}

typedef intptr_t word;
#define FAILING(name, failure)                                                                     \
    UNCHECKED word failing_##name(word a, word b, word c, word d, word e, word f) __asm__(#name);  \
    UNCHECKED word failing_##name(word a, word b, word c, word d, word e, word f)                  \
    {                                                                                              \
        static word (*real)(word, word, word, word, word, word);                                   \
        if (!real)                                                                                 \
            *(void **)&real = dlsym(RTLD_NEXT, #name);                                             \
        return fails(#name) ? (failure) : real(a, b, c, d, e, f);                                  \
    }

/* clang-format off */
FAILING(malloc, 0) FAILING(calloc, 0) FAILING(realloc, 0) FAILING(fopen, 0) FAILING(realpath, 0)
FAILING(open, -1) FAILING(read, -1) FAILING(pread, -1) FAILING(readlink, -1) FAILING(scandir, -1)
FAILING(stat, -1) FAILING(lstat, -1) FAILING(fstat, -1) FAILING(access, -1) FAILING(fcntl, -1)
FAILING(socketpair, -1) FAILING(send, -1) FAILING(recv, -1) FAILING(poll, -1)
FAILING(posix_spawn, EAGAIN) FAILING(glob, GLOB_NOSPACE)
    /* clang-format on */

    static void note(void *context, gpucheck_severity severity, const char *code,
                     const char *message)
{
    (void)context, (void)severity;
    if (strcmp(code, "cudnn-mismatch") == 0 || strcmp(code, "probe-unavailable") == 0)
        return;
    wrong_finding = true;
    fprintf(stderr, "%s\n", message);
}

static bool admits_failure(gpucheck_status status)
{
    return status == GPUCHECK_UNKNOWN || status == GPUCHECK_OUT_OF_MEMORY;
}

static int open_descriptors(void)
{
    int count = 0;
    for (int file = 0; file < 64; file++)
        count += fcntl(file, F_GETFD) >= 0;
    return count;
}

static int take_turn(long turn)
{
    gpucheck_build build = GPUCHECK_BUILD("myframework", NULL);
    build.cudnn_version = "7.6.5";
    build.logger = note;
    const int descriptors = open_descriptors();
    int count = 0;

    calls_left = turn;
    const gpucheck_status status = gpucheck_cuda_device_count(&count);
    const gpucheck_severity worst = gpucheck_warn(&build);
    calls_left = -1;

    if (!(status == GPUCHECK_OK ? count == 2 : admits_failure(status)) ||
        worst < GPUCHECK_SEVERITY_WARNING)
        return WRONG_ANSWER;
    if (open_descriptors() != descriptors || waitpid(-1, NULL, WNOHANG | __WALL) >= 0)
        return LEFT_BEHIND;
    if (gpucheck_cuda_device_count(&count) != GPUCHECK_OK || count != 2 ||
        gpucheck_warn(&build) != GPUCHECK_SEVERITY_ERROR)
        return NOT_RECOVERED;
    return wrong_finding ? WRONG_FINDING : failed_call ? SURVIVED : NOTHING_FAILED;
}

int main(int count, char **arguments)
{
    lasting = count > 1 && strcmp(arguments[1], "lasting") == 0;
    long turn = 0;
    for (int status = 0; !WIFEXITED(status) || WEXITSTATUS(status) != NOTHING_FAILED;
         turn += lasting ? 7 * STRIDE : STRIDE) {
        const pid_t process = fork();
        if (!process) {
            const int result = take_turn(turn);
            if (result > NOTHING_FAILED)
                fprintf(stderr, "turn %ld, in %s: result %d\n", turn, failed_call, result);
            if (!failed_call && result != NOTHING_FAILED)
                kill(getppid(), SIGTERM);
            exit(result);
        }
        waitpid(process, &status, 0);
        if (WIFSIGNALED(status))
            fprintf(stderr, "turn %ld: signal %d\n", turn, WTERMSIG(status));
    }
    printf("%ld\n", turn);
    return EXIT_SUCCESS;
}
