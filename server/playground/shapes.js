// Plane geometry for drawing and picking, so none of it is exact. Answers are the server's job.
/** @import {Box, Point, Polygon, Region, Ring} from "./types.js" */

const CIRCLE_STEPS = 720;

/** @param {Point} point @param {Point} step @returns {Point} */
export const add = (point, step, times = 1) => [point[0] + times * step[0], point[1] + times * step[1]];

/** @param {Point} from @param {Point} to */
export const distance = (from, to) => Math.hypot(to[0] - from[0], to[1] - from[1]);

/** With no points, the box is empty and meets nothing. @param {Point[]} points @returns {Box} */
export function boxOf(points) {
    const box = [Infinity, Infinity, -Infinity, -Infinity];
    for (const point of points)
        for (let axis = 0; axis < 2; axis++) {
            box[axis] = Math.min(box[axis], point[axis]);
            box[axis + 2] = Math.max(box[axis + 2], point[axis]);
        }
    return box;
}

/** @param {Box} box @returns {Ring} */
export function cornersOf([left, bottom, right, top]) {
    return left > right
        ? []
        : [
              [left, bottom],
              [right, bottom],
              [right, top],
              [left, top],
          ];
}

/** Round all of them, and never empty. @param {{box: Box}[]} things @returns {Box} */
export function frameOf(things) {
    const box = boxOf(things.flatMap((thing) => cornersOf(thing.box)));
    return box[0] > box[2] ? [0, 0, 1, 1] : box;
}

/** @param {Box} box @returns {Point} */
export const centreOf = (box) => [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];

/** @param {Box} box */
export const sizeOf = (box) => Math.max(box[2] - box[0], box[3] - box[1]) || 1;

/** @param {Box} box @param {number} share Of its size, on each side. @returns {Box} */
export const widen = (box, share) => box.map((edge, side) => edge + sizeOf(box) * (side < 2 ? -share : share));

/** @param {Box} a @param {Box} b */
export const boxesMeet = (a, b) => a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];

/** @param {Box} outer @param {Box} inner */
export const encloses = (outer, inner) => inner.every((edge, side) => (side < 2 ? 1 : -1) * (edge - outer[side]) >= 0);

/** @param {Box} box */
export const fitsDegrees = (box) => encloses([-360, -90.001, 360, 90.001], box);

/**
 * Rounds to a power of ten no larger than `step`, to keep commands short.
 * @param {number} value @param {number} step
 */
export function roundTo(value, step) {
    return Number(value.toFixed(Math.min(100, Math.max(0, Math.ceil(-Math.log10(step))))));
}

/** @param {Pick<Region, "polygons" | "lines" | "points">} region */
export const verticesOf = ({ polygons, lines, points }) => [...polygons.flat(2), ...lines.flat(), ...points];

/** @param {any} geometry @param {Region} region */
function collect(geometry, region) {
    for (const member of geometry?.geometries ?? []) collect(member, region);
    if (!geometry?.coordinates?.length) return;
    for (const part of geometry.type.startsWith("Multi") ? geometry.coordinates : [geometry.coordinates]) {
        if (geometry.type.endsWith("Polygon")) region.polygons.push(part);
        else if (geometry.type.endsWith("LineString")) region.lines.push(part);
        else region.points.push(part);
    }
}

/** @param {any} feature GeoJSON as the server writes it. @returns {Region} */
export function regionOf(feature) {
    /** @type {Region} */
    const region = { index: feature.index, feature, polygons: [], lines: [], points: [], box: [] };
    collect(feature.geometry, region);
    if (feature.radius) {
        const turn = (/** @type {number} */ step) => (2 * Math.PI * step) / CIRCLE_STEPS;
        const rim = Array.from({ length: CIRCLE_STEPS }, (_, step) => [Math.cos(turn(step)), Math.sin(turn(step))]);
        region.polygons.push([rim.map((spoke) => add(region.points[0], spoke, feature.radius))]);
    }
    region.box = boxOf(verticesOf(region));
    return region;
}

/** @param {any} geometry @param {(point: Point) => Point} move @returns {any} */
export function mapGeometry(geometry, move) {
    if (Array.isArray(geometry))
        return typeof geometry[0] === "number" ? move(geometry) : geometry.map((part) => mapGeometry(part, move));
    if (!geometry) return geometry;
    const member = geometry.geometries ? "geometries" : "coordinates";
    return { type: geometry.type, [member]: mapGeometry(geometry[member], move) };
}

/** @param {Ring} ring @returns {Point[][]} */
export const edgesOf = (ring) => ring.map((corner, index) => [corner, ring[(index + 1) % ring.length]]);

/** @param {Polygon} polygon @param {Point} point */
export function holds(polygon, [x, y]) {
    let inside = false;
    for (const [[x0, y0], [x1, y1]] of polygon.flatMap(edgesOf))
        if (y0 > y !== y1 > y && x < x0 + ((y - y0) / (y1 - y0)) * (x1 - x0)) inside = !inside;
    return inside;
}

/** Whether two edges have a point in common. @param {Point[]} first @param {Point[]} second */
export function edgesMeet(first, second) {
    /** @param {Point[]} edge @param {Point} point */
    const side = ([a, b], [x, y]) => Math.sign((b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0]));
    /** @param {Point[]} edge @param {Point[]} other */
    const straddles = (edge, other) => side(edge, other[0]) * side(edge, other[1]) <= 0;
    return straddles(first, second) && straddles(second, first) && boxesMeet(boxOf(first), boxOf(second));
}
