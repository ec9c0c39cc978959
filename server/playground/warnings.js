// Warnings in a person's words. A code that is not here keeps the server's own sentence.
/** @import {Doubts, Exchange, Repairs} from "./types.js" */
import { formatPoint } from "./page.js";

/** @type {Record<string, string | undefined>} */
const WORDS = {
    self_intersection: "Its outline crosses or touches itself. Ground that it circles twice counts as outside.",
    overlapping_edges: "Its outline runs back along itself.",
    short_ring: "One of its outlines has fewer than three corners.",
    hole_outside_shell: "One of its holes lies outside it, and counts as more ground.",
    overlapping_holes: "Two of its holes overlap, and the overlap counts as ground.",
    overlapping_parts: "Two of its parts overlap. The overlap counts once.",
    no_area: "It has no area.",
    no_polygon: "It is not a polygon, so nothing is inside it.",
    no_size: "It has neither area nor length.",
    empty_shape: "It has no corners, so it meets nothing.",
    radius_ignored: "Its radius is not used here, so it counts as a point.",
    duplicate_id: "An earlier one has the same id.",
    near_miss: "A corner misses an edge by a hair. To weld them, read the file with an option such as snap=0.001.",
    antimeridian:
        "An edge goes the long way round the world. If it should cross 180°, read the regions with the option " +
        "antimeridian=wrap.",
    vertex_limit: "Refinement stopped at the limit on vertices.",
    unrefinable: "The edges are too close together here for well-shaped triangles.",
    surface_changed: "Added points moved the surface.",
    collinear: "All the points lie on one line, so there are no triangles.",
    looks_like_degrees: "The points look like longitude and latitude, but the regions are not in degrees.",
    out_of_range: "Some coordinates should be a longitude and a latitude, and cannot be.",
    off_the_map: "Some points are beyond the regions' projection, so only those that match are drawn.",
    skipped_rows: "Some rows could not be read, and were passed over.",
    skipped_cells: "Some cells could not be read, and were passed over.",
    odd_columns: "The columns that were read as x and y are not named alike. Check that they are the right ones.",
    long_rows: "Some rows have more cells than the header, so their coordinates may be in the wrong columns.",
    mixed_encodings: "The file is not UTF-8, and the added names are. Accents may look wrong.",
    lost_characters: "The file's encoding lacks some letters of the added names. They became question marks.",
    assumed_unit: "The file says that lengths are in metres, which the page cannot know.",
    straight_midside: "Some nodes were left off their arcs, since they would fold an element over.",
    no_time_zone: "Some times have no time zone, and were read as UTC.",
    no_id_column: "No column names the vehicle, so all the rows are one route.",
    lone_fixes: "No two rows name the same vehicle, so each row is a route of its own.",
    stale_fix: "Some positions have the time of an earlier one, and were passed over.",
    looks_like_milliseconds: "The times look like milliseconds, but were read as seconds.",
    unknown_datum_shift: "No shift between the two datums is known, so places may be off by hundreds of metres.",
};

/** A reply that is not JSON has only the codes. @param {Exchange} exchange @returns {Repairs} */
export function headerWarnings({ response }) {
    const codes = response?.headers.get("Trigon-Warnings")?.split(/,\s*/) ?? [];
    return { warnings: codes.map((code) => ({ code })) };
}

/**
 * @param {Repairs} repairs
 * @param {string} whole What a warning is about if it names no region.
 * @param {(index: number) => string} nameOf
 * @returns {Doubts}
 */
export function doubtsOf({ warnings = [], warning_count: count = warnings.length }, whole, nameOf = () => whole) {
    const lines = warnings.map(({ code, detail, region, at }) => {
        const subject = region === undefined ? whole : nameOf(region);
        const sentence = WORDS[code] ?? detail ?? code.replaceAll("_", " ");
        return `${subject}${at ? `, at ${formatPoint(at)}` : ""}: ${sentence}`;
    });
    return { lines, count };
}

/** The doubts about reading a file, as against those about its regions. @param {Repairs} repairs @returns {Repairs} */
export const aboutFile = ({ warnings = [] }) => ({ warnings: warnings.filter(({ region }) => region === undefined) });
