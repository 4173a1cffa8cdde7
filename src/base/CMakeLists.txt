add_library(tl_base STATIC arena.c array.c buf.c duration.c hex.c json.c log.c map.c random.c str.c utf8.c)
target_include_directories(tl_base PUBLIC ${PROJECT_SOURCE_DIR}/src)
