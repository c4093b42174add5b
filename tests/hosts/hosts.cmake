add_executable(host hosts/host.c hosts/host_queries.c hosts/host_process.c)
target_link_libraries(host PRIVATE gpucheck ${gpucheck_libc_parts})
add_executable(opencl_host hosts/opencl_host.c)
target_link_libraries(opencl_host PRIVATE gpucheck ${OPENCL_LIBRARY})

# A framework with "deps" beside it on its RUNPATH, and one with that on its RPATH.
foreach(kind runpath rpath)
    add_library(framework_${kind} MODULE hosts/framework.c)
    target_link_libraries(framework_${kind} PRIVATE gpucheck vendor_headers)
    set_target_properties(framework_${kind} PROPERTIES BUILD_RPATH "\$ORIGIN/deps")
endforeach()
target_link_options(framework_runpath PRIVATE LINKER:--enable-new-dtags)
target_link_options(framework_rpath PRIVATE LINKER:--disable-new-dtags)

foreach(target host opencl_host framework_runpath framework_rpath)
    gpucheck_compile_as_ours(${target})
endforeach()
