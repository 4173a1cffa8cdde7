#include "agent/attach/elf_file.h"

#include <errno.h>

#include "base/macros.h"

#define MAX_SECTIONS 256
#define MAX_TABLE_BYTES (256 << 20)
#define CHUNK_BYTES (32 << 10)

/* Where a text was found, from the start of its section. */
struct places {
    uint64_t items[32];
    size_t count;
};

static bool read_at(const struct tl_elf *elf, uint64_t offset, void *out, size_t size)
{
    return pread(elf->fd, out, size, (off_t)offset) == (ssize_t)size;
}

/* Returns how many bytes it read. */
static size_t read_part(const struct tl_elf *elf, const Elf64_Shdr *section, uint64_t within,
                        void *out, size_t size)
{
    if (section->sh_type == SHT_NOBITS || within >= section->sh_size || within >= MAX_TABLE_BYTES)
        return 0;
    size = tl_min_size(size, section->sh_size - within);
    return read_at(elf, section->sh_offset + within, out, size) ? size : 0;
}

int tl_elf_open(struct tl_elf *elf, int fd)
{
    const unsigned char *ident = elf->header.e_ident;

    elf->fd = fd;
    if (!read_at(elf, 0, &elf->header, sizeof elf->header) || memcmp(ident, ELFMAG, SELFMAG) != 0 ||
        ident[EI_CLASS] != ELFCLASS64 || ident[EI_DATA] != ELFDATA2LSB)
        return -ENOEXEC;
    return 0;
}

static bool section_at(const struct tl_elf *elf, size_t index, Elf64_Shdr *out)
{
    return index < elf->header.e_shnum && index < MAX_SECTIONS &&
           read_at(elf, elf->header.e_shoff + index * sizeof *out, out, sizeof *out);
}

static bool find_section(const struct tl_elf *elf, const char *name, Elf64_Shdr *out)
{
    char found[32];
    size_t size = tl_min_size(strlen(name) + 1, sizeof found);
    Elf64_Shdr names;

    if (!section_at(elf, elf->header.e_shstrndx, &names))
        return false;
    for (size_t i = 0; section_at(elf, i, out); i++) {
        if (read_part(elf, &names, out->sh_name, found, size) == size &&
            memcmp(found, name, size) == 0)
            return true;
    }
    return false;
}

bool tl_elf_has_section(const struct tl_elf *elf, const char *name)
{
    return find_section(elf, name, &(Elf64_Shdr){0});
}

static struct places search(const struct tl_elf *elf, const Elf64_Shdr *section, struct tl_str text)
{
    struct places places = {0};
    char chunk[CHUNK_BYTES];
    size_t len;

    /* Chunks overlap by one byte less than the text, so each place is found exactly once. */
    for (uint64_t at = 0; (len = read_part(elf, section, at, chunk, sizeof chunk)) >= text.len;
         at += len - text.len + 1) {
        for (const char *next = chunk;
             (next = memmem(next, (size_t)(chunk + len - next), text.data, text.len)); next++) {
            places.items[places.count++] = at + (uint64_t)(next - chunk);
            if (places.count == TL_COUNT(places.items))
                return places;
        }
    }
    return places;
}

bool tl_elf_mentions(const struct tl_elf *elf, const char *text)
{
    Elf64_Shdr constants;

    return find_section(elf, ".rodata", &constants) &&
           search(elf, &constants, tl_str_of(text)).count > 0;
}

static bool defines_function(const Elf64_Sym *symbol, const struct places *names)
{
    if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC || symbol->st_shndx == SHN_UNDEF)
        return false;
    for (size_t i = 0; i < names->count; i++) {
        if (symbol->st_name == names->items[i])
            return true;
    }
    return false;
}

static bool find_in_table(const struct tl_elf *elf, const char *table_name, const char *name,
                          struct tl_function *out)
{
    Elf64_Sym symbols[CHUNK_BYTES / sizeof(Elf64_Sym)];
    Elf64_Shdr table;
    Elf64_Shdr strings;
    size_t len;

    if (!find_section(elf, table_name, &table) || !section_at(elf, table.sh_link, &strings))
        return false;

    struct places names = search(elf, &strings, (struct tl_str){name, strlen(name) + 1});

    for (uint64_t at = 0;
         names.count > 0 && (len = read_part(elf, &table, at, symbols, sizeof symbols));
         at += len) {
        for (size_t i = 0; i < len / sizeof *symbols; i++) {
            if (defines_function(&symbols[i], &names)) {
                *out = (struct tl_function){symbols[i].st_value, symbols[i].st_size};
                return true;
            }
        }
    }
    return false;
}

bool tl_elf_find_function(const struct tl_elf *elf, const char *name, struct tl_function *out)
{
    return find_in_table(elf, ".dynsym", name, out) || find_in_table(elf, ".symtab", name, out);
}

size_t tl_elf_code(const struct tl_elf *elf, uint64_t address, void *code, size_t size,
                   uint64_t *file_offset)
{
    Elf64_Shdr text;

    if (!find_section(elf, ".text", &text))
        return 0;
    *file_offset = text.sh_offset + (address - text.sh_addr);
    return read_part(elf, &text, address - text.sh_addr, code, size);
}

bool tl_elf_begins_function(const struct tl_elf *elf, uint64_t address)
{
    /* Version 1, with 32-bit fields, and entries that are relative to the section. */
    static const uint8_t usual_form[] = {0x01, 0x1b, 0x03, 0x3b};
    struct {
        uint8_t form[4];
        int32_t frames;
        uint32_t count;
    } head;
    struct {
        int32_t start;
        int32_t frame;
    } entry;
    Elf64_Shdr index;

    if (!find_section(elf, ".eh_frame_hdr", &index) ||
        read_part(elf, &index, 0, &head, sizeof head) != sizeof head ||
        memcmp(head.form, usual_form, sizeof usual_form) != 0)
        return false;
    for (uint64_t low = 0, high = head.count; low < high;) {
        uint64_t middle = (low + high) / 2;

        if (read_part(elf, &index, sizeof head + middle * sizeof entry, &entry, sizeof entry) !=
            sizeof entry)
            return false;

        uint64_t start = index.sh_addr + (uint64_t)(int64_t)entry.start;

        if (start == address)
            return true;
        if (start < address)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

struct tl_build_id tl_elf_build_id(const struct tl_elf *elf)
{
    struct tl_build_id id = {""};
    struct {
        Elf64_Nhdr head;
        char owner[sizeof ELF_NOTE_GNU];
        uint8_t bytes[sizeof id.text / 2];
    } note = {0};
    Elf64_Shdr section;

    if (find_section(elf, ".note.gnu.build-id", &section) &&
        read_part(elf, &section, 0, &note, sizeof note) && note.head.n_type == NT_GNU_BUILD_ID &&
        note.head.n_descsz <= sizeof note.bytes) {
        for (size_t i = 0; i < note.head.n_descsz; i++)
            snprintf(&id.text[2 * i], 3, "%02x", note.bytes[i]);
    }
    return id;
}
