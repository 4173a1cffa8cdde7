#include "base/log.h"

#include <errno.h>
#include <stdarg.h>

void tl_log(const char *format, ...)
{
    char message[2048];
    va_list args;

    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, message);
}
