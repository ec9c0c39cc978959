/* Binary glTF 2.0. Its axes are east, up and south, and its numbers float32. So that a survey keeps its
 * shape, positions are relative to an origin nearby, which is the node's translation. */
#include "api/formats/json/writer.h"
#include "api/handlers/export/writers.h"
#include "api/handlers/request/array_writer.h"

#include <math.h>

enum {
    GLB_MAGIC = 0x46546C67,
    GLB_JSON = 0x4E4F534A,
    GLB_BINARY = 0x004E4942,
};

typedef struct {
    float position[3], normal[3], uv[2];
} glb_vertex;

typedef struct {
    double axes[3];
} triple;

typedef struct {
    triple least, most, origin;
} glb_frame;

static triple place_of(const mesh_model *model, size_t index) {
    const model_node *node = &model->nodes.items[index];
    return (triple){{node->at.x, node->height, 0 - node->at.y}};
}

/* An axis is moved only if the mesh is further from 0 than it is large. */
static glb_frame frame_of(const mesh_model *model) {
    glb_frame frame = {.least = place_of(model, 0), .most = place_of(model, 0)};
    double *least = frame.least.axes, *most = frame.most.axes, size = 0;
    for (size_t node = 0; node < model->nodes.count; node++)
        for (size_t axis = 0; axis < 3; axis++) {
            least[axis] = fmin(least[axis], place_of(model, node).axes[axis]);
            most[axis] = fmax(most[axis], place_of(model, node).axes[axis]);
        }
    for (size_t axis = 0; axis < 3; axis++)
        size = fmax(size, most[axis] - least[axis]);
    for (size_t axis = 0; axis < 3; axis++) {
        double middle = (least[axis] + most[axis]) / 2;
        if (fabs(middle) > size)
            frame.origin.axes[axis] = size >= 1 ? round(middle) : middle;
    }
    return frame;
}

/* Each node's is the sum of its triangles', weighted by their areas. */
static trigon_status sum_normals(trigon_context *context, const mesh_model *model, triple *normals) {
    for (size_t element = 0; element < model->element_count; element++) {
        const uint32_t *corners = model_element(model, element);
        triple a = place_of(model, corners[0]), b = place_of(model, corners[1]),
               c = place_of(model, corners[2]);
        for (size_t axis = 0; axis < 3; axis++) {
            size_t u = (axis + 1) % 3, v = (axis + 2) % 3;
            double part = (b.axes[u] - a.axes[u]) * (c.axes[v] - a.axes[v]) -
                          (b.axes[v] - a.axes[v]) * (c.axes[u] - a.axes[u]);
            for (size_t corner = 0; corner < 3; corner++)
                normals[corners[corner]].axes[axis] += part;
        }
        TRY(context_spend(context, 1));
    }
    return TRIGON_OK;
}

/* A texture covers the bounding box, with its top to the north. */
static glb_vertex vertex_of(const glb_frame *frame, triple place, triple normal) {
    glb_vertex vertex;
    double length = hypot(hypot(normal.axes[0], normal.axes[1]), normal.axes[2]);
    for (size_t axis = 0; axis < 3; axis++) {
        vertex.position[axis] = (float)(place.axes[axis] - frame->origin.axes[axis]);
        vertex.normal[axis] = (float)(length > 0 ? normal.axes[axis] / length : axis == 1);
    }
    for (size_t axis = 0; axis < 3; axis += 2)
        vertex.uv[axis / 2] = (float)((place.axes[axis] - frame->least.axes[axis]) /
                                      (frame->most.axes[axis] - frame->least.axes[axis]));
    return vertex;
}

/* With an origin, it writes a position as the file has it. */
static void write_triple(text_buffer *out, const char *name, triple value, const triple *origin) {
    json_begin_array(out, name);
    for (size_t axis = 0; axis < 3; axis++)
        json_write_number(out, NULL,
                          origin ? (float)(value.axes[axis] - origin->axes[axis]) : value.axes[axis]);
    json_end_array(out);
}

static void begin_accessor(text_buffer *out, const char *members, size_t count) {
    json_begin_object(out, NULL);
    text_add(out, members);
    json_write_integer(out, "count", count);
}

