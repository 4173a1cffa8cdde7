/* However a stream is cut, and from its stand-in, the parser must find the same. */
#include "../unit/http1_transcript.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;

    struct tl_str stream = {(const char *)data + 1, size - 1};
    bool responses = data[0] & 1;
    size_t step = 1 + data[0] / 2;
    struct transcript whole TL_CLEANUP(transcript_free) = transcribe(stream, responses, 0, size);
    struct transcript cut TL_CLEANUP(transcript_free) = transcribe(stream, responses, 0, step);
    struct transcript replayed TL_CLEANUP(transcript_free) = replay(&cut);

    if (!tl_str_equal(tl_buf_str(&whole.text), tl_buf_str(&cut.text)) ||
        !tl_str_equal(tl_buf_str(&whole.text), tl_buf_str(&replayed.text)))
        abort();
    return 0;
}
