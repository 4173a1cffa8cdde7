# The agent's parts. tests/replay and tests/live drive the program itself.

tl_add_unit_test(test_http1 tl_agent_core)
tl_add_unit_test(test_waits tl_agent_core)

tl_add_fuzzer(fuzz_http1 100000 tl_agent_core)
tl_add_fuzzer(fuzz_conversation 60000 tl_agent_core)
tl_add_fuzzer(fuzz_timeline 30000 tl_agent_core)
