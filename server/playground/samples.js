// What each view starts with.
/** @import {Box, Point, Ring, Source, Work} from "./types.js" */
import { roundTo, sizeOf } from "./shapes.js";

/** @param {string} name @param {object} geometry @returns {Source} */
const sample = (name, geometry) => ({ name, text: JSON.stringify(geometry), sample: true });

/** @param {string} pairs Such as "0,0 4,0 0,3". @returns {Ring} */
const ring = (pairs) => pairs.split(" ").map((pair) => pair.split(",").map(Number));

/** @param {Ring[]} rings */
const polygon = (...rings) => ({ type: "Polygon", coordinates: rings.map((open) => [...open, open[0]]) });

/** @param {Point} centre @param {number} count @param {number[]} radii Taken in turn. @returns {Ring} */
function wheel([x, y], count, ...radii) {
    return Array.from({ length: count }, (_, index) => {
        const [angle, radius] = [(2 * Math.PI * index) / count, radii[index % radii.length]];
        return [x + radius * Math.sin(angle), y + radius * Math.cos(angle)].map((at) => roundTo(at, radius / 200));
    });
}

/** @param {string} name @param {Ring[]} rings */
const feature = (name, ...rings) => ({ type: "Feature", properties: { name }, geometry: polygon(...rings) });

const island = sample("A sample island", {
    type: "FeatureCollection",
    features: [
        feature("Harbour", ring("0,3 2,0 6,1 5,3 8,4 7,7 3,8 1,6")),
        feature("Old Town", ring("8,4 10,1 14,0 16,3 13,6 10,8 7,7")),
        feature("Lakeside", ring("3,8 7,7 10,8 11,12 7,14 2,12"), ring("5,10 7,9 9,11 6,12")),
        feature("Hills", ring("10,8 13,6 16,3 20,5 18,8 20,11 15,13 11,12")),
    ],
});

const cities = ring("2.35,48.85 -47.88,-15.79 36.82,-1.29 77.21,28.61 -104.99,39.74 133.88,-23.7 -30,20");

const cave = sample(
    "A sample cave",
    ring(
        "0,4 3,0 8,1 9,5 12,2 17,0 22,2 21,6 25,5 28,9 26,14 21,16 19,12 23,11 22,9 17,9 16,5 13,7 15,11 " +
            "16,15 11,16 9,12 6,15 1,14 0,10 5,10 6,7 4,5",
    ),
);

const cup = sample("A sample cup", ring("-9,-5 7,-5 9,-1 8,5 5,5 5,0 2,-2 -3,-2 -5,1 -4,5 -8,4"));

/** @param {number} radius */
export const star = (radius) => sample("A sample star", wheel([0, 0], 12, radius, radius * 0.55));

const bracket = sample(
    "A sample bracket",
    polygon(
        ring("0,2 2,0 38,0 40,2 40,9 38,11 22,11 19,11.5 16.5,13 15,15.5 14.5,18 14.5,22 12.5,24 2,24 0,22"),
        wheel([7, 17.5], 24, 3),
        wheel([33.5, 5.5], 24, 2.5),
        wheel([7, 6], 16, 1.2),
        ring("14,5 26,5 26,5.6 14,5.6"),
    ),
);

/** Places shares of a box's width and height in it. @param {Box} box @param {Point} shares */
const within = (box, shares) =>
    shares.map((share, axis) => roundTo(box[axis] + share * (box[axis + 2] - box[axis]), sizeOf(box) / 1000));

/** @param {Box} box */
const isWorld = (box) => box[0] === -180 && box[2] >= 180 && box[1] < -50 && box[3] > 50 && box[3] <= 90;

/** Spreads points evenly over a box, by the R2 sequence. @param {Box} box @param {number} count @returns {Point[]} */
export function samplePoints(box, count) {
    if (count === cities.length && isWorld(box)) return cities.toReversed();
    const shares = (/** @type {number} */ index) => [0.7548776662, 0.569840291].map((step) => (0.5 + step * index) % 1);
    return Array.from({ length: count }, (_, index) => within(box, shares(count - 1 - index)));
}

/** @param {Box} box */
export function sampleRoute(box) {
    const coordinates = isWorld(box)
        ? ring("-3.7,40.4 2.35,48.85 21,52.2 28.9,41 51.4,35.7 77.2,28.6")
        : ring("0.1,0.3 0.4,0.7 0.6,0.3 0.9,0.6").map((shares) => within(box, shares));
    return sample("A sample route", { type: "LineString", coordinates });
}

/** @param {Box} box */
export function sampleParcel(box) {
    const corners = isWorld(box)
        ? ring("5,5 32,0 36,24 12,29")
        : ring("0.3,0.35 0.65,0.3 0.7,0.7 0.35,0.75").map((shares) => within(box, shares));
    return sample("A sample shape", polygon(corners));
}

/** @type {Work} */
export const SAMPLE_WORK = {
    layer: null,
    regions: island,
    points: null,
    clicks: [],
    samplePoints: cities.length,
    route: null,
    parcel: null,
    shape: cave,
    bodies: [
        { source: cup, shift: [0, 0], degrees: 0 },
        { source: star(4), shift: [3.4, 0.6], degrees: 0 },
    ],
    translation: null,
    surface: bracket,
    holes: [],
    sketches: {},
    colouring: "match",
    units: "auto",
    method: "merge",
    corners: "",
    angle: "22",
    size: "0",
    shading: "height",
};
