foreach(example create_context runtime_compilation double_precision_test)
    add_executable(${example} ${example}.c)
    target_link_libraries(${example} PRIVATE gpucheck::gpucheck ${CMAKE_DL_LIBS})
endforeach()

add_test(NAME example.double_precision COMMAND double_precision_test)
set_tests_properties(example.double_precision PROPERTIES SKIP_RETURN_CODE 77)
