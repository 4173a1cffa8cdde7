#include "formats/sniff.h"

#include "base/macros.h"

#define FROM_UTF16 "Convert it: iconv -f UTF-16 -t UTF-8 FILE | throughline explain -"

static const struct signature {
    struct tl_str magic;
    struct tl_refusal refusal;
} signatures[] = {
    {TL_STR_INIT("TLRECORD"),
     {"a recording of the agent's raw events, not a trace",
      "Turn it into spans: throughline-agent --replay FILE --output spans.jsonl"}},
    {TL_STR_INIT("\x1f\x8b"),
     {"compressed with gzip", "Unpack it: gzip -dc FILE | throughline explain -"}},
    {TL_STR_INIT("\x28\xb5\x2f\xfd"),
     {"compressed with zstd", "Unpack it: zstd -dc FILE | throughline explain -"}},
    {TL_STR_INIT("\xff\xfe"), {"UTF-16 text", FROM_UTF16}},
    {TL_STR_INIT("\xfe\xff"), {"UTF-16 text", FROM_UTF16}},
};

static const struct tl_refusal empty = {
    "empty", "If the agent wrote it, it saw no requests: check its target, and send some."};
static const struct tl_refusal markup = {"HTML or XML, not a trace",
                                         "If it was downloaded, it may be an error or login page: "
                                         "check the address and fetch it again."};
static const struct tl_refusal binary = {"binary data, not OTLP/JSON", TL_HOW_TO_GET_A_TRACE};
static const struct tl_refusal prose = {"text, but not JSON", TL_HOW_TO_GET_A_TRACE};

static bool has_control_bytes(struct tl_str text)
{
    for (size_t i = 0; i < text.len; i++) {
        if ((uint8_t)text.data[i] < ' ' && !tl_is_space(text.data[i]))
            return true;
    }
    return false;
}

const struct tl_refusal *tl_sniff(struct tl_str head)
{
    for (size_t i = 0; i < TL_COUNT(signatures); i++) {
        if (tl_str_starts_with(head, signatures[i].magic))
            return &signatures[i].refusal;
    }
    tl_str_skip(&head, TL_STR(TL_UTF8_BOM));
    head = tl_str_trim(head);
    if (head.len == 0)
        return &empty;
    if (head.data[0] == '<')
        return &markup;
    if (tl_str_contains(head, TL_STR("\"traceId\"")))
        return NULL;
    if (has_control_bytes(head))
        return &binary;
    return head.data[0] == '{' || head.data[0] == '[' ? NULL : &prose;
}
