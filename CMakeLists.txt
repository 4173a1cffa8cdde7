cmake_minimum_required(VERSION 3.25)
project(throughline VERSION 0.1.0 LANGUAGES C)

option(TL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(TL_BUILD_TESTS "Build the unit tests, and the fuzzers under TL_SANITIZE" OFF)
option(TL_WERROR "Treat warnings as errors" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)

include(cmake/Flags.cmake)
include(cmake/Bpf.cmake)

add_subdirectory(src)
add_subdirectory(lab)
add_subdirectory(bench)
if(TL_BUILD_TESTS)
    enable_language(ASM)
    enable_testing()
    add_subdirectory(tests)
endif()
