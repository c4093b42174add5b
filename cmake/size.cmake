# What keeps a release build of the shared library small. Other compilers get only -Os.
if(NOT CMAKE_C_COMPILER_ID STREQUAL GNU)
    return()
endif()
set(release $<OR:$<CONFIG:Release>,$<CONFIG:MinSizeRel>>)
set(whole_program -flto -flto-partition=one -fno-plt -fno-inline-functions-called-once)
target_compile_options(gpucheck PRIVATE "$<${release}:${whole_program}>")
target_link_options(gpucheck PRIVATE "$<${release}:${whole_program};-Os;LINKER:-z,noseparate-code>")
# Only a logger's exception unwinds through us, so warn.c alone keeps its tables.
set_property(SOURCE ${cold} APPEND PROPERTY
    COMPILE_OPTIONS "$<${release}:-fno-asynchronous-unwind-tables;-fno-unwind-tables>")
set_property(SOURCE ${PROJECT_SOURCE_DIR}/src/api/warn.c APPEND PROPERTY COMPILE_OPTIONS -fno-lto)
