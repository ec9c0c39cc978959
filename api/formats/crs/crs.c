#include "api/formats/crs/crs.h"
#include "api/base/error.h"
#include "api/formats/crs/proj_context.h"
#include "api/limits.h"

#include <ctype.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <xxhash.h>

#define RECENT_SYSTEMS 256
/* PROJ's confidence that two systems differ at most in their names. */
#define EQUIVALENT 70
#define CODE_BYTES 128

coordinate_system crs_wgs84 = {{.references = 1}, CRS_DEGREES, "EPSG:4326"};

/* A direct-mapped cache, by the hash of the text. */
static pthread_mutex_t recent_lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    XXH128_hash_t hash;
    coordinate_system *system;
} recent[RECENT_SYSTEMS];

static void destroy_system(shared_object *object) {
    free(object);
}

trigon_status crs_create(trigon_context *context, const char *name, crs_kind kind,
                         coordinate_system **created) {
    size_t size = strnlen(name, LIMIT_CRS_BYTES);
    coordinate_system *system = calloc(1, sizeof *system + size + 1);
    if (!system)
        return CONTEXT_FAIL(context, TRIGON_NO_MEMORY, "there is no memory for a coordinate system");
    char *copy = memcpy(system + 1, name, size);
    text_replace_bad_utf8(copy);
    *system = (coordinate_system){{1, 0, destroy_system}, name[size] ? CRS_UNKNOWN : kind, copy};
    *created = system;
    return TRIGON_OK;
}

/* Given any other words, PROJ would take the system whose name is most like them. */
static PJ *parse(PJ_CONTEXT *proj, const char *text) {
    text += strspn(text, " \t\r\n");
    if (strcasecmp(text, "WGS84") == 0 || strcasecmp(text, "WGS 84") == 0 || strcasecmp(text, "CRS84") == 0)
        return proj_create(proj, crs_wgs84.name);
    if (strncasecmp(text, "+init=", 6) == 0 && !strchr(text, ' '))
        text += 6;
    if (strstr(text, "proj=") && !strpbrk(text, "[{")) {
        char definition[LIMIT_CRS_BYTES + sizeof " +type=crs"];
        (void)snprintf(definition, sizeof definition, "%s +type=crs", text);
        return proj_create(proj, definition);
    }
    if (strchr(text, '['))
        return *text == '{' ? proj_create(proj, text) : proj_create_from_wkt(proj, text, NULL, NULL, NULL);
    if (strncasecmp(text, "urn:", 4) == 0 || strstr(text, "://www.opengis.net/def/crs/"))
        return proj_create(proj, text);
    char authority[CODE_BYTES] = "EPSG", code[CODE_BYTES];
    const char *colon = strrchr(text, ':');
    size_t size = colon ? strcspn(text, ":") : 0;
    for (size_t at = 0; colon && at <= size && at + 1 < sizeof authority; at++)
        authority[at] = (char)(at < size ? toupper((unsigned char)text[at]) : 0);
    (void)snprintf(code, sizeof code, "%s", colon ? colon + 1 : text);
    code[strcspn(code, "+ ")] = '\0'; /* a system of heights may follow */
    return proj_create_from_database(proj, authority, code, PJ_CATEGORY_CRS, false, NULL);
}

static crs_kind kind_of(PJ_CONTEXT *proj, const PJ *system) {
    SCOPED_PJ PJ *base = proj_get_type(system) == PJ_TYPE_BOUND_CRS ? proj_get_source_crs(proj, system)
                                                                    : proj_clone(proj, system);
    PJ_TYPE type = proj_get_type(base);
    if (type == PJ_TYPE_PROJECTED_CRS)
        return CRS_PROJECTED;
    if (type != PJ_TYPE_GEOGRAPHIC_2D_CRS && type != PJ_TYPE_GEOGRAPHIC_3D_CRS)
        return CRS_UNKNOWN;
    SCOPED_PJ PJ *meridian = proj_get_prime_meridian(proj, base);
    SCOPED_PJ PJ *axes = proj_crs_get_coordinate_system(proj, base);
    double offset = 0, radians = 0;
    proj_prime_meridian_get_parameters(proj, meridian, &offset, NULL, NULL);
    proj_cs_get_axis_info(proj, axes, 0, NULL, NULL, NULL, &radians, NULL, NULL, NULL);
    bool is_plain = offset == 0 && fabs(proj_todeg(radians) - 1) < 1e-9 && !proj_crs_is_derived(proj, base);
    return is_plain ? CRS_DEGREES : CRS_PROJECTED;
}

