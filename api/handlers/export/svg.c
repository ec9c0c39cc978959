#include "api/handlers/export/svg.h"

#include <math.h>

#define PAGE_SIZE 1000.0
#define MARGIN 10.0
/* About what float32 resolves at the far side of the page. */
#define STEPS_PER_UNIT 1e4

static const char *const colours[] = {"#9ecfe8", "#f6c48f", "#a9dbb0", "#f2a9b4",
                                      "#c5b6ea", "#f1e08e", "#93d8d0"};

static void add_length(svg_drawing *drawing, const char *before, double length) {
    chunked_add_exact(drawing->out, before, round(length * STEPS_PER_UNIT) / STEPS_PER_UNIT);
}

static void add_point(svg_drawing *drawing, const char *before, trigon_point point) {
    add_length(drawing, before, (point.x - drawing->box.min.x) * drawing->scale);
    add_length(drawing, ",", (drawing->box.max.y - point.y) * drawing->scale);
}

/* XML has no way to write most control characters, U+FFFE or U+FFFF. They become U+FFFD. */
static void add_text(svg_drawing *drawing, text_span text) {
    for (size_t index = 0; index < text.size; index++) {
        const char *at = text.data + index;
        if (*at == '<' || *at == '>' || *at == '&') {
            chunked_add_integer(drawing->out, "&#", (size_t)*at, 0);
            chunked_add(drawing->out, ";");
        } else if ((unsigned char)*at < ' ' && *at != '\t' && *at != '\n') {
            chunked_add(drawing->out, "\uFFFD");
        } else if (text.size - index >= 3 && memcmp(at, "\xEF\xBF", 2) == 0 && (unsigned char)at[2] >= 0xBE) {
            chunked_add(drawing->out, "\uFFFD");
            index += 2;
        } else {
            text_add_span(drawing->out->text, (text_span){at, 1});
        }
    }
}

static void end_line_with(svg_drawing *drawing, const char *markup) {
    chunked_add(drawing->out, markup);
    chunked_end_line(drawing->out);
}

void svg_include(svg_drawing *drawing, trigon_point point) {
    trigon_box box = drawing->has_box ? drawing->box : (trigon_box){point, point};
    drawing->box = (trigon_box){{fmin(box.min.x, point.x), fmin(box.min.y, point.y)},
                                {fmax(box.max.x, point.x), fmax(box.max.y, point.y)}};
    drawing->has_box = true;
}

void svg_begin(svg_drawing *drawing, const char *description, size_t shape_count) {
    double width = drawing->box.max.x - drawing->box.min.x, height = drawing->box.max.y - drawing->box.min.y;
    drawing->scale = width > 0 || height > 0 ? PAGE_SIZE / fmax(width, height) : 1;
    double stroke = fmin(1, 40 / sqrt((double)shape_count + 1));
    add_length(drawing, "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"", -MARGIN);
    add_length(drawing, " ", -MARGIN);
    add_length(drawing, " ", width * drawing->scale + 2 * MARGIN);
    add_length(drawing, " ", height * drawing->scale + 2 * MARGIN);
    chunked_add_exact(drawing->out, "\" data-left=\"", drawing->box.min.x);
    chunked_add_exact(drawing->out, "\" data-top=\"", drawing->box.max.y);
    chunked_add_exact(drawing->out, "\" data-scale=\"", drawing->scale);
    add_length(drawing, "\" stroke-width=\"", stroke);
    end_line_with(drawing, "\" stroke=\"#22344a\" stroke-linejoin=\"round\" stroke-linecap=\"round\">");
    chunked_add(drawing->out, "<desc>");
    add_text(drawing, text_of(description));
    end_line_with(drawing, "</desc>");
    add_length(drawing, "<style>polyline{stroke-width:", 2.5 * stroke);
    end_line_with(drawing, "px}</style>");
}

void svg_end(svg_drawing *drawing) {
    end_line_with(drawing, "</svg>");
}

void svg_begin_region(svg_drawing *drawing, size_t region, text_span title) {
    chunked_add_integer(drawing->out, "<g id=\"region-", region, 0);
    end_line_with(drawing, "\">");
    if (!title.data)
        return;
    chunked_add(drawing->out, "<title>");
    add_text(drawing, title);
    end_line_with(drawing, "</title>");
}

void svg_end_region(svg_drawing *drawing) {
    end_line_with(drawing, "</g>");
}

void svg_add_polygon(svg_drawing *drawing, const trigon_point *points, size_t count, size_t colour) {
    for (size_t index = 0; index < count; index++)
        add_point(drawing, index ? " " : "<polygon points=\"", points[index]);
    chunked_add(drawing->out, "\" fill=\"");
    chunked_add(drawing->out, colours[colour % (sizeof colours / sizeof *colours)]);
    end_line_with(drawing, "\"/>");
}

void svg_add_line(svg_drawing *drawing, trigon_point from, trigon_point to) {
    add_point(drawing, "<polyline points=\"", from);
    add_point(drawing, " ", to);
    end_line_with(drawing, "\"/>");
}

void svg_add_polyline(svg_drawing *drawing, const trigon_point *points, size_t count, text_span title) {
    for (size_t index = 0; index < count; index++)
        add_point(drawing, index ? " " : "<polyline points=\"", points[index]);
    chunked_add(drawing->out, "\" fill=\"none\"><title>");
    add_text(drawing, title);
    end_line_with(drawing, "</title></polyline>");
}
