/* What the choice of probe sites needs to know of a machine instruction. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TL_MAX_INSTRUCTION_BYTES 15

enum tl_flow {
    TL_FLOW_NEXT,
    TL_FLOW_BRANCH, /* to `target`, or to the next */
    TL_FLOW_CALL,   /* of `target` */
    TL_FLOW_OTHER,
};

struct tl_instruction {
    size_t len;
    enum tl_flow flow;
    uint64_t target;
    unsigned changed_arguments; /* bit 0 for a function's first, up to bit 3 */
    bool changes_frame;         /* the stack pointer, the return address, or memory */
    bool emulated;              /* a probe on it costs one trap, and no single step */
};

/* These return false for an instruction that they are not sure of. */
bool tl_decode_x86_64(const uint8_t *code, size_t len, uint64_t address,
                      struct tl_instruction *out);
bool tl_decode_arm64(const uint8_t *code, size_t len, uint64_t address, struct tl_instruction *out);
