# Compiler and linker flags for everything that runs in user space.

add_compile_definitions(_GNU_SOURCE TL_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla)
if(TL_WERROR)
    add_compile_options(-Werror)
endif()

add_compile_options(-fstack-protector-strong)
add_link_options(LINKER:-z,relro,-z,now LINKER:--as-needed)

if(TL_SANITIZE)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
    add_compile_options(${sanitizers} -fno-omit-frame-pointer -UNDEBUG)
    add_link_options(${sanitizers})
elseif(NOT CMAKE_BUILD_TYPE MATCHES "^(Debug)?$")
    add_compile_options(-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2)
endif()
