pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.11)

add_library(tl_formats STATIC json_records.c otlp_json.c otlp_json_values.c reader.c sniff.c source.c)
target_link_libraries(tl_formats PUBLIC tl_otlp PkgConfig::JANSSON)
