# The agent's parts. tests/replay and tests/live drive the program itself.

tl_add_unit_test(test_http1 tl_agent_core)
tl_add_unit_test(test_waits tl_agent_core)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    tl_add_unit_test(test_tls_sites tl_agent_attach)
    target_compile_definitions(test_tls_sites PRIVATE FIXTURES="${CMAKE_CURRENT_BINARY_DIR}")
    foreach(flaw RANGE 5)
        add_library(wrappers${flaw} SHARED unit/fixtures/wrappers.S)
        target_compile_definitions(wrappers${flaw} PRIVATE FLAW=${flaw})
        set_target_properties(wrappers${flaw} PROPERTIES LINKER_LANGUAGE C)
        add_dependencies(test_tls_sites wrappers${flaw})
    endforeach()
endif()

tl_add_fuzzer(fuzz_http1 100000 tl_agent_core)
tl_add_fuzzer(fuzz_timeline 30000 tl_agent_core)
