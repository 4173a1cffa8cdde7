#include "formats/json_records.h"

#include <errno.h>

#include "formats/sniff.h"

/* `before` is the last character, other than space, of the lines above. */
static bool begins_document(struct tl_str line, char before)
{
    bool awaits_value = before == '[' || before == ',' || before == ':';

    tl_str_skip(&line, TL_STR(TL_UTF8_BOM));
    if (tl_str_starts_with(line, TL_STR("{")) && !awaits_value)
        return true;

    /* A line may have been cut just where a value was due, but export requests never nest. */
    return tl_str_starts_with(tl_str_trim(line), TL_STR("{")) &&
           tl_str_contains(line, TL_STR("\"resourceSpans\""));
}

/* Finds the line that begins `offset` bytes into what is unread. It is empty at the end. */
static int peek_line(struct tl_source *source, size_t offset, struct tl_str *line)
{
    for (size_t searched = offset;;) {
        struct tl_str unread = source->unread;
        const char *newline = memchr(unread.data + searched, '\n', unread.len - searched);

        if (newline || source->ended) {
            size_t end = newline ? (size_t)(newline + 1 - unread.data) : unread.len;

            *line = (struct tl_str){unread.data + offset, end - offset};
            return 0;
        }
        searched = unread.len;

        int err = tl_source_fill(source);

        if (err)
            return err;
    }
}

static int take_record(struct tl_source *source, struct tl_str *record)
{
    size_t len = 0;
    char before = 0;

    for (;;) {
        struct tl_str line;
        int err = peek_line(source, len, &line);

        if (err)
            return err;
        if (line.len == 0 || (len > 0 && begins_document(line, before)))
            break;
        len += line.len;
        line = tl_str_trim(line);
        if (line.len > 0)
            before = line.data[line.len - 1];
    }
    *record = tl_str_take(&source->unread, len);
    return 0;
}

static void pass(struct tl_json_records *records, size_t len)
{
    struct tl_str passed = tl_str_take(&records->record, len);

    for (size_t i = 0; i < passed.len; i++)
        records->lines_passed += passed.data[i] == '\n';
}

static void report(struct tl_source *source, const json_error_t *error, bool at_end)
{
    size_t line = source->line + (size_t)tl_max(error->line - 1, 0);

    if (at_end && json_error_code(error) == json_error_premature_end_of_input)
        tl_source_fault(source, line, "the JSON is cut short");
    else
        tl_source_fault(source, line, "the JSON is %s near column %d: %s",
                        at_end ? "cut short or damaged" : "damaged", error->column, error->text);
}

/* Leaves `document` alone if the record has no more. */
static int parse_document(struct tl_json_records *records, json_t **document)
{
    json_error_t error;

    tl_str_skip(&records->record, TL_STR(TL_UTF8_BOM));

    struct tl_str text = tl_str_trim(records->record);

    pass(records, (size_t)(text.data - records->record.data));
    if (text.len == 0)
        return 0;

    records->source->line = records->lines_passed + 1;
    *document = json_loadb(text.data, text.len, JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &error);
    if (!*document && json_error_code(&error) == json_error_out_of_memory)
        return -ENOMEM;
    if (!*document)
        report(records->source, &error, (size_t)error.position >= text.len);
    pass(records, *document ? (size_t)error.position : records->record.len);
    return 0;
}

int tl_json_records_next(struct tl_json_records *records, json_t **document)
{
    struct tl_source *source = records->source;
    int err = 0;

    *document = NULL;
    while (!err && !*document) {
        if (records->record.len > 0) {
            err = parse_document(records, document);
        } else if (source->ended && source->unread.len == 0) {
            break;
        } else {
            source->line = records->lines_passed + 1;
            err = take_record(source, &records->record);
        }
    }
    return err;
}
