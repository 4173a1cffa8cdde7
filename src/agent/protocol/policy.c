#include "agent/protocol/policy.h"

#include "base/str.h"

const char *tl_pattern_fault(const char *pattern)
{
    return pattern[0] == '/' ? NULL : "it must begin with /";
}

bool tl_policy_omit(struct tl_policy *policy, const char *name)
{
    struct tl_str names = TL_STR(TL_OMITTABLE);

    for (unsigned bit = 1; names.len > 0; bit <<= 1) {
        if (tl_str_is(tl_str_trim(tl_str_split(&names, ',')), name)) {
            policy->omitted |= bit;
            return true;
        }
    }
    return false;
}
