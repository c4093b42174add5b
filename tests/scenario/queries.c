/* The C queries, against the fake driver. */
#include "support/scenario.h"

#include <gpucheck/gpucheck.h>

TEST(no_driver_is_ok_and_zero_with_no_child)
{
    without_system_driver();
    set_variable("GPUCHECK_DEBUG", "1");
    HOST("present", "count", "capability");
    expect_out("ok 0\nok 0\nno such device 0\n");
    expect_contains(ran.err, "trying libcuda.so.1");
    expect_lacks(ran.err, "starting a child");
}

TEST(short_queries_share_one_probe)
{
    with_fake_gpus("9.0,6.1");
    HOST("present", "count", "capability", "device=1", "capability",
         STEP("supports", GPUCHECK_FEATURE_FP64), STEP("supports", GPUCHECK_FEATURE_BF16),
         "supports=99", "device=2", "capability", "device=-1", "capability");
    expect_out("ok 1\nok 2\nok 90\nok 61\nok 1\nok 0\ninvalid argument 0\nno such device 0\nno "
               "such device 0\n");
    expect_silence();
    assert_int_equal(fake_calls("cuInit"), 1);
}

TEST(a_snapshot_gives_every_device_fact)
{
    with_fake_gpus("7.5,9.0");
    set_variable("libcuda_mode", "3");
    HOST("open", FACT("version", GPUCHECK_CUDA_DRIVER_VERSION, 0),
         FACT("number", GPUCHECK_CUDA_DEVICE_COUNT, 0), FACT("text", GPUCHECK_CUDA_DEVICE_NAME, 1),
         FACT("text", GPUCHECK_CUDA_DEVICE_UUID, 1), FACT("text", GPUCHECK_CUDA_DEVICE_PCI_ID, 1),
         FACT("number", GPUCHECK_CUDA_DEVICE_MEMORY, 1),
         FACT("version", GPUCHECK_CUDA_DEVICE_CAPABILITY, 1),
         FACT("text", GPUCHECK_CUDA_DEVICE_ARCHITECTURE, 1),
         FACT("text", GPUCHECK_CUDA_DEVICE_COMPUTE_MODE, 1),
         FACT("number", GPUCHECK_CUDA_DEVICE_INTEGRATED, 1),
         FACT("number", GPUCHECK_CUDA_DEVICE_FP64_RATIO, 1),
         FACT("number", GPUCHECK_CUDA_DEVICE_FEATURES, 0));
    expect_out("ok 13.0.-1\nok 2\nok: Fake GPU 9.0\nok: GPU-02020202-0202-0202-0202-020202020202\n"
               "ok: 0000:11:00.0\nok 85899345920\nok 9.0.-1\nok: Hopper\nok: exclusive-process\nok "
               "0\nok 2\nok 195\n");
}

TEST(getters_refuse_wrong_types_and_unknown_facts)
{
    with_fake_gpus("9.0");
    HOST(FACT("number", GPUCHECK_CUDA_DEVICE_NAME, 0), FACT("text", GPUCHECK_CUDA_DEVICE_NAME, 1),
         "text=199", "text=9999", "text=-5", FACT("text", GPUCHECK_LOADED_PATH, 99),
         FACT("version", GPUCHECK_LOADED_VERSION, GPUCHECK_LIBRARY_WARPCTC));
    expect_out("invalid argument 0\nno such device: \ninvalid argument: \ninvalid argument: \n"
               "invalid argument: \ninvalid argument: \nabsent 0.0.0\n");
}

TEST(a_gpu_newer_than_the_tables_is_no_fault)
{
    with_fake_gpus("15.0");
    set_variable("libcuda_version", "15000");
    HOST("cuda=13.0", "targets=compute_90", "warn", STEP("supports", GPUCHECK_FEATURE_FP64));
    expect_out("severity 0\nok 1\n");
    expect_silence();
}

TEST(one_lost_gpu_leaves_the_others)
{
    with_fake_gpus("lost,9.0");
    HOST("count", "capability", "device=1", "capability");
    expect_out("ok 2\nbroken 0\nok 90\n");
}

TEST(visibility_changes_count_until_the_host_initialises)
{
    with_fake_gpus("8.0,9.0");
    HOST("count", "setenv=CUDA_VISIBLE_DEVICES=", "count", "unsetenv=CUDA_VISIBLE_DEVICES", "count",
         "setenv=CUDA_VISIBLE_DEVICES=1", "capability", "cuinit", "setenv=CUDA_VISIBLE_DEVICES=0",
         "capability", "unsetenv=CUDA_VISIBLE_DEVICES", "count");
    expect_out("ok 2\nok 0\nok 2\nok 90\ncuInit 0\nok 90\nok 1\n");
    assert_int_equal(fake_calls("cuInit"), 4);
}

TEST(a_device_named_twice_gives_no_devices)
{
    with_fake_gpus("8.0,9.0");
    set_variable("CUDA_VISIBLE_DEVICES", "0,0");
    HOST("count");
    expect_out("ok 0\n");
}

TEST(an_initialised_host_is_asked_with_no_child)
{
    with_fake_gpus("9.0");
    set_variable("GPUCHECK_DEBUG", "yes");
    HOST("cuinit", "count", "warn");
    expect_out("cuInit 0\nok 1\nseverity 0\n");
    expect_contains(ran.err, "calling cuDeviceGetCount");
    expect_lacks(ran.err, "starting a child");
}

TEST(a_loaded_driver_is_not_initialised_by_us)
{
    with_fake_gpus("9.0");
    HOST("load=libcuda.so.1", "count", "fork", "cuinit");
    expect_out("ok 1\ncuInit 0\n");
}

