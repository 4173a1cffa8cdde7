#include "agent/attach/tls_sites.h"

#include <Zydis/Zydis.h>
#include <errno.h>

#include "agent/attach/elf_file.h"
#include "base/macros.h"

/* A wrapper reaches its call within this many instructions. */
#define WRAPPER_INSTRUCTIONS 24

struct pair {
    const char *plain;
    const char *ex;
    const char *shared; /* a label for the function behind both */
    enum tl_tls_call plain_call;
    enum tl_tls_call ex_call;
};

static const struct pair pairs[] = {
    {"SSL_read", "SSL_read_ex", "the function behind SSL_read", TL_CALL_READ, TL_CALL_READ_EX},
    {"SSL_write", "SSL_write_ex", "the function behind SSL_write", TL_CALL_WRITE, TL_CALL_WRITE_EX},
};

struct instruction {
    ZydisDecodedInstruction info;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

static bool decode(const struct tl_elf *elf, uint64_t address, struct instruction *out)
{
    uint64_t offset;
    struct tl_str code = tl_elf_code(elf, address, &offset);
    ZydisDecoder decoder;

    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    return elf->is_x86_64 && ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, code.data, code.len,
                                                                 &out->info, out->operands));
}

/* The address of the `push` with which a function begins, after any endbr64, or 0. */
static uint64_t leading_push(const struct tl_elf *elf, uint64_t address)
{
    struct instruction first;

    if (decode(elf, address, &first) && first.info.mnemonic == ZYDIS_MNEMONIC_ENDBR64)
        address += first.info.length;
    return decode(elf, address, &first) && first.info.mnemonic == ZYDIS_MNEMONIC_PUSH ? address : 0;
}

static bool changes_an_argument(const struct instruction *instruction, size_t arguments)
{
    static const ZydisRegister registers[] = {ZYDIS_REGISTER_RDI, ZYDIS_REGISTER_RSI,
                                              ZYDIS_REGISTER_RDX, ZYDIS_REGISTER_RCX};

    for (size_t i = 0; i < instruction->info.operand_count; i++) {
        const ZydisDecodedOperand *operand = &instruction->operands[i];

        if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER ||
            !(operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
            continue;
        for (size_t j = 0; j < arguments; j++) {
            if (ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, operand->reg.value) ==
                registers[j])
                return true;
        }
    }
    return false;
}

/* The function that a wrapper calls first, with its own first arguments unchanged, or 0. */
static uint64_t wrapped_function(const struct tl_elf *elf, struct tl_function wrapper,
                                 size_t arguments)
{
    uint64_t address = wrapper.address;
    struct instruction next;
    ZyanU64 callee;

    for (int i = 0; i < WRAPPER_INSTRUCTIONS && address - wrapper.address < wrapper.size; i++) {
        if (!decode(elf, address, &next) || changes_an_argument(&next, arguments) ||
            next.info.mnemonic == ZYDIS_MNEMONIC_RET || next.info.mnemonic == ZYDIS_MNEMONIC_JMP)
            return 0;
        if (next.info.mnemonic == ZYDIS_MNEMONIC_CALL) {
            bool direct = next.operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE &&
                          ZYAN_SUCCESS(ZydisCalcAbsoluteAddress(&next.info, &next.operands[0],
                                                                address, &callee));

            return direct ? callee : 0;
        }
        address += next.info.length;
    }
    return 0;
}

static bool add_site(struct tl_tls_sites *sites, const struct tl_elf *elf, uint64_t address,
                     enum tl_tls_call call, const char *label)
{
    uint64_t push = leading_push(elf, address);
    struct tl_tls_site site = {.call = call, .label = label};

    if (tl_elf_code(elf, push ? push : address, &site.offset).len == 0)
        return false;
    sites->items[sites->count++] = site;
    return true;
}

static bool add_pair(struct tl_tls_sites *sites, const struct tl_elf *elf, const struct pair *pair)
{
    struct tl_function plain;
    struct tl_function ex;

    if (!tl_elf_find_function(elf, pair->plain, &plain))
        return false;
    if (tl_elf_find_function(elf, pair->ex, &ex)) {
        /* The plain form widens its length and supplies the count's address. */
        uint64_t shared = wrapped_function(elf, ex, 4);

        if (shared && shared == wrapped_function(elf, plain, 2) && leading_push(elf, shared))
            return add_site(sites, elf, shared, pair->ex_call, pair->shared);
        add_site(sites, elf, ex.address, pair->ex_call, pair->ex);
    }
    return add_site(sites, elf, plain.address, pair->plain_call, pair->plain);
}

int tl_find_tls_sites(int fd, struct tl_tls_sites *sites)
{
    struct tl_elf elf TL_CLEANUP(tl_elf_close) = {0};
    struct tl_function handshake;
    int err = tl_elf_open(&elf, fd);

    sites->count = 0;
    if (err)
        return err;
    for (size_t i = 0; i < TL_COUNT(pairs); i++) {
        if (!add_pair(sites, &elf, &pairs[i]))
            return -ENOENT;
    }
    if (tl_elf_find_function(&elf, "SSL_do_handshake", &handshake))
        add_site(sites, &elf, handshake.address, TL_CALL_HANDSHAKE, "SSL_do_handshake");
    return 0;
}
