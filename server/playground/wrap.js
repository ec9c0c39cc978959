// Lays out geometry for a layer that wraps, where an edge of over 180° goes the short way round.
/** @import {Point, Region, Ring} from "./types.js" */
import { add, boxOf, verticesOf } from "./shapes.js";

const TURN = 360;

/** @param {Point} point @returns {Point} */
export const wrapPoint = ([x, y]) => [x - TURN * Math.round(x / TURN), y];

/**
 * Lets longitudes run on past 180. An edge from -180 to 180 stays, unless the path just runs on through it.
 * @param {Point[]} path
 * @returns {Point[]}
 */
function unwrap(path) {
    let turns = -Math.round(path[0][0] / TURN);
    return path.map(([x, y], index) => {
        const [before, from, after] = [path[index - 2], path[index - 1], path[index + 1]];
        const step = from ? x - from[0] : 0;
        const runsOn =
            before && after && from[1] === y && (from[0] - before[0]) * step < 0 && (after[0] - x) * step < 0;
        if (Math.abs(step) > TURN / 2 && (Math.abs(step) !== TURN || runsOn)) turns -= Math.round(step / TURN);
        return [x + TURN * turns, y];
    });
}

/** @param {Point[]} path */
const copiesOf = (path) => [-2, -1, 0, 1, 2].map((turns) => path.map((point) => add(point, [TURN, 0], turns)));

/** @param {Point[]} path */
const isInSight = (path) => path.some(([x]) => x > -TURN / 2) && path.some(([x]) => x < TURN / 2);

/**
 * A ring that goes round the world is closed along a pole.
 * @param {Ring} ring
 * @param {number} pole
 * @returns {Ring[]}
 */
function tile(ring, pole) {
    const turned = ring[ring.length - 1][0] - ring[0][0];
    if (Math.abs(turned) < TURN / 2) return copiesOf(ring).filter(isInSight);
    const path = (turned > 0 ? copiesOf(ring) : copiesOf(ring).reverse()).flat();
    return [[...path, [path[path.length - 1][0], pole], [path[0][0], pole]]];
}

/** Gives what is to be painted between -180 and 180. @param {Region} region @returns {Region} */
export function wrapRegion(region) {
    const polygons = region.polygons.map((rings) => {
        const [, south, , north] = boxOf(rings[0]);
        return rings.flatMap((ring) => tile(unwrap(ring), north + south < 0 ? -90 : 90));
    });
    const lines = region.lines.flatMap((line) => copiesOf(unwrap(line)).filter(isInSight));
    const points = region.points.map(wrapPoint);
    return { ...region, polygons, lines, points, box: boxOf(verticesOf({ polygons, lines, points })) };
}

/** A frame round the antimeridian, if the regions lie together there. @param {Region[]} regions */
export function wrappedFrame(regions) {
    const paths = regions.flatMap(({ polygons, points }) => [...polygons.flat(), ...points.map((point) => [point])]);
    const plain = boxOf(paths.flat().map(wrapPoint));
    const placed = paths.flatMap((path) => unwrap(path.map(([x, y]) => [x - TURN / 2, y])));
    const turned = boxOf(placed.map(([x, y]) => [x + TURN / 2, y]));
    return turned[2] - turned[0] < TURN / 2 && plain[2] - plain[0] > TURN / 2 ? turned : undefined;
}
