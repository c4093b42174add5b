/* What is known about a machine. Facts never change once gathered; text is null if not known. */
#pragma once

#include "model/library.h"

/* What can be asked about: each gpucheck_library, and these. */
enum {
    SUBJECT_CUDA = GPUCHECK_LIBRARY_CUDA_DRIVER,
    SUBJECT_OPENCL = GPUCHECK_LIBRARY_OPENCL,
    SUBJECT_TRIAL_COMPILE = LIBRARY_COUNT,
    SUBJECT_COUNT
};

typedef uint64_t subject_set;

static inline subject_set subject_bit(int subject)
{
    return (subject_set)1 << subject;
}

/* Far above real use: a larger count is a driver's mistake. */
enum { MOST_DEVICES = 1024, MOST_PLATFORMS = 256 };

typedef enum { ANSWER_UNKNOWN, ANSWER_NO, ANSWER_YES } answer;

static inline answer answer_of(bool yes)
{
    return yes ? ANSWER_YES : ANSWER_NO;
}

typedef enum { STATE_UNKNOWN, STATE_OK, STATE_ABSENT, STATE_BROKEN } probe_state;

typedef enum {
    SOURCE_SEARCH,
    SOURCE_STATED,
    SOURCE_HOST,
    SOURCE_CHILD,
    SOURCE_IN_PROCESS,
} answer_source;

typedef enum {
    FAULT_NONE,
    FAULT_FILE, /* `detail` says what is wrong with it */
    FAULT_LOAD, /* `detail` is the loader's message */
    FAULT_STUB,
    FAULT_NO_SYMBOL,
    FAULT_CALL,     /* it returned `code` */
    FAULT_NONSENSE, /* it succeeded with an impossible answer */
    FAULT_SIGNAL,   /* `code` is the signal, `detail` the last output */
    FAULT_EXIT,     /* `code` is the exit status, `detail` the last output */
    FAULT_TIMEOUT,  /* after `code` milliseconds */
    FAULT_NO_PROBE, /* `detail` says why, `code` is an errno or 0 */
} fault_kind;

typedef struct {
    fault_kind kind;
    int code;
    const char *call;
    const char *file;
    const char *detail;
} fault;

/* Why the loader picks a file. */
typedef enum {
    ORIGIN_NONE,
    ORIGIN_LOADED,
    ORIGIN_OPTIONS,
    ORIGIN_RPATH,
    ORIGIN_LIBRARY_PATH,
    ORIGIN_RUNPATH,
    ORIGIN_CACHE,
    ORIGIN_SYSTEM,
} file_origin;

typedef struct {
    const char *soname;
    const char *found_as; /* as the loader spells it */
    const char *path;     /* with links resolved */
    file_origin origin;
} location;

/* The numbers of the first four are CUDA's. */
typedef enum {
    COMPUTE_DEFAULT,
    COMPUTE_EXCLUSIVE_THREAD,
    COMPUTE_PROHIBITED,
    COMPUTE_EXCLUSIVE_PROCESS,
    COMPUTE_UNKNOWN,
} compute_mode;

typedef struct {
    int index;
    const char *name;
    const char *uuid;
    const char *pci_id;
    int64_t memory_bytes;
    gpucheck_version capability; /* unknown if there is a fault */
    const char *architecture;
    compute_mode mode;
    bool integrated;
    answer fp64;
    int fp64_ratio;
    fault fault;
} cuda_device;

typedef struct {
    const char *name;
    const char *value;
} variable;

typedef LIST(variable) variable_list;

typedef struct {
    const char *release;
    int init_result;
    LIST(cuda_device) devices;
    variable_list variables; /* those that are set, of the ones that steer the driver */
} cuda_facts;

typedef enum { OPENCL_OTHER, OPENCL_CPU, OPENCL_GPU, OPENCL_ACCELERATOR } opencl_type;

typedef enum {
    FP64_NONE,
    FP64_NATIVE,
    FP64_EMULATED,
    FP64_AMD_SUBSET,
    FP64_CONFLICT, /* the driver's indicators disagree */
} fp64_kind;

typedef struct {
    int index;
    int platform;
    const char *name;
    opencl_type type;
    gpucheck_version version;
    answer fp64;
    fp64_kind fp64_kind;
    answer fp16;
    answer int8;
    fault fault;
} opencl_device;

typedef struct {
    const char *name;
    gpucheck_version version;
    fault fault;
} opencl_platform;

/* A registered vendor library (an "installable client driver"). */
typedef struct {
    const char *file; /* null if OCL_ICD_FILENAMES names it */
    const char *library;
    fault fault;
} opencl_driver;

typedef struct {
    LIST(opencl_platform) platforms;
    LIST(opencl_device) devices;
    const char *vendors; /* where the loader reads registrations */
    LIST(opencl_driver) drivers;
} opencl_facts;

typedef struct {
    location file; /* only the soname if it is missing */
    gpucheck_version version;
    fault fault;
} cudnn_part;

typedef struct {
    gpucheck_version cuda;
    LIST(cudnn_part) parts;
} cudnn_facts;

typedef LIST(gpucheck_version) version_list;

typedef struct {
    const char *target;
    int result;
    const char *log;
} trial_compile;

typedef LIST(trial_compile) trial_list;

/* One subject's facts. */
typedef struct {
    probe_state state;
    answer_source source;
    fault fault;
    location file;
    gpucheck_version version;
    union {
        cuda_facts cuda;
        opencl_facts opencl;
        cudnn_facts cudnn;
        version_list nvrtc_capabilities;
        answer warpctc_gpu_build;
        trial_list trials;
    };
} facts;

typedef struct {
    const facts *of[SUBJECT_COUNT]; /* null until gathered */
} machine;

/* Sets the state that follows from the fault. */
void facts_fail(facts *subject, fault cause);

/* Whether the probe died or hung, as against answering. */
bool fault_is_fatal(fault_kind kind);

/* What a query returns for it. Absence is an answer: GPUCHECK_OK. */
static inline gpucheck_status facts_status(const facts *subject)
{
    if (subject->state == STATE_UNKNOWN)
        return GPUCHECK_UNKNOWN;
    return subject->state == STATE_BROKEN ? GPUCHECK_BROKEN : GPUCHECK_OK;
}

const char *variable_value(variable_list variables, const char *name);

/* The library whose file a subject's probe loads. */
gpucheck_library subject_library(int subject);
