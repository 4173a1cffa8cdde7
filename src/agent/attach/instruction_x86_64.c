/* Every kernel from 5.8 emulates push, direct calls and jumps, and conditional jumps. */
#include "agent/attach/instruction.h"

#include <Zydis/Zydis.h>

#include "base/macros.h"

static void note_write(const ZydisDecodedOperand *operand, struct tl_instruction *out)
{
    static const ZydisRegister arguments[] = {ZYDIS_REGISTER_RDI, ZYDIS_REGISTER_RSI,
                                              ZYDIS_REGISTER_RDX, ZYDIS_REGISTER_RCX};

    if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER) {
        out->changes_frame = true;
        return;
    }

    ZydisRegister written =
        ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, operand->reg.value);

    out->changes_frame = out->changes_frame || written == ZYDIS_REGISTER_RSP;
    for (size_t i = 0; i < TL_COUNT(arguments); i++)
        out->changed_arguments |= (unsigned)(written == arguments[i]) << i;
    if (operand->reg.value == ZYDIS_REGISTER_RIP)
        out->flow = TL_FLOW_OTHER;
}

bool tl_decode_x86_64(const uint8_t *code, size_t len, uint64_t address, struct tl_instruction *out)
{
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    ZydisDecodedInstruction info;
    ZydisDecoder decoder;
    ZyanU64 target;

    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, code, len, &info, operands)))
        return false;
    *out = (struct tl_instruction){.len = info.length};
    for (size_t i = 0; i < info.operand_count; i++) {
        if (operands[i].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
            note_write(&operands[i], out);
    }
    if (out->flow == TL_FLOW_NEXT) {
        out->emulated =
            info.mnemonic == ZYDIS_MNEMONIC_PUSH && operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER;
    } else if (operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE &&
               ZYAN_SUCCESS(ZydisCalcAbsoluteAddress(&info, &operands[0], address, &target))) {
        out->target = target;
        out->emulated = true;
        if (info.meta.category == ZYDIS_CATEGORY_CALL)
            out->flow = TL_FLOW_CALL;
        else if (info.meta.category == ZYDIS_CATEGORY_COND_BR)
            out->flow = TL_FLOW_BRANCH;
    }
    return true;
}
