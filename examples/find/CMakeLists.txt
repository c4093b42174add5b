# A project of its own that builds against what `gpucheck find` reports:
#   cmake -S examples/find -B build-example [-DGPU_PATHS=DIR,DIR]
cmake_minimum_required(VERSION 3.19)
project(find_example LANGUAGES C)

find_program(GPUCHECK gpucheck REQUIRED)
set(GPU_PATHS "" CACHE STRING "Comma-separated folders to search in place of the usual ones")

set(arguments find cuda cudnn --json)
if(GPU_PATHS)
    list(APPEND arguments --path "${GPU_PATHS}")
endif()
# stderr passes through: it has the reasons for a failure, and any notes.
execute_process(COMMAND "${GPUCHECK}" ${arguments} OUTPUT_VARIABLE found COMMAND_ERROR_IS_FATAL ANY)

foreach(name cuda cudnn)
    string(JSON ${name}_version GET "${found}" ${name}_full_version)
    string(JSON include_dir GET "${found}" ${name}_include_dir)
    # The file, not -l and its folder: a wheel has libcudnn.so.9 but no libcudnn.so.
    string(JSON library GET "${found}" ${name}_library)
    message(STATUS "Found ${name} ${${name}_version}: ${library}")
    add_library(gpu::${name} UNKNOWN IMPORTED)
    set_target_properties(gpu::${name} PROPERTIES
        IMPORTED_LOCATION "${library}" INTERFACE_INCLUDE_DIRECTORIES "${include_dir}")
endforeach()

configure_file(versions.c.in versions.c @ONLY)
add_executable(versions "${CMAKE_CURRENT_BINARY_DIR}/versions.c")
# cuDNN comes first, as the toolkit's folder may hold the headers of another.
target_link_libraries(versions PRIVATE gpu::cudnn gpu::cuda)
