# From events to spans: needs no privileges and no kernel, so tests and fuzzers link it alone.
add_library(tl_agent_core STATIC
    export/file.c
    export/span.c
    export/table.c
    pipeline.c
    protocol/head.c
    protocol/http1.c
    protocol/http1_head.c
    recording.c
    timeline/account.c
    timeline/connection.c
    timeline/conversation.c
    timeline/counts.c
    timeline/event.c
    timeline/inbound.c
    timeline/marks.c
    timeline/outbound.c
    timeline/resends.c
    timeline/setup.c
    timeline/threads.c
    timeline/timeline.c
    timeline/waits.c)
find_package(ZLIB REQUIRED)
target_link_libraries(tl_agent_core PUBLIC tl_render PRIVATE ZLIB::ZLIB)

tl_add_bpf_skeleton(probes
    bpf/packets.bpf.c bpf/processes.bpf.c bpf/sockets.bpf.c bpf/tls.bpf.c)

add_library(tl_agent_attach STATIC
    attach/discovery.c
    attach/elf_file.c
    attach/interfaces.c
    attach/libraries.c
    attach/netlink.c
    attach/networks.c
    attach/probes.c
    attach/procfs.c
    attach/targets.c
    attach/tls_sites.c)
pkg_check_modules(LIBELF REQUIRED IMPORTED_TARGET libelf)
find_library(TL_ZYDIS Zydis REQUIRED)
target_link_libraries(tl_agent_attach
    PUBLIC tl_base PRIVATE probes_skeleton PkgConfig::LIBELF ${TL_ZYDIS})

add_executable(throughline-agent live.c main.c options.c)
target_link_libraries(throughline-agent PRIVATE tl_agent_attach tl_agent_core)
