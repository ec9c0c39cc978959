/* The elements of an XML document, by expat. A document with a DOCTYPE is refused, so no entity is expanded
 * and nothing is fetched. */
#ifndef TRIGON_API_SURVEY_XML_H
#define TRIGON_API_SURVEY_XML_H

#include "api/base/error.h"
#include "api/base/text.h"

/* Names have lost their prefixes, and all text is UTF-8. */
typedef struct xml_visitor {
    /* Sets *wants_text to get the element's text at its end. */
    trigon_status (*start)(void *data, const char *name, const char **attributes, bool *wants_text);
    /* The text is absent unless it was wanted. A zero byte follows it. */
    trigon_status (*end)(void *data, const char *name, text_span text);
    void *data;
} xml_visitor;

/* `is_decoded` says that the file is UTF-8, whatever it declares. A refusal names its line, a visitor's too.
 */
trigon_status xml_read(trigon_context *context, text_span file, bool is_decoded, const xml_visitor *visitor);

/* The value, or an empty string. */
const char *xml_attribute(const char **attributes, const char *name);

#endif
