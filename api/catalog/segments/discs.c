#include "api/catalog/segments/discs.h"
#include "api/base/error.h"
#include "api/base/number.h"
#include "api/formats/csv/numbers.h"
#include "api/formats/json/values.h"
#include "core/exact/coordinates.h"

#include <strings.h>

#define PROPERTY_PREFIX "properties."
/* ground_reach takes a circle on the map for an ellipse on the ground, which a large one is only roughly. */
#define REACH_MARGIN 1.02

static bool parse_radius(text_span text, bool in_metres, double *radius) {
    return text.size > 0 && number_parse(text.data, text.data + text.size, radius) == text.data + text.size &&
           *radius >= 0 && *radius <= (in_metres ? DISC_MOST_METRES : TRIGON_MAX_MAGNITUDE);
}

static const char *range_of(bool in_metres) {
    return in_metres ? "a number from 0 to 10,000,000" : "a number from 0 to 2^120";
}

trigon_status radius_rule_read(trigon_context *context, const char *radius, const char *radius_m,
                               radius_rule *rule) {
    const char *text = radius_m ? radius_m : radius;
    *rule = (radius_rule){.is_given = text != NULL, .in_metres = radius_m != NULL};
    if (radius && radius_m)
        return REFUSE(context, PROBLEM_BAD_OPTION, NULL, "give `radius` or `radius_m`, not both");
    if (text && strncmp(text, PROPERTY_PREFIX, strlen(PROPERTY_PREFIX)) == 0)
        rule->property = text + strlen(PROPERTY_PREFIX);
    else if (text && !parse_radius(text_of(text), rule->in_metres, &rule->radius))
        return REFUSE(context, PROBLEM_BAD_OPTION, NULL, "`%s` must be %s, or properties.NAME; not `%.40s`",
                      radius_name(rule->in_metres), range_of(rule->in_metres), text);
    return TRIGON_OK;
}

bool disc_is_given(const geometry_set *set, const radius_rule *rule) {
    const geometry_feature *feature = set->features.items;
    return rule && set->is_point && set->paths.points.count == 1 &&
           (rule->is_given || feature->radius.data || feature->radius_m.data);
}

/* Letter case counts only where it decides. *value is absent if there is no such property. */
static trigon_status find_property(trigon_context *context, const geometry_feature *feature, const char *name,
                                   text_span id, text_span *value) {
    TRY(json_get_member(context, feature->properties, name, value));
    if (value->data || !feature->properties.data || *feature->properties.data != '{')
        return TRIGON_OK;
    json_scanner scanner = json_scan(context, feature->properties.data);
    TRY(json_open(&scanner, '{', "an object"));
    json_word member;
    member.text = text_of("");
    for (;;) {
        bool found;
        TRY(json_next_member(&scanner, &member, &found));
        if (!found)
            return TRIGON_OK;
        bool fits =
            member.text.size == strlen(name) && strncasecmp(member.text.data, name, member.text.size) == 0;
        if (fits && value->data)
            return REFUSE(context, PROBLEM_UNUSABLE, feature->at,
                          "Feature %.*s has several properties like `%.60s`; give the letter case of one",
                          TEXT_QUOTED(id), name);
        TRY(json_skip(&scanner, fits ? value : NULL));
    }
}

