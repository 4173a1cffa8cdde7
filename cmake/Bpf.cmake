# Compiles BPF programs and wraps them in libbpf skeletons.
#
# The programs declare the few kernel types that they read, and CO-RE relocates
# those at load time, so building needs neither a vmlinux.h nor a kernel with BTF.

find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBBPF REQUIRED IMPORTED_TARGET GLOBAL libbpf>=1.1)
find_program(TL_CLANG clang REQUIRED)

# Ubuntu's /usr/sbin/bpftool is a wrapper that insists on the running kernel's version.
file(GLOB ubuntu_tools /usr/lib/linux-tools/*)
find_program(TL_BPFTOOL bpftool HINTS ${ubuntu_tools} PATHS /usr/sbin REQUIRED)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    set(bpf_arch arm64)
else()
    set(bpf_arch x86)
endif()
set(TL_BPF_FLAGS
    -target bpf -mcpu=v3 -O2 -g -Wall -Wextra -Wno-unused-parameter -Werror
    -D__TARGET_ARCH_${bpf_arch} -I${PROJECT_SOURCE_DIR}/src
    -idirafter ${CMAKE_SYSROOT}/usr/include/${CMAKE_LIBRARY_ARCHITECTURE} ${LIBBPF_CFLAGS})

# The linter checks BPF sources with the flags that compile them.
list(JOIN TL_BPF_FLAGS "\n" flag_lines)
file(CONFIGURE OUTPUT ${CMAKE_BINARY_DIR}/bpf/compile_flags.txt CONTENT "${flag_lines}\n")

# Makes the library <name>_skeleton, which provides <name>.skel.h and libbpf.
function(tl_add_bpf_skeleton name)
    set(folder ${CMAKE_BINARY_DIR}/bpf/${name})
    file(MAKE_DIRECTORY ${folder})

    set(objects)
    foreach(source IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source STEM stem)
        set(object ${folder}/${stem}.bpf.o)
        add_custom_command(
            OUTPUT ${object}
            COMMAND ${TL_CLANG} ${TL_BPF_FLAGS} -MD -MF ${object}.d -c ${source} -o ${object}
            DEPENDS ${source}
            DEPFILE ${object}.d
            VERBATIM)
        list(APPEND objects ${object})
    endforeach()

    set(header ${folder}/${name}.skel.h)
    add_custom_command(
        OUTPUT ${header}
        COMMAND ${TL_BPFTOOL} gen object ${folder}/${name}.o ${objects}
        COMMAND echo "// NOLINTBEGIN" > ${header}
        COMMAND ${TL_BPFTOOL} gen skeleton ${folder}/${name}.o name ${name} >> ${header}
        COMMAND echo "// NOLINTEND" >> ${header}
        DEPENDS ${objects}
        VERBATIM)

    add_library(${name}_skeleton INTERFACE ${header})
    target_include_directories(${name}_skeleton SYSTEM INTERFACE ${folder})
    target_link_libraries(${name}_skeleton INTERFACE PkgConfig::LIBBPF)
endfunction()
