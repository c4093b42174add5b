gpucheck_sources_in(sources os/linux model binary locate evidence probe rules api)
set(entry ${PROJECT_SOURCE_DIR}/src/os/linux/entry.c)
list(REMOVE_ITEM sources ${entry})

add_library(gpucheck_core OBJECT ${sources})
gpucheck_compile_as_ours(gpucheck_core)
set_target_properties(gpucheck_core PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_compile_options(gpucheck_core PRIVATE -ffunction-sections -fdata-sections)
# The library's time goes to system calls, except in the repeated queries.
set(cold ${sources})
list(FILTER cold EXCLUDE REGEX "api/(queries|defaults|warn|warn_memory)\\.c$")
set_source_files_properties(${cold} PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-Os>)

add_library(gpucheck SHARED $<TARGET_OBJECTS:gpucheck_core> ${entry})
add_library(gpucheck::gpucheck ALIAS gpucheck)
gpucheck_compile_as_ours(gpucheck)
set_source_files_properties(${entry} PROPERTIES COMPILE_OPTIONS -fno-lto)
target_include_directories(gpucheck INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(gpucheck PROPERTIES VERSION 1.${PROJECT_VERSION_MINOR}.${PROJECT_VERSION_PATCH} SOVERSION 1)
# Both are part of libc from glibc 2.34.
set(gpucheck_libc_parts ${CMAKE_DL_LIBS} -pthread)
target_link_libraries(gpucheck PRIVATE ${gpucheck_libc_parts})
# now: no symbol is resolved while other threads wait for us.
# nodelete: answers are shared by all callers, and outlive any one dlclose.
target_link_options(gpucheck PRIVATE
    LINKER:-e,os_child_entry LINKER:-z,now LINKER:-z,nodelete LINKER:--gc-sections
    LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/gpucheck.map)

if(top_level)
    install(TARGETS gpucheck)
    install(DIRECTORY include/gpucheck TYPE INCLUDE)
endif()
