// The view that cuts a shape into convex pieces.
/** @import {Answer, Ring, Shape, View} from "./types.js" */
import { ALERT, COLOURS, paintDots, paintRegion, paintRepairs, paintTiles } from "./canvas.js";
import { ask } from "./client.js";
import { nameAfter, replyDownload } from "./downloads.js";
import { namesIn } from "./names.js";
import { Problem, counted, formatCount } from "./page.js";
import { SAMPLE_WORK } from "./samples.js";
import { bodyOf, optionsOf, readShape, requestIn } from "./sources.js";
import { doubtsOf } from "./warnings.js";
import { work } from "./work.js";

const FORMATS = { geojson: "GeoJSON", json: "JSON", svg: "SVG" };

/** The menus decide, also for a file that is a whole request. @param {Shape} shape */
async function callFor({ source }) {
    const query = { ...optionsOf(source), method: work.method, max_vertices: work.corners || undefined };
    const request = await requestIn(source);
    if (source.file && !request) return { path: "v1/decompose", query, ...(await bodyOf(source)) };
    const { geometry = request?.regions, snap, min_width } = request ?? { geometry: JSON.parse(source.text ?? "") };
    return { path: "v1/decompose", query, body: JSON.stringify({ geometry, snap, min_width }) };
}

/**
 * @param {Shape} shape
 * @param {(width: number) => void} paintOutline
 * @param {AbortSignal} signal
 * @returns {Promise<Answer>}
 */
async function cut(shape, paintOutline, signal) {
    const call = await callFor(shape);
    const { reply, exchange } = await ask(call, signal);
    /** @type {Ring[]} */
    const pieces = reply.pieces;
    const dense = pieces.length > 200;
    // Only the pieces of one Feature are sure not to overlap.
    const groups = Map.groupBy(pieces, (_, index) => reply.regions[index] * COLOURS.length + (index % COLOURS.length));
    return {
        headline: counted(pieces.length, "convex piece"),
        facts: [
            ["Shape", shape.source.name],
            ["Already convex", reply.convex ? "yes" : "no"],
            ["Reflex vertices", formatCount(reply.reflex_vertices.length), ALERT],
            ["Most vertices in a piece", formatCount(pieces.reduce((most, piece) => Math.max(most, piece.length), 0))],
        ],
        remark: reply.slivers?.length
            ? `${counted(reply.slivers.length, "sliver")} set aside, and left blank.`
            : undefined,
        doubts: [doubtsOf(reply, shape.source.name, namesIn(shape))],
        exchange,
        downloads: Object.entries(FORMATS).map(([format, label]) =>
            replyDownload(`The pieces, as ${label}`, nameAfter(shape.source, `pieces.${format}`), call, { format }),
        ),
        paint() {
            for (const [key, group] of groups)
                paintTiles(group, { fill: COLOURS[key % COLOURS.length], width: dense ? 0.3 : 0.8 });
            paintOutline(dense ? 0.8 : 2);
            if (!dense) paintDots(reply.reflex_vertices, 4.5, { fill: ALERT, stroke: "white", width: 1.5 });
            paintRepairs(reply);
        },
    };
}

/** @type {View} */
export const decompose = {
    hint: "Draw your own polygon, or drop a file.",
    sample: { shape: SAMPLE_WORK.shape },

    async accept(source) {
        if ((await readShape(source)).regions.some(({ polygons }) => polygons.length)) return { shape: source };
        throw new Problem("It has no polygons", "Only an area can be cut into pieces. Mesh takes points and lines.");
    },

    async prepare() {
        const shape = await readShape(work.shape);
        /** @param {number} width */
        const paintOutline = (width) => shape.regions.forEach((region) => paintRegion(region, { width }));
        return {
            key: `decompose ${shape.summary.name}`,
            box: shape.box,
            samples: shape.source.sample ? [shape.source.name] : [],
            paint: () => paintOutline(2),
            answer: (signal) => cut(shape, paintOutline, signal),
        };
    },
};
