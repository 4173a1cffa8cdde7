/* The functions and code of a program or a library. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/str.h"

struct tl_elf {
    struct Elf *handle;
    bool is_x86_64;
};

struct tl_function {
    uint64_t address;
    uint64_t size;
};

/* Returns -ENOEXEC unless it is a 64-bit ELF file. The descriptor must stay open. */
int tl_elf_open(struct tl_elf *elf, int fd);
void tl_elf_close(struct tl_elf *elf);

/* Looks in .dynsym and .symtab for a function that this file defines. */
bool tl_elf_find_function(const struct tl_elf *elf, const char *name, struct tl_function *out);

/* The code from an address to the end of .text, and where it lies in the file.
 * Empty for an address elsewhere, such as in the table of imported functions. */
struct tl_str tl_elf_code(const struct tl_elf *elf, uint64_t address, uint64_t *file_offset);
