foreach(name cuda nvml toolkit icd)
    add_library(fake_${name} SHARED ${name}.c fake.c)
    gpucheck_compile_as_ours(fake_${name})
    set_target_properties(fake_${name} PROPERTIES OUTPUT_NAME ${name})
    target_link_libraries(fake_${name} PRIVATE vendor_headers ${CMAKE_DL_LIBS})
endforeach()
set_target_properties(fake_cuda PROPERTIES SOVERSION 1)
# These are copied under many names.
set_target_properties(fake_nvml fake_toolkit fake_icd PROPERTIES NO_SONAME ON)
