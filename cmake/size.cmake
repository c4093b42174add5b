# What keeps a release build of the shared library small. Other compilers get only -Os.
if(NOT CMAKE_C_COMPILER_ID STREQUAL GNU)
    return()
endif()
set(release $<OR:$<CONFIG:Release>,$<CONFIG:MinSizeRel>>)
set(small $<IF:$<VERSION_LESS:$<C_COMPILER_VERSION>,12>,-Os,-Oz> -flto -flto-partition=one -fno-plt
    -fno-inline-functions-called-once -fno-tree-loop-optimize -fno-move-loop-invariants
    -fno-tree-dominator-opts -fno-thread-jumps -fno-caller-saves -fno-tree-sink -fmerge-all-constants
    -fno-jump-tables -fno-optimize-sibling-calls)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    list(APPEND small -malign-data=abi)
endif()
target_compile_options(gpucheck PRIVATE "$<${release}:${small}>")
target_link_options(gpucheck PRIVATE "$<${release}:${small};LINKER:-z,noseparate-code>")
# Only a logger's exception unwinds through us, so warn.c alone keeps its tables.
set(warn ${PROJECT_SOURCE_DIR}/src/api/warn.c)
set(others ${internals} ${api})
list(REMOVE_ITEM others ${warn})
set_property(SOURCE ${others} APPEND PROPERTY
    COMPILE_OPTIONS "$<${release}:-fno-asynchronous-unwind-tables;-fno-unwind-tables>")
set_property(SOURCE ${warn} APPEND PROPERTY COMPILE_OPTIONS -fno-lto)
