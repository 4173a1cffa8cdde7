/* The kernel simulates only what depends on the program counter: branches, adr and adrp. It
 * single-steps the rest, even the stp, sub and paciasp with which most functions begin.
 *
 * A return probe replaces the address in x30. Once paciasp has signed that, a replacement would
 * fail its check and kill the process, so paciasp counts as a change to the frame. */
#include "agent/attach/instruction.h"

#include <string.h>

#include "base/macros.h"

enum {
    LINK_REGISTER = 30,
    STACK_POINTER = 31, /* or the zero register, in instructions that cannot name the stack */
};

enum effect {
    NOTHING,
    SETS_REGISTER, /* the one in its low five bits */
    SETS_FRAME,
};

/* The first form that fits is taken. */
static const struct form {
    uint32_t mask;
    uint32_t bits;
    enum effect effect;
    bool emulated;
    enum tl_flow flow;
    int offset_low, offset_bits; /* where a branch keeps its distance, in instructions */
} forms[] = {
    {0xfc000000, 0x94000000, SETS_FRAME, true, TL_FLOW_CALL, 0, 26}, /* bl */
    {0xfc000000, 0x14000000, NOTHING, true, TL_FLOW_OTHER, 0, 26},   /* b */
    {0xff000010, 0x54000000, NOTHING, true, TL_FLOW_BRANCH, 5, 19},  /* b.cond */
    {0x7e000000, 0x34000000, NOTHING, true, TL_FLOW_BRANCH, 5, 19},  /* cbz, cbnz */
    {0x7e000000, 0x36000000, NOTHING, true, TL_FLOW_BRANCH, 5, 14},  /* tbz, tbnz */
    {0x1f000000, 0x10000000, SETS_REGISTER, .emulated = true},       /* adr, adrp */
    {0xffffffff, 0xd503201f, .effect = NOTHING},                     /* nop */
    {0xffffff3f, 0xd503241f, .effect = NOTHING},                     /* bti */
    {0xffffffbf, 0xd503233f, .effect = SETS_FRAME},                  /* paciasp, pacibsp */
    {0x3f80001f, 0x3100001f, .effect = NOTHING},                     /* cmp, cmn: immediate */
    {0x1c000000, 0x10000000, .effect = SETS_REGISTER},               /* arithmetic: immediate */
    {0x0e000000, 0x0a000000, .effect = SETS_REGISTER},               /* arithmetic: registers */
    {0xbfc00000, 0xb9400000, .effect = SETS_REGISTER},               /* ldr, at an offset */
    {0x3b4003e0, 0x290003e0, .effect = SETS_FRAME},                  /* stp to the stack */
    {0xbec003e0, 0xb80003e0, .effect = SETS_FRAME},                  /* str to the stack */
};

static uint64_t branch_target(const struct form *form, uint32_t word, uint64_t address)
{
    uint64_t sign = UINT64_C(1) << (form->offset_bits - 1);
    uint64_t distance = (word >> form->offset_low) & (2 * sign - 1);

    return address + ((distance ^ sign) - sign) * sizeof word;
}

bool tl_decode_arm64(const uint8_t *code, size_t len, uint64_t address, struct tl_instruction *out)
{
    uint32_t word;

    if (len < sizeof word || address % sizeof word != 0)
        return false;
    memcpy(&word, code, sizeof word);
    for (const struct form *form = forms; form < forms + TL_COUNT(forms); form++) {
        if ((word & form->mask) != form->bits)
            continue;

        unsigned written = form->effect == SETS_REGISTER ? 1U << (word & 31) : 0;

        *out = (struct tl_instruction){
            .len = sizeof word,
            .flow = form->flow,
            .target = form->offset_bits ? branch_target(form, word, address) : 0,
            .changed_arguments = written & 0xf,
            .changes_frame = form->effect == SETS_FRAME ||
                             (written & (1U << LINK_REGISTER | 1U << STACK_POINTER)),
            .emulated = form->emulated,
        };
        return true;
    }
    return false;
}
