// Brings files and typed points into a layer's coordinate system.
/** @import {Point, Region, Shape, Source} from "./types.js" */
/** @import {Layer} from "./layers.js" */
import { send } from "./client.js";
import { Problem } from "./page.js";
import { boxOf, boxesMeet, fitsDegrees, widen } from "./shapes.js";
import { readShape } from "./sources.js";

export const DEGREES = "EPSG:4326";

/**
 * The system that a shape must be converted from, if any. A file that states none is taken as longitude and latitude
 * if it fits them and the layer does not.
 * @param {Shape} shape
 * @param {Layer} layer
 */
function systemToLeave({ source, box, summary: { crs } }, { system, summary }) {
    const seemsDegrees = source.file && fitsDegrees(box) && summary.bbox && !fitsDegrees(summary.bbox);
    const from = crs ?? (seemsDegrees ? DEGREES : undefined);
    return system && from !== system ? from : undefined;
}

/**
 * Reads a source in the layer's coordinates.
 * @param {Source} source
 * @param {Layer} layer
 * @returns {Promise<Shape & {from: string | undefined}>} `from` is the system that it was converted from.
 */
export async function readOnto(source, layer) {
    const from = systemToLeave(await readShape(source), layer);
    return { ...(await readShape(source, from && layer.system)), from };
}

/**
 * Gives null for each point that matches nothing. Only as CSV does the server pass over what it cannot convert.
 * @param {(Point | null)[]} given
 * @param {string} from
 * @param {Layer} layer
 */
async function convertMatched(given, from, { summary, system }) {
    const body = ["x,y", ...given.map((at) => String(at?.slice(0, 2) ?? ","))].join("\n");
    const query = { crs: from, on_error: "skip", select: "index" };
    const { text } = await send({ path: `v1/layers/${summary.name}/locate`, query, body, type: "text/csv" });
    const rows = text.split("\n").slice(1);
    const kept = given.flatMap((at, place) => (at && !rows[place].endsWith(",") ? [{ at, place }] : []));
    const points = kept.map(({ at }) => at);
    const converted = points.length ? await convertPoints(points, from, system) : [];
    const byPlace = new Map(kept.map(({ place }, index) => [place, converted[index]]));
    return given.map((_, place) => byPlace.get(place) ?? null);
}

/** A Feature with no point keeps its place, as null. @param {Region} region */
export const placesOf = ({ points }) => (points.length ? points : [null]);

/**
 * Reads a file of points in the layer's coordinates. It is partial if the projection does not cover them all.
 * @param {Shape} shape
 * @param {Layer} layer
 */
export async function placeOnto(shape, layer) {
    const from = systemToLeave(shape, layer);
    try {
        const { regions, box, conversion } = await readOnto(shape.source, layer);
        return { places: regions.flatMap(placesOf), box, from, conversion, isPartial: false };
    } catch (error) {
        if (!from || !(error instanceof Problem) || error.code !== "bad_coordinate") throw error;
        const places = await convertMatched(shape.regions.flatMap(placesOf), from, layer);
        return {
            places,
            box: layer.map.box,
            from,
            conversion: { warnings: [{ code: "off_the_map" }] },
            isPartial: true,
        };
    }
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
