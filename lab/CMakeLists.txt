add_executable(lab_relay relay/lane.c relay/main.c relay/segment.c)
set_target_properties(lab_relay PROPERTIES
    OUTPUT_NAME relay
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lab)