/* A number in a string counts, since tables often hold them so. */
static trigon_status read_radius(trigon_context *context, const geometry_set *set, const radius_rule *rule,
                                 text_span id, region_disc *disc) {
    const geometry_feature *feature = set->features.items;
    if (feature->radius.data && feature->radius_m.data)
        return REFUSE(context, PROBLEM_BAD_GEOMETRY, feature->at,
                      "Feature %.*s has both `radius` and `radius_m`", TEXT_QUOTED(id));
    text_span value = feature->radius.data ? feature->radius : feature->radius_m;
    disc->in_metres = value.data ? feature->radius_m.data != NULL : rule->in_metres;
    disc->radius = rule->radius;
    const char *name = value.data ? radius_name(disc->in_metres) : rule->property;
    if (!name)
        return TRIGON_OK;
    if (!value.data)
        TRY(find_property(context, feature, name, id, &value));
    if (!value.data)
        return REFUSE(context, PROBLEM_UNUSABLE, feature->at,
                      "Feature %.*s has no property `%.60s` for its radius", TEXT_QUOTED(id), name);
    text_span digits = *value.data == '"' ? (text_span){value.data + 1, value.size - 2} : value;
    cell_number number;
    if (set->has_unclear_numbers && *value.data == '"' && cell_read_number(digits, 0, &number) &&
        number.doubtful)
        return REFUSE(context, PROBLEM_UNUSABLE, feature->at,
                      "`%.30s` of Feature %.*s is unclear, as %.*s; say which marks decimals with "
                      "`decimal=point` or `decimal=comma`",
                      name, TEXT_QUOTED(id), TEXT_QUOTED(value));
    if (!parse_radius(digits, disc->in_metres, &disc->radius))
        return REFUSE(context, PROBLEM_UNUSABLE, feature->at, "`%.30s` of Feature %.*s must be %s; not %.*s",
                      name, TEXT_QUOTED(id), range_of(disc->in_metres), TEXT_QUOTED(value));
    return TRIGON_OK;
}

trigon_status disc_convert(trigon_context *context, crs_converter *converter, text_span id, const char *at,
                           region_disc *disc) {
    if (converter && !disc->in_metres && disc->radius > 0)
        return REFUSE(
            context, PROBLEM_UNUSABLE, at,
            "Feature %.*s has a `radius`, and would not be round in another coordinate system; only "
            "`radius_m` can be converted",
            TEXT_QUOTED(id));
    return converter_apply(context, converter, &disc->centre, 1, at);
}

static trigon_status place_on_earth(trigon_context *context, crs_converter *to_degrees, text_span id,
                                    const char *at, region_disc *disc) {
    trigon_point degrees = to_degrees ? converter_map(to_degrees, disc->centre) : disc->centre;
    if (point_fits_degrees(degrees))
        disc->degrees = (trigon_point){degrees.x, lesser(90, greater(-90, degrees.y))};
    else if (disc->in_metres)
        return REFUSE(context, PROBLEM_UNUSABLE, at, "Feature %.*s has a `radius_m`, but [%.9g,%.9g] is %s",
                      TEXT_QUOTED(id), disc->centre.x, disc->centre.y,
                      to_degrees ? "off the layer's map"
                                 : "not a longitude and then a latitude; give the layer a `crs`");
    if (!to_degrees || disc->radius == 0)
        return TRIGON_OK;
    ground_map map = converter_ground(to_degrees);
    ground_place place = {&map, disc->centre, earth_place_of(disc->degrees)};
    disc->map_reach = REACH_MARGIN * ground_reach(&place, disc->radius + 2 * RIM_METRES);
    if (!(disc->map_reach <= TRIGON_MAX_MAGNITUDE))
        return REFUSE(context, PROBLEM_UNUSABLE, at,
                      "the circle of Feature %.*s runs off the layer's map; upload it with to_crs=EPSG:4326",
                      TEXT_QUOTED(id));
    return context_spend(context, 3 * GROUND_STEPS);
}

trigon_status disc_read(trigon_context *context, const geometry_set *set, const radius_rule *rule,
                        disc_target target, text_span id, region_disc *disc) {
    const geometry_feature *feature = set->features.items;
    double height = set->paths.heights.count ? *set->paths.heights.items : NAN;
    *disc = (region_disc){*set->paths.points.items, {NAN, NAN}, .height = isfinite(height) ? height : NAN};
    TRY(read_radius(context, set, rule, id, disc));
    disc->radius = coordinate_flush(disc->radius);
    TRY(disc_convert(context, target.converter, id, feature->at, disc));
    disc->centre = point_flush(disc->centre);
    if (target.wraps && !disc->in_metres && fabs(disc->centre.x) + disc->radius > 180)
        return REFUSE(context, PROBLEM_UNUSABLE, feature->at,
                      "the circle of Feature %.*s passes the antimeridian, which takes `radius_m`",
                      TEXT_QUOTED(id));
    return disc->in_metres || disc->radius == 0
               ? place_on_earth(context, target.to_degrees, id, feature->at, disc)
               : TRIGON_OK;
}