static void write_code(const PJ *system, char code[CODE_BYTES]) {
    if (proj_get_id_code(system, 0))
        (void)snprintf(code, CODE_BYTES, "%s:%s", proj_get_id_auth_name(system, 0),
                       proj_get_id_code(system, 0));
}

/* Leaves `code` alone if no listed system is equivalent. A definition's own claim to a code is not enough. */
static void identify(PJ_CONTEXT *proj, const PJ *system, char code[CODE_BYTES]) {
    int *confidences = NULL;
    PJ_OBJ_LIST *candidates = proj_identify(proj, system, NULL, NULL, &confidences);
    for (int index = candidates ? proj_list_get_count(candidates) : 0; index-- > 0;) {
        SCOPED_PJ PJ *candidate = proj_list_get(proj, candidates, index);
        if (confidences[index] >= EQUIVALENT && confidences[index] == confidences[0])
            write_code(candidate, code);
    }
    proj_int_list_destroy(confidences);
    proj_list_destroy(candidates);
}

static trigon_status look_up(trigon_context *context, const char *text, coordinate_system **found) {
    SCOPED_BY(confined_proj_free) PJ_CONTEXT *proj = NULL;
    TRY(confined_proj_create(context, &proj));
    SCOPED_PJ PJ *whole = strlen(text) <= LIMIT_CRS_BYTES ? parse(proj, text) : NULL;
    bool has_heights = whole && proj_get_type(whole) == PJ_TYPE_COMPOUND_CRS;
    SCOPED_PJ PJ *horizontal = has_heights ? proj_crs_get_sub_crs(proj, whole, 0) : NULL;
    const PJ *system = has_heights ? horizontal : whole;
    crs_kind kind = system ? kind_of(proj, system) : CRS_UNKNOWN;
    if (kind == CRS_UNKNOWN)
        return crs_create(context, text, kind, found);
    char code[CODE_BYTES] = "";
    if (!strpbrk(text, "[="))
        write_code(system, code);
    else if (proj_get_type(system) != PJ_TYPE_BOUND_CRS || strchr(text, '['))
        identify(proj, system, code);
    if (strcmp(code, "OGC:CRS84") == 0)
        return crs_create(context, crs_wgs84.name, kind, found);
    const char *name =
        *code ? code : proj_as_wkt(proj, system, PJ_WKT2_2019, (const char *[]){"MULTILINE=NO", NULL});
    return crs_create(context, name ? name : text, name ? kind : CRS_UNKNOWN, found);
}

trigon_status crs_find(trigon_context *context, const char *text, coordinate_system **found) {
    XXH128_hash_t hash = XXH3_128bits(text, strlen(text));
    size_t slot = hash.low64 % RECENT_SYSTEMS;
    pthread_mutex_lock(&recent_lock);
    *found = XXH128_isEqual(recent[slot].hash, hash) ? crs_retain(recent[slot].system) : NULL;
    pthread_mutex_unlock(&recent_lock);
    if (*found)
        return TRIGON_OK;
    TRY(look_up(context, text, found));
    pthread_mutex_lock(&recent_lock);
    crs_release(&recent[slot].system);
    recent[slot].hash = hash;
    recent[slot].system = crs_retain(*found);
    pthread_mutex_unlock(&recent_lock);
    return TRIGON_OK;
}

trigon_status crs_require(trigon_context *context, const char *option, const char *text,
                          coordinate_system **found) {
    if (!text)
        return TRIGON_OK;
    TRY(crs_find(context, text, found));
    if (crs_kind_of(*found) != CRS_UNKNOWN)
        return TRIGON_OK;
    return REFUSE(
        context, PROBLEM_BAD_OPTION, NULL,
        "`%s` is `%.60s`, which is no geographic or projected coordinate system that PROJ knows; give "
        "a code such as EPSG:2263",
        option, text);
}