TEST(a_forked_worker_inherits_the_answer)
{
    with_fake_gpus("9.0");
    HOST("count", "fork", "count");
    expect_out("ok 1\nok 1\n");
    assert_int_equal(fake_calls("cuInit"), 1);
}

TEST(racing_threads_get_one_answer_from_one_probe)
{
    with_fake_gpus("9.0,9.0");
    set_variable("libcuda_fault", "cuInit:slow");
    HOST("race");
    expect_out("64 threads count 2\n");
    assert_int_equal(fake_calls("cuInit"), 1);
}

TEST(a_cuda_question_never_touches_opencl)
{
    with_fake_gpus("9.0");
    with_fake_icd("libgood");
    HOST("count", "warn");
    assert_int_equal(fake_calls("list_platforms"), 0);
    HOST("cl-count");
    expect_out("ok 1\n");
    assert_int_equal(fake_calls("cuInit"), 1);
}

TEST(absence_gives_way_to_a_driver_that_the_host_loads)
{
    without_system_driver();
    const char *driver = stage_copy("elsewhere/libcuda.so.1", built("tests/fakes/libcuda.so.1"));
    HOST("count", "count", "warn", TEXT("load=%s", driver), "count", "warn", "count");
    expect_out("ok 0\nok 0\nseverity 2\nok 0\nseverity 0\nok 1\n");
}

TEST(a_timeout_is_remembered_until_a_fresh_probe)
{
    with_fake_gpus("9.0");
    set_variable("libcuda_fault", "cuInit:hang");
    set_variable("GPUCHECK_TIMEOUT", "0.5");
    HOST("count", "unsetenv=libcuda_fault", "count", "timeout=60000",
         STEP("open", GPUCHECK_OPEN_FRESH), FACT("number", GPUCHECK_CUDA_DEVICE_COUNT, 0), "count");
    expect_out("could not tell 0\ncould not tell 0\nok 1\nok 1\n");
}

TEST(a_timeout_gives_way_to_the_hosts_own_driver)
{
    with_fake_gpus("9.0");
    set_variable("libcuda_fault", "cuInit:hang");
    set_variable("GPUCHECK_TIMEOUT", "0.5");
    HOST("warn", "count", "unsetenv=libcuda_fault", "cuinit", "warn", "count");
    expect_out("severity 2\ncould not tell 0\ncuInit 0\nseverity 0\nok 1\n");
}

TEST(in_process_probing_is_chosen_by_option_or_variable)
{
    with_fake_gpus("9.0");
    HOST(STEP("open", GPUCHECK_OPEN_IN_PROCESS), FACT("number", GPUCHECK_CUDA_DEVICE_COUNT, 0),
         "fork", "cuinit");
    expect_out("ok 1\ncuInit 3\n");
    set_variable("GPUCHECK_PROBE", "In-Process");
    HOST("count", "fork", "cuinit");
    expect_out("ok 1\ncuInit 3\n");
}

TEST(extra_folders_are_searched_first)
{
    with_fake_library("libnccl.so.2", "22809");
    const char *other = stage_copy("extra/libnccl.so.2", built("tests/fakes/libtoolkit.so"));
    HOST(TEXT("folder=%s", staged("extra")), "open",
         FACT("text", GPUCHECK_LOADED_PATH, GPUCHECK_LIBRARY_NCCL),
         FACT("version", GPUCHECK_LOADED_VERSION, GPUCHECK_LIBRARY_NCCL));
    expect_out(TEXT("ok: %s\nok 2.28.9\n", other));
}

TEST(an_older_callers_shorter_struct_is_read_only_that_far)
{
    with_fake_gpus("9.0");
    HOST("targets=sm_50", "device=7", STEP("size", offsetof(gpucheck_build, targets)), "warn",
         "size=0", "open");
    expect_out("severity 0\ninvalid argument: open\n");
}

TEST(one_callers_short_timeout_is_not_everyones_answer)
{
    with_fake_gpus("9.0");
    set_variable("libcuda_fault", "cuInit:slow");
    HOST("timeout=20", "open", FACT("number", GPUCHECK_CUDA_DEVICE_COUNT, 0), "count");
    expect_out("could not tell 0\nok 1\n");
}

TEST(a_fresh_answer_reaches_every_later_caller)
{
    without_system_driver();
    add_to_library_path(stage_folder("driver"));
    set_variable("RENAME_TO", staged("driver/libcuda.so.1"));
    set_variable("libcuda_fault", "cuInit:803");
    const char *driver = stage_copy("later", built("tests/fakes/libcuda.so.1"));
    HOST("warn", "count", TEXT("rename=%s", driver), STEP("open", GPUCHECK_OPEN_FRESH),
         FACT("number", GPUCHECK_CUDA_DEVICE_COUNT, 0), "warn", "count");
    expect_out("severity 2\nok 0\nbroken 0\nseverity 3\nbroken 0\n");
}

TEST(a_library_that_the_host_loads_replaces_the_default_answer)
{
    with_fake_gpus("9.0");
    const char *first = with_fake_library("libcudnn.so.9", "91900");
    const char *own = stage_copy("own/libcudnn.so.9", first);
    const char *path = FACT("text", GPUCHECK_LOADED_PATH, GPUCHECK_LIBRARY_CUDNN);
    HOST(path, TEXT("load=%s", own), "cudnn=9.19.0", "warn", path);
    expect_out(TEXT("ok: %s\nseverity 0\nok: %s\n", first, own));
}
