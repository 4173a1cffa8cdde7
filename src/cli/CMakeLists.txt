add_executable(throughline command.c explain.c input.c main.c)
target_link_libraries(throughline PRIVATE tl_formats tl_render)
