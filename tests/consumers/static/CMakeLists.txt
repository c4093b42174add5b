# Two frameworks, each with its own copy of the archive, in one process.
cmake_minimum_required(VERSION 3.16)
project(static_consumer C)

find_package(gpucheck REQUIRED)
foreach(name first second)
    add_library(${name} MODULE ../count.c own_names.c)
    target_link_libraries(${name} PRIVATE gpucheck::static)
endforeach()
add_custom_command(TARGET first POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:gpucheck::probe> $<TARGET_FILE_DIR:first>)

add_executable(consumer load_both.c)
target_link_libraries(consumer PRIVATE ${CMAKE_DL_LIBS})
