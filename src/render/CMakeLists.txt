add_library(tl_render STATIC
    budget_json.c flame.c labels.c overview.c palette.c routes.c screen.c svg.c timeline.c waterfall.c)
target_link_libraries(tl_render PUBLIC tl_trace)
