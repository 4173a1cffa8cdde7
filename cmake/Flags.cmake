# Compiler and linker flags for everything that runs in user space.

add_compile_definitions(_GNU_SOURCE TL_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla)
if(TL_WERROR)
    add_compile_options(-Werror)
endif()

# Assertions guard bounds, and stay on in every build.
add_compile_options(-fstack-protector-strong -UNDEBUG)
add_link_options(LINKER:-z,relro,-z,now LINKER:--as-needed)

if(TL_SANITIZE)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
    add_compile_options(${sanitizers} -fno-omit-frame-pointer)
    add_link_options(${sanitizers})
elseif(NOT CMAKE_BUILD_TYPE MATCHES "^(Debug)?$")
    add_compile_options(-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2)
    include(CheckIPOSupported)
    check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION LANGUAGES C)
endif()
