# Finding servers and their probe sites. The fixtures are only ever read.

tl_add_unit_test(test_pods tl_agent_attach)
tl_add_unit_test(test_tls_sites tl_agent_attach)
target_compile_definitions(test_tls_sites PRIVATE FIXTURES="${CMAKE_CURRENT_BINARY_DIR}")

# Clang assembles for either processor, and an object file needs no linker for it.
function(tl_add_site_fixtures processor flaws)
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/unit/fixtures/wrappers_${processor}.S)
    foreach(flaw RANGE ${flaws})
        set(object ${processor}_${flaw}.o)
        add_custom_command(OUTPUT ${object} DEPENDS ${source}
            COMMAND clang --target=${processor}-linux-gnu -DFLAW=${flaw} -c ${source} -o ${object})
        list(APPEND objects ${object})
    endforeach()
    add_custom_target(fixtures_${processor} DEPENDS ${objects})
    add_dependencies(test_tls_sites fixtures_${processor})
endfunction()

tl_add_site_fixtures(x86_64 6)
tl_add_site_fixtures(aarch64 6)
