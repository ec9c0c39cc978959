/* LandXML 1.2, with one surface. */
#include "api/handlers/export/writers.h"

#define METRIC(unit)                                                                                         \
    "<Metric linearUnit=\"" unit "\" areaUnit=\"squareMeter\" volumeUnit=\"cubicMeter\" "                    \
    "temperatureUnit=\"celsius\" pressureUnit=\"milliBars\"/>"
#define IMPERIAL(unit)                                                                                       \
    "<Imperial linearUnit=\"" unit "\" areaUnit=\"squareFoot\" volumeUnit=\"cubicYard\" "                    \
    "temperatureUnit=\"fahrenheit\" pressureUnit=\"inchHG\"/>"

const char *const export_unit_words[] = {"meter", "foot", "USSurveyFoot", NULL};
static const char *const units[] = {METRIC("meter"), IMPERIAL("foot"), IMPERIAL("USSurveyFoot")};

static void add_node(chunked_writer *out, const char *before, const model_node *node) {
    chunked_add_exact(out, before, node->at.y);
    chunked_add_exact(out, " ", node->at.x);
    chunked_add_exact(out, " ", node->height);
}

/* Edges that follow each other make one line. */
static void write_breaklines(const mesh_model *model, chunked_writer *out) {
    const model_edge *edges = model->edges;
    chunked_line(out, "<SourceData><Breaklines>");
    for (size_t index = 0; index < model->edge_count; index++) {
        const uint32_t *ends = edges[index].nodes;
        if (index == 0 || edges[index - 1].nodes[1] != ends[0])
            add_node(out, "<Breakline brkType=\"standard\"><PntList3D>", &model->nodes.items[ends[0]]);
        add_node(out, " ", &model->nodes.items[ends[1]]);
        if (index + 1 == model->edge_count || edges[index + 1].nodes[0] != ends[1])
            chunked_add(out, "</PntList3D></Breakline>");
        chunked_end_line(out);
    }
    chunked_line(out, "</Breaklines></SourceData>");
}

static void write_definition(const mesh_model *model, chunked_writer *out) {
    const model_node *nodes = model->nodes.items;
    chunked_line(out, "<Definition surfType=\"TIN\">\n<Pnts>");
    for (size_t node = 0; node < model->nodes.count; node++) {
        chunked_add_labels(out, "<P id=\"", &nodes[node].vertex, 1, 0);
        add_node(out, "\">", &nodes[node]);
        chunked_add(out, "</P>");
        chunked_end_line(out);
    }
    chunked_line(out, "</Pnts>\n<Faces>");
    for (size_t element = 0; element < model->element_count; element++) {
        for (size_t corner = 0; corner < 3; corner++)
            chunked_add_labels(out, corner ? " " : "<F>",
                               &nodes[model_element(model, element)[corner]].vertex, 1, 0);
        chunked_add(out, "</F>");
        chunked_end_line(out);
    }
    chunked_line(out, "</Faces>\n</Definition>");
}

/* The schema requires a date. It is a fixed one, so that a version of a mesh always has the same bytes. */
void export_write_landxml(const mesh_model *model, chunked_writer *out) {
    if (!model->unit.is_given)
        call_warn(out->call, "assumed_unit",
                  "the file says that lengths are metres; `linear_unit` names others");
    chunked_line(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>");
    chunked_line(out, "<LandXML xmlns=\"http://www.landxml.org/schema/LandXML-1.2\" version=\"1.2\" "
                      "date=\"1970-01-01\" time=\"00:00:00\">");
    chunked_line(out, "<Units>%s</Units>", units[model->unit.choice]);
    /* A mesh's name has only letters, digits and a few marks, none of which is special in XML. */
    chunked_add(out, "<Surfaces>\n<Surface name=\"");
    chunked_add(out, *out->call->name ? out->call->name : "mesh");
    chunked_line(out, "\" desc=\"%s\">", model->title);
    if (model->edge_count > 0)
        write_breaklines(model, out);
    write_definition(model, out);
    chunked_line(out, "</Surface>\n</Surfaces>\n</LandXML>");
}
