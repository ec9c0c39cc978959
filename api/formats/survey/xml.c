#include "api/formats/survey/xml.h"
#include "api/api.h"
#include "api/formats/csv/charset.h"
#include "api/formats/import/feature.h"
#include "api/formats/import/signatures.h"

#include <expat.h>
#include <stdio.h>
#include <sys/param.h>

#define FEED_BYTES ((size_t)1 << 20)

typedef struct {
    trigon_context *context;
    const xml_visitor *visitor;
    XML_Parser parser;
    text_buffer text;
    size_t depth, text_depth; /* the second is that of the element whose text is wanted, or 0 */
    trigon_status status;
    size_t line;                                 /* of the failure */
    char foreign_type[LIMIT_CHARSET_BYTES + 32]; /* a Content-Type with the encoding, if expat lacks it */
} xml_reader;

/* expat gives its allocator no argument to say who pays. */
static _Thread_local trigon_context *payer;

static void *resize(void *block, size_t size) {
    return memory_resize(payer, block, size, 1);
}

static void *allocate(size_t size) {
    return resize(NULL, size);
}

static void reader_free(xml_reader *reader) {
    XML_ParserFree(reader->parser);
    trigon_memory_free(reader->text.data);
}

/* expat may call a handler or two after it is stopped. */
static void note(xml_reader *reader, trigon_status status) {
    if (status == TRIGON_OK)
        return;
    reader->status = status;
    reader->line = XML_GetCurrentLineNumber(reader->parser);
    XML_StopParser(reader->parser, XML_FALSE);
}

static const char *without_prefix(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

static void on_start(void *data, const char *name, const char **attributes) {
    xml_reader *reader = data;
    bool wants_text = false;
    if (reader->status == TRIGON_OK && ++reader->depth > LIMIT_XML_DEPTH)
        note(reader, REFUSE(reader->context, PROBLEM_TOO_DEEP, NULL, "elements are nested more than %d deep",
                            LIMIT_XML_DEPTH));
    if (reader->status == TRIGON_OK)
        note(reader,
             reader->visitor->start(reader->visitor->data, without_prefix(name), attributes, &wants_text));
    if (wants_text) {
        reader->text_depth = reader->depth;
        reader->text.size = 0;
    }
}

static void on_text(void *data, const char *text, int size) {
    xml_reader *reader = data;
    if (reader->depth == reader->text_depth)
        text_add_span(&reader->text, (text_span){text, (size_t)size});
}

static void on_end(void *data, const char *name) {
    xml_reader *reader = data;
    text_span text = {0};
    if (reader->status == TRIGON_OK && reader->depth-- == reader->text_depth) {
        text_add_span(&reader->text, (text_span){"", 1});
        note(reader, reader->text.status);
        text = (text_span){reader->text.data, reader->text.size - 1};
        reader->text_depth = 0;
    }
    if (reader->status == TRIGON_OK)
        note(reader, reader->visitor->end(reader->visitor->data, without_prefix(name), text));
}

static void on_doctype(void *data, const char *name, const char *system, const char *public, int has_subset) {
    xml_reader *reader = data;
    (void)name, (void)system, (void)public, (void)has_subset;
    note(reader, REFUSE(reader->context, PROBLEM_MALFORMED_FILE, NULL,
                        "the XML has a DOCTYPE, which is not read; remove it, and any use of its entities"));
}

static int on_encoding(void *data, const char *name, XML_Encoding *encoding) {
    xml_reader *reader = data;
    (void)encoding;
    (void)snprintf(reader->foreign_type, sizeof reader->foreign_type, "text/xml; charset=%s", name);
    return XML_STATUS_ERROR;
}

static trigon_status feed(xml_reader *reader, const char *at, const char *end) {
    for (size_t size = 0; at < end; at += size) {
        size = MIN((size_t)(end - at), FEED_BYTES);
        TRY(context_spend(reader->context, size / 8));
        payer = reader->context;
        if (XML_Parse(reader->parser, at, (int)size, at + size == end) == XML_STATUS_OK)
            continue;
        TRY(reader->status);
        enum XML_Error error = XML_GetErrorCode(reader->parser);
        if (error == XML_ERROR_NO_MEMORY)
            return TRIGON_NO_MEMORY;
        reader->line = XML_GetCurrentLineNumber(reader->parser);
        bool is_cut = error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN;
        return REFUSE(reader->context, PROBLEM_MALFORMED_FILE, NULL, "the XML cannot be read: %s",
                      is_cut ? "it is cut short" : XML_ErrorString(error));
    }
    return TRIGON_OK;
}

static trigon_status parse(xml_reader *reader, text_span file, bool is_decoded) {
    static const XML_Memory_Handling_Suite memory = {allocate, resize, trigon_memory_free};
    payer = reader->text.context = reader->context;
    reader->parser = XML_ParserCreate_MM(is_decoded ? "UTF-8" : NULL, &memory, NULL);
    if (!reader->parser)
        return TRIGON_NO_MEMORY;
    XML_SetUserData(reader->parser, reader);
    XML_SetElementHandler(reader->parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader->parser, on_text);
    XML_SetStartDoctypeDeclHandler(reader->parser, on_doctype);
    XML_SetUnknownEncodingHandler(reader->parser, on_encoding, reader);
    const char *begin = signature_skip_lead(file);
    trigon_status status = feed(reader, begin, file.data + file.size);
    if (status < REFUSAL_FIRST_STATUS)
        return status;
    return import_blame(reader->context, "line",
                        reader->line + charset_line_of(&charset_utf8, file.data, begin) - 1);
}

trigon_status xml_read(trigon_context *context, text_span file, bool is_decoded, const xml_visitor *visitor) {
    SCOPED_BY(reader_free) xml_reader reader = {.context = context, .visitor = visitor};
    trigon_status status = parse(&reader, file, is_decoded || memcmp(file.data, "\xEF\xBB\xBF", 3) == 0);
    if (!*reader.foreign_type)
        return status;
    text_charset charset;
    TRY(charset_find(context, file, reader.foreign_type, &charset));
    if (!*charset.name)
        return status;
    SCOPED text_buffer decoded = {.context = context};
    SCOPED_BY(charset_close) charset_converter decoder = {.charset = &charset};
    SCOPED_BY(reader_free) xml_reader again = {.context = context, .visitor = visitor};
    TRY(charset_convert(&decoder, file, &decoded));
    TRY(text_seal(&decoded, API_BODY_PADDING));
    return parse(&again, (text_span){decoded.data, decoded.size}, true);
}

const char *xml_attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return "";
}
