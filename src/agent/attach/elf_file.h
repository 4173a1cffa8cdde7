/* The functions and code of a program or a library.
 *
 * The file may be hostile, and may change or shrink while it is read. So it is never mapped,
 * nothing is allocated on its word, and the work done on it is bounded. */
#pragma once

#include <elf.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/str.h"

struct tl_elf {
    int fd;
    Elf64_Ehdr header;
};

struct tl_function {
    uint64_t address;
    uint64_t size;
};

/* In hexadecimal. Empty if the file has none. */
struct tl_build_id {
    char text[2 * 64 + 1];
};

/* Returns -ENOEXEC unless it is a 64-bit little-endian ELF file. Borrows the descriptor. */
int tl_elf_open(struct tl_elf *elf, int fd);

/* Looks in .dynsym and .symtab for a function that this file defines. */
bool tl_elf_find_function(const struct tl_elf *elf, const char *name, struct tl_function *out);

/* Copies up to `size` bytes of code and says where they lie in the file. Returns how many: none
 * for an address outside .text, such as one in the table of imported functions. */
size_t tl_elf_code(const struct tl_elf *elf, uint64_t address, void *code, size_t size,
                   uint64_t *file_offset);

/* Whether the table for unwinding, which stripping leaves in place, has a function begin here. */
bool tl_elf_begins_function(const struct tl_elf *elf, uint64_t address);

struct tl_build_id tl_elf_build_id(const struct tl_elf *elf);

bool tl_elf_has_section(const struct tl_elf *elf, const char *name);

/* Whether the text is among the file's constants. */
bool tl_elf_mentions(const struct tl_elf *elf, const char *text);
