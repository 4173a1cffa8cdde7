# The agent's reader: its confinement and its warnings. tests/live looks at it from outside.

tl_add_unit_test(test_filter tl_agent_sandbox)
tl_add_unit_test(test_warnings tl_base)
target_sources(test_warnings PRIVATE ${PROJECT_SOURCE_DIR}/src/agent/warnings.c)
