# How all of our own C is compiled.
function(gpucheck_compile_as_ours target)
    set_target_properties(${target} PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON)
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
    target_include_directories(${target} PRIVATE
        ${gpucheck_SOURCE_DIR}/include ${gpucheck_SOURCE_DIR}/src)
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wno-missing-field-initializers
        $<$<BOOL:${GPUCHECK_WERROR}>:-Werror>)
endfunction()

function(gpucheck_sources_in variable)
    list(TRANSFORM ARGN REPLACE ".+" "${gpucheck_SOURCE_DIR}/src/\\0/*.c" OUTPUT_VARIABLE patterns)
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    set(${variable} ${sources} PARENT_SCOPE)
endfunction()
