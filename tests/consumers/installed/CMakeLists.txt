cmake_minimum_required(VERSION 3.16)
project(installed_consumer C)

find_package(gpucheck 0.1 REQUIRED)
add_executable(consumer ../main.c ../count.c)
target_link_libraries(consumer PRIVATE gpucheck::gpucheck ${CMAKE_DL_LIBS})
