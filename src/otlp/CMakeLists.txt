add_library(tl_otlp STATIC json_encoder.c span.c traceparent.c)
target_link_libraries(tl_otlp PUBLIC tl_base)
