include(probes.cmake)

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(measure|bare_cuinit)\\.c$")
add_executable(benchmark ${sources})
gpucheck_compile_as_ours(benchmark)
target_link_libraries(benchmark PRIVATE test_support)
