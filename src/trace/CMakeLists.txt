add_library(tl_trace STATIC
    budget.c budget_attributes.c cause.c phase.c request.c requests.c summary.c)
target_link_libraries(tl_trace PUBLIC tl_otlp)
