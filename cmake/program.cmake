# Static where possible, so that the one file can be copied into a broken container.
find_library(GPUCHECK_JANSSON_LIBRARY NAMES libjansson.a jansson)
find_path(GPUCHECK_JANSSON_INCLUDE jansson.h)
if(NOT GPUCHECK_JANSSON_LIBRARY OR NOT GPUCHECK_JANSSON_INCLUDE)
    message(FATAL_ERROR "The gpucheck program needs Jansson: install libjansson-dev (Debian, "
        "Ubuntu) or jansson-devel (Fedora), or pass -DGPUCHECK_BUILD_PROGRAM=OFF for the library alone.")
endif()

gpucheck_sources_in(sources report toolkit)
add_library(gpucheck_program_parts STATIC ${sources} $<TARGET_OBJECTS:gpucheck_core>)
gpucheck_compile_as_ours(gpucheck_program_parts)
target_include_directories(gpucheck_program_parts SYSTEM PUBLIC ${GPUCHECK_JANSSON_INCLUDE})
target_link_libraries(gpucheck_program_parts PUBLIC ${GPUCHECK_JANSSON_LIBRARY} ${gpucheck_libc_parts})

gpucheck_sources_in(sources cli)
add_executable(gpucheck_program ${sources})
gpucheck_compile_as_ours(gpucheck_program)
# No RPATH: it searches as a plain program would.
set_target_properties(gpucheck_program PROPERTIES OUTPUT_NAME gpucheck SKIP_BUILD_RPATH ON)
target_link_libraries(gpucheck_program PRIVATE gpucheck_program_parts)
install(TARGETS gpucheck_program)
