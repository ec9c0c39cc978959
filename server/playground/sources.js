// Has the server read a file or a drawing, as a temporary layer, and fetches what it read.
/** @import {Call, Region, Repairs, Shape, Source, Summary} from "./types.js" */
import { ask, parse, upload } from "./client.js";
import { memo } from "./jobs.js";
import { Problem, formatCount } from "./page.js";
import { frameOf, regionOf, verticesOf } from "./shapes.js";
import { findFile } from "./storage.js";
import { headerWarnings } from "./warnings.js";

export const MOST_FEATURES = 200_000;
// The options that say how a table is read, which each route for points takes.
export const TABLE_OPTIONS = ["x_column", "y_column", "decimal", "crs"];
const TRACK_OPTIONS = ["id_column", "time_column", "dwell_s", "margin", "margin_m", "max_gap_s", "on_error"];
export const LOG_OPTIONS = [...TABLE_OPTIONS, ...TRACK_OPTIONS];
const LAYER_OPTIONS = [...TABLE_OPTIONS, "source_layer", "id_property", "antimeridian", "radius", "radius_m"];

const requests = memo(8);
const summaries = memo(16);
const shapes = memo(8);

/** Those of the user's options that are named, or else all. @param {Source} source @param {string[]} [names] */
export function optionsOf(source, names) {
    return Object.fromEntries([...new URLSearchParams(source.query)].filter(([name]) => names?.includes(name) ?? true));
}

/** For the views that pass on only some options, so that none is dropped unsaid. @param {Source} source */
export function checkOptions(source) {
    const known = [...LAYER_OPTIONS, ...TRACK_OPTIONS];
    const unknown = Object.keys(optionsOf(source)).find((name) => !known.includes(name));
    if (unknown) throw new Problem(`The option ${unknown} is not used here`, `The page takes ${known.join(", ")}.`);
}

/** @param {Source} source */
export const isTable = (source) => Boolean(source.type?.startsWith("text/csv"));

/** @param {Source} source @returns {Promise<Pick<Call, "body" | "type">>} */
export async function bodyOf({ name, text, file, type }) {
    return { body: file ? await findFile(file, name) : text, type };
}

/**
 * Gives the source's members if it is a request, such as {"points":[…]}, and not a file of geometry. A bare
 * list of positions is a ring, unless it has heights or was opened as points.
 * @param {Source} source
 * @returns {Promise<Record<string, any> | undefined>}
 */
export function requestIn(source) {
    return requests(source, async () => {
        const { body = "" } = await bodyOf(source);
        const start = typeof body === "string" ? body : await body.slice(0, 100).text();
        if (!/^\s*(\{|\[\s*\[)/.test(start)) return undefined;
        let members;
        try {
            members = parse(typeof body === "string" ? body : await body.text());
        } catch {
            return undefined; // It may be a Feature a line. If not, the server says what is wrong.
        }
        if (Array.isArray(members))
            return source.isPoints || members[0].length > 2 ? { points: members } : { geometry: members };
        const isRequest = ["points", "geometry", "outline", "regions"].some((name) => name in members);
        return isRequest && !Object.keys(members).some((name) => /^(type|features)$/i.test(name)) ? members : undefined;
    });
}

/** @param {any} position */
function pointFeature(position) {
    const isPlace = Array.isArray(position) && position[0] !== null;
    if (position && !Array.isArray(position)) return position;
    return { type: "Feature", geometry: isPlace ? { type: "Point", coordinates: position } : null };
}

/** A request gives its geometry, or else its points. @param {Source} source @returns {Promise<Omit<Call, "path">>} */
async function contentsOf(source) {
    const query = optionsOf(source, LAYER_OPTIONS);
    const request = await requestIn(source);
    if (!request) return { query, ...(await bodyOf(source)) };
    if (request.outline || request.regions?.[0]?.outline)
        throw new Problem("It is a request for a mesh", "Only a mesh can have an `outline`. Open it in Mesh.");
    const points = Array.isArray(request.points) ? request.points.map(pointFeature) : request.points;
    const geometry = request.geometry ?? request.regions ?? points;
    return { query, body: typeof geometry === "string" ? geometry : JSON.stringify(geometry) };
}

/** @param {Source} source */
export const summaryOf = (source) => summaries(source, async () => upload(await contentsOf(source)));

/**
 * @param {Summary} summary
 * @param {Call["query"]} query
 * @returns {Promise<{regions: Region[], isWhole: boolean, repairs: Repairs}>}
 */
export async function fetchRegions(summary, query) {
    const { reply, exchange } = await ask({
        path: `v1/layers/${summary.name}/regions`,
        query: { index: true, ...query },
    });
    checkVersion(summary, exchange.response?.headers.get("ETag") ?? "");
    return { regions: reply.features.map(regionOf), isWhole: !reply.next, repairs: headerWarnings(exchange) };
}

/** @param {Summary} summary @param {string} named Holds the version that answered. */
export function checkVersion(summary, named) {
    if (!named.includes(summary.version))
        throw new Problem("The layer keeps changing", "It was edited while it was being read.", undefined, "changed");
}

/**
 * Only a table may have more Features than the page takes, since the server can go through all its rows alone.
 * @param {Source} source
 * @param {string} [system] The coordinate system to have it in, if not its own.
 * @returns {Promise<Shape>}
 */
export function readShape(source, system) {
    return shapes([source, system], async () => {
        const summary = await summaryOf(source);
        if (summary.regions > MOST_FEATURES && (!isTable(source) || summary.vertices))
            throw new Problem("It has too many features", `The page takes ${formatCount(MOST_FEATURES)}. Use curl.`);
        const { regions, repairs } = await fetchRegions(summary, { to_crs: system, limit: MOST_FEATURES });
        if (regions.every(({ box }) => box[0] > box[2]))
            throw new Problem("There is nothing to draw", "It holds no geometry with coordinates.");
        const vertexCount = regions.reduce((sum, region) => sum + verticesOf(region).length, 0);
        return { source, summary, regions, vertexCount, box: frameOf(regions), conversion: repairs };
    });
}
