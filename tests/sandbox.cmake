# The agent's confinement. tests/live looks at it from outside.

tl_add_unit_test(test_filter tl_agent_sandbox)
