// Brings files and typed points into a layer's coordinate system.
/** @import {Box, Point, Region, Shape, Source} from "./types.js" */
/** @import {Layer} from "./layers.js" */
import { Problem } from "./page.js";
import { boxOf, boxesMeet, fitsDegrees, regionOf, widen } from "./shapes.js";
import { MOST_FEATURES, fetchRegions, readShape } from "./sources.js";

export const DEGREES = "EPSG:4326";

/** @param {unknown} error */
const isOffTheMap = (error) => error instanceof Problem && error.code === "bad_coordinate";

/** @param {Region} region */
const isPoints = ({ polygons, lines }) => !polygons.length && !lines.length;

/**
 * Converts only the Features in a box, for a file with points that the system does not cover. The others keep their
 * places, with no geometry.
 * @param {Shape} shape
 * @param {string} system
 * @param {Box} box In that system.
 * @returns {Promise<Shape>}
 */
async function readWithin(shape, system, box) {
    const query = { to_crs: system, bbox: String(box), limit: MOST_FEATURES };
    const { regions, repairs } = await fetchRegions(shape.summary, query);
    const found = new Map(regions.map((region) => [region.index, region]));
    return {
        ...shape,
        box,
        isPartial: true,
        conversion: repairs,
        regions: shape.regions.map(({ index }) => found.get(index) ?? regionOf({ index })),
    };
}

/**
 * Reads a source in the layer's coordinates. A file that states no system is taken as longitude and latitude if it
 * fits them and the layer does not.
 * @param {Source} source
 * @param {Layer} layer
 * @returns {Promise<Shape & {from: string | undefined}>} `from` is the system that it was converted from.
 */
export async function readOnto(source, { system, summary }) {
    const shape = await readShape(source);
    const seemsDegrees = source.file && fitsDegrees(shape.box) && summary.bbox && !fitsDegrees(summary.bbox);
    const from = shape.summary.crs ?? (seemsDegrees ? DEGREES : undefined);
    if (!from || !system || from === system) return { ...shape, from: undefined };
    const converted = await readShape(source, system).catch((error) => {
        if (!summary.bbox || !isOffTheMap(error) || !shape.regions.every(isPoints)) throw error;
        return readWithin(shape, system, widen(summary.bbox, 0.01));
    });
    return { ...converted, from };
}

/**
 * Typed coordinates are longitude and latitude if they fit them and lie off a projected layer.
 * @param {Point} at
 * @param {Layer} layer
 */
export async function readTyped(at, { system, summary: { bbox } }) {
    const spot = boxOf([at]);
    if (!system || !bbox || fitsDegrees(bbox) || !fitsDegrees(spot) || boxesMeet(spot, widen(bbox, 1))) return at;
    return (await convertPoints([at], DEGREES, system))[0];
}

/** A system with no code is WKT, whose first words are its name. @param {string} system */
export function nameOfSystem(system) {
    const name = /^\w+\["([^"]*)"/.exec(system)?.[1] ?? system;
    return /^unknown|^unnamed/i.test(name) ? "the file's own system" : name;
}

/** @param {Point[]} points @param {string} from @param {string | undefined} to */
export async function convertPoints(points, from, to) {
    const text = JSON.stringify({ type: "MultiPoint", coordinates: points });
    const query = String(new URLSearchParams({ crs: from }));
    return (await readShape({ name: "", text, query }, to)).regions[0].points;
}
