#include "agent/attach/elf_file.h"

#include <errno.h>
#include <gelf.h>

int tl_elf_open(struct tl_elf *elf, int fd)
{
    GElf_Ehdr header;

    elf_version(EV_CURRENT);
    elf->handle = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    if (!elf->handle || !gelf_getehdr(elf->handle, &header) ||
        header.e_ident[EI_CLASS] != ELFCLASS64)
        return -ENOEXEC;
    elf->is_x86_64 = header.e_machine == EM_X86_64;
    return 0;
}

void tl_elf_close(struct tl_elf *elf)
{
    elf_end(elf->handle);
    elf->handle = NULL;
}

static bool find_in_table(Elf *handle, Elf_Scn *table, size_t names, const char *name,
                          struct tl_function *out)
{
    Elf_Data *data = elf_getdata(table, NULL);
    GElf_Sym symbol;

    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
        if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF)
            continue;

        const char *found = elf_strptr(handle, names, symbol.st_name);

        if (found && strcmp(found, name) == 0) {
            *out = (struct tl_function){symbol.st_value, symbol.st_size};
            return true;
        }
    }
    return false;
}

bool tl_elf_find_function(const struct tl_elf *elf, const char *name, struct tl_function *out)
{
    GElf_Shdr header;

    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf->handle, section));) {
        if (gelf_getshdr(section, &header) &&
            (header.sh_type == SHT_DYNSYM || header.sh_type == SHT_SYMTAB) &&
            find_in_table(elf->handle, section, header.sh_link, name, out))
            return true;
    }
    return false;
}

static bool is_text(Elf *handle, const GElf_Shdr *header)
{
    size_t names;
    const char *name =
        elf_getshdrstrndx(handle, &names) == 0 ? elf_strptr(handle, names, header->sh_name) : NULL;

    return header->sh_type == SHT_PROGBITS && name && strcmp(name, ".text") == 0;
}

struct tl_str tl_elf_code(const struct tl_elf *elf, uint64_t address, uint64_t *file_offset)
{
    GElf_Shdr header;

    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf->handle, section));) {
        if (!gelf_getshdr(section, &header) || !is_text(elf->handle, &header))
            continue;

        const Elf_Data *data = elf_rawdata(section, NULL);
        uint64_t within = address - header.sh_addr;

        if (data && data->d_buf && within < data->d_size) {
            *file_offset = header.sh_offset + within;
            return (struct tl_str){(const char *)data->d_buf + within, data->d_size - within};
        }
    }
    return TL_STR("");
}
