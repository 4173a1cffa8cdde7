# The parts of the agent's two processes. tests/live looks at them from outside.

tl_add_unit_test(test_filter tl_agent_sandbox)
foreach(part channel warnings)
    tl_add_unit_test(test_${part} tl_base)
    target_sources(test_${part} PRIVATE ${PROJECT_SOURCE_DIR}/src/agent/${part}.c)
endforeach()
