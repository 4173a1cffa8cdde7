#include "render/palette.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/str.h"

const struct tl_colour tl_palette[TL_GROUP_COUNT] = {
    [TL_GROUP_DEVICE] = {"\033[38;5;37m", "#5fd0c8"},
    [TL_GROUP_NETWORK] = {"\033[38;5;33m", "#74b3f5"},
    [TL_GROUP_TLS] = {"\033[38;5;135m", "#c5a0f2"},
    [TL_GROUP_QUEUE] = {"\033[38;5;208m", "#f9a857"},
    [TL_GROUP_APPLICATION] = {"\033[38;5;70m", "#93d077"},
    [TL_GROUP_UNEXPLAINED] = {"\033[38;5;245m", "#b9bec6"},
};

static struct tl_str variable(const char *name)
{
    const char *value = getenv(name);

    return tl_str_of(value ? value : "");
}

static bool is_on(const char *name)
{
    return variable(name).len > 0 && !tl_str_is(variable(name), "0");
}

bool tl_wants_colour(int fd)
{
    if (variable("NO_COLOR").len > 0)
        return false;
    if (is_on("FORCE_COLOR") || is_on("CLICOLOR_FORCE"))
        return true;
    return isatty(fd) && !tl_str_is(variable("TERM"), "dumb");
}
