/* What the fake vendor libraries share. A fake proves our logic, not a driver's behaviour.
 *
 * A copy named libNAME.so* reads the variables libNAME_KEY. Every fake has the key "fault":
 * FUNCTION:ACTION, where the action is crash, abort, exit, killed, hang, print, flood,
 * flood-channel, daemon, slow, untouched (succeed and write nothing), or a number to return. */
#pragma once

#include <stdbool.h>

#ifdef _WIN32
#define FAKE_LOCAL
#else
#define FAKE_LOCAL __attribute__((visibility("hidden")))
#endif

/* Each system's file calls the first when it is loaded, and provides the other two. */
FAKE_LOCAL void fake_start(const char *file_name);
FAKE_LOCAL void fake_crash(void);
FAKE_LOCAL void fake_leave_daemon(void);

FAKE_LOCAL const char *fake_setting(const char *key, const char *fallback);
FAKE_LOCAL long fake_number(const char *key, long fallback);

/* Logs the call and acts out its fault. True if the caller must return `*result`. */
FAKE_LOCAL bool fake_enter(const char *function, int *result);

#define FAKE_ENTER()                                                                               \
    do {                                                                                           \
        int fake_result = 0;                                                                       \
        if (fake_enter(__func__, &fake_result))                                                    \
            return fake_result;                                                                    \
    } while (0)
