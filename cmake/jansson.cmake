# Static where possible, so that the one file can be copied into a broken container.
find_library(GPUCHECK_JANSSON_LIBRARY NAMES libjansson.a jansson)
find_path(GPUCHECK_JANSSON_INCLUDE jansson.h)
add_library(gpucheck_json INTERFACE)
if(GPUCHECK_JANSSON_LIBRARY AND GPUCHECK_JANSSON_INCLUDE)
    target_include_directories(gpucheck_json SYSTEM INTERFACE ${GPUCHECK_JANSSON_INCLUDE})
    target_link_libraries(gpucheck_json INTERFACE ${GPUCHECK_JANSSON_LIBRARY})
elseif(GPUCHECK_FETCH_JANSSON)
    include(FetchContent)
    FetchContent_Declare(jansson
        URL https://deb.debian.org/debian/pool/main/j/jansson/jansson_2.14.orig.tar.gz
        URL_HASH SHA256=c739578bf6b764aa0752db9a2fdadcfe921c78f1228c7ec0bb47fa804c55d17b)
    foreach(option BUILD_DOCS EXAMPLES INSTALL)
        set(JANSSON_${option} OFF CACHE INTERNAL "")
    endforeach()
    set(JANSSON_WITHOUT_TESTS ON CACHE INTERNAL "")
    set(CMAKE_POLICY_VERSION_MINIMUM 3.5)
    FetchContent_MakeAvailable(jansson)
    target_include_directories(gpucheck_json SYSTEM INTERFACE ${jansson_BINARY_DIR}/include)
    target_link_libraries(gpucheck_json INTERFACE jansson)
else()
    message(FATAL_ERROR "The gpucheck program needs Jansson: install libjansson-dev (Debian, Ubuntu) or "
        "jansson-devel (Fedora). Or pass -DGPUCHECK_FETCH_JANSSON=ON to download it, or "
        "-DGPUCHECK_BUILD_PROGRAM=OFF for the library alone.")
endif()
