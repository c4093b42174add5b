# A wheel has no links, so the library goes in as one file, named by its soname.
set_property(TARGET gpucheck PROPERTY VERSION)
set(parts gpucheck gpucheck_program)
if(WIN32)
    list(APPEND parts gpucheck_probe)
endif()
install(TARGETS ${parts} RUNTIME DESTINATION gpucheck/native LIBRARY DESTINATION gpucheck/native NAMELINK_SKIP)
