# A framework's wheel that links the installed library, for auditwheel to take in and rename.
cmake_minimum_required(VERSION 3.16)
project(wheel_consumer C)

find_package(gpucheck REQUIRED)
add_library(framework MODULE ../count.c)
target_link_libraries(framework PRIVATE gpucheck::gpucheck ${CMAKE_DL_LIBS})
install(TARGETS framework DESTINATION framework)