/* 5126 is float32 and 5125 uint32; 34962 is a buffer of vertices and 34963 one of indices. */
static void write_json(const mesh_model *model, const glb_frame *frame, size_t vertex_bytes,
                       size_t index_bytes, text_buffer *out) {
    text_add(
        out,
        "{\"asset\":{\"version\":\"2.0\",\"generator\":\"Trigon\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],"
        "\"materials\":[{\"pbrMetallicRoughness\":{\"metallicFactor\":0},\"doubleSided\":true}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0,\"NORMAL\":1,\"TEXCOORD_0\":2},"
        "\"indices\":3,\"material\":0}]}],\"nodes\":[{\"mesh\":0");
    write_triple(out, "translation", frame->origin, NULL);
    text_add(out, "}],\"accessors\":[");
    begin_accessor(out, "\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC3\"", model->nodes.count);
    write_triple(out, "min", frame->least, &frame->origin);
    write_triple(out, "max", frame->most, &frame->origin);
    json_end_object(out);
    begin_accessor(out, "\"bufferView\":0,\"byteOffset\":12,\"componentType\":5126,\"type\":\"VEC3\"",
                   model->nodes.count);
    json_end_object(out);
    begin_accessor(out, "\"bufferView\":0,\"byteOffset\":24,\"componentType\":5126,\"type\":\"VEC2\"",
                   model->nodes.count);
    json_end_object(out);
    begin_accessor(out, "\"bufferView\":1,\"componentType\":5125,\"type\":\"SCALAR\"",
                   3 * model->element_count);
    text_add(out, "}],\"bufferViews\":[{\"buffer\":0,\"target\":34962");
    json_write_integer(out, "byteStride", sizeof(glb_vertex));
    json_write_integer(out, "byteLength", vertex_bytes);
    text_add(out, "},{\"buffer\":0,\"target\":34963");
    json_write_integer(out, "byteOffset", vertex_bytes);
    json_write_integer(out, "byteLength", index_bytes);
    text_add(out, "}],\"buffers\":[{");
    json_write_integer(out, "byteLength", vertex_bytes + index_bytes);
    text_add(out, "}]}");
    text_add_span(out, (text_span){"   ", -out->size % 4});
}

static trigon_status add_bytes(chunked_writer *out, const void *bytes, size_t size) {
    text_add_span(out->text, (text_span){bytes, size});
    return call_send_if_full(out->call, out->text);
}

static trigon_status write_file(const mesh_model *model, chunked_writer *out) {
    trigon_context *context = out->call->context;
    size_t vertex_bytes = model->nodes.count * sizeof(glb_vertex);
    size_t index_bytes = 3 * model->element_count * sizeof(uint32_t);
    glb_frame frame = frame_of(model);
    SCOPED text_buffer json = {.context = context};
    write_json(model, &frame, vertex_bytes, index_bytes, &json);
    TRY(json.status);
    size_t total = 7 * sizeof(uint32_t) + json.size + vertex_bytes + index_bytes;
    if (total > LIMIT_REPLY_BYTES)
        return reply_refuse_size(context);
    SCOPED triple *normals = NULL;
    TRY(ALLOCATE_ZEROED(context, &normals, model->nodes.count));
    TRY(sum_normals(context, model, normals));
    const uint32_t head[] = {GLB_MAGIC, 2, (uint32_t)total, (uint32_t)json.size, GLB_JSON};
    const uint32_t binary_head[] = {(uint32_t)(vertex_bytes + index_bytes), GLB_BINARY};
    TRY(add_bytes(out, head, sizeof head));
    TRY(add_bytes(out, json.data, json.size));
    TRY(add_bytes(out, binary_head, sizeof binary_head));
    for (size_t node = 0; node < model->nodes.count; node++) {
        glb_vertex vertex = vertex_of(&frame, place_of(model, node), normals[node]);
        TRY(add_bytes(out, &vertex, sizeof vertex));
    }
    for (size_t element = 0; element < model->element_count; element++)
        TRY(add_bytes(out, model_element(model, element), 3 * sizeof(uint32_t)));
    return TRIGON_OK;
}

void export_write_glb(const mesh_model *model, chunked_writer *out) {
    out->text->status = write_file(model, out);
}
