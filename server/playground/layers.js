// The layer that Locate, Route and Shares ask: one of the server's, or the user's own regions.
/** @import {Box, Call, Doubts, Fact, Point, Source, Summary, Work} from "./types.js" */
import { ask } from "./client.js";
import { memo } from "./jobs.js";
import { LayerMap } from "./map.js";
import { chooseNaming, nameOf } from "./names.js";
import { Problem, control, fillMenu, formatNumber, shorten } from "./page.js";
import { boxesMeet, fitsDegrees, sizeOf, widen } from "./shapes.js";
import { MOST_FEATURES, checkOptions, checkVersion, fetchRegions, summaryOf } from "./sources.js";
import { DEGREES, readTyped } from "./systems.js";
import { doubtsOf } from "./warnings.js";
import { change, set, work } from "./work.js";

/**
 * @typedef {object} Layer
 * @property {Summary} summary
 * @property {string | undefined} system Its coordinate system, if that is known or may be assumed.
 * @property {string} select The option that makes replies name the regions.
 * @property {LayerMap} map
 * @property {Doubts} doubts
 */

const layers = memo(3);

/** Brings the menu up to date. @param {AbortSignal} [signal] @returns {Promise<Summary[]>} */
async function listLayers(signal) {
    /** @type {Summary[]} */
    const listed = (await ask({ path: "v1/layers" }, signal)).reply.layers;
    const names = listed.map(({ name }) => name);
    if (work.layer === null && names.length) set({ layer: names.includes("world") ? "world" : names[0] });
    const gone = work.layer && !names.includes(work.layer) ? [[work.layer, `${work.layer} (deleted)`]] : [];
    const choices = [["", shorten(work.regions.name, 60)], ...names.map((name) => [name, name]), ...gone];
    fillMenu("layer", choices).value = work.layer ?? "";
    return listed;
}

/** @param {Summary} summary @param {string} title @returns {Promise<Layer>} */
async function loadLayer(summary, title) {
    const warned = Math.max(99, ...summary.warnings.map(({ region }) => region ?? 0));
    const limit = Math.min(warned + 1, MOST_FEATURES);
    const { regions: named } = await fetchRegions(summary, { geometry: false, limit });
    const naming = chooseNaming(named.slice(0, 100));
    return {
        summary,
        system: summary.crs ?? (summary.bbox && fitsDegrees(summary.bbox) ? DEGREES : undefined),
        select: naming === undefined ? "id" : `properties.${naming}`,
        map: await LayerMap.load(summary),
        doubts: doubtsOf(summary, title, (index) => (named[index] ? nameOf(named[index], naming) : `Region ${index}`)),
    };
}

/** @param {AbortSignal} [signal] @returns {Promise<Layer>} */
export async function currentLayer(signal) {
    const listed = await listLayers(signal);
    const { layer: name, regions } = work;
    const summary = name ? listed.find((each) => each.name === name) : await summaryOf(regions);
    if (!summary) throw new Problem(`The layer ${name} is gone`, "It was deleted from the server. Choose another.");
    return layers([summary.name, summary.version], () => loadLayer(summary, name || regions.name));
}

/**
 * What every scene on a layer has. It frames the user's shape, unless that covers much of the layer or misses it.
 * @param {Layer} layer
 * @param {{source: Source | null, box: Box}} [shape]
 */
export function sceneOn(layer, shape) {
    const { summary, map } = layer;
    const isSmall = shape && boxesMeet(shape.box, map.box) && sizeOf(shape.box) < sizeOf(map.box) / 3;
    const sources = [work.layer ? null : work.regions, shape?.source];
    return {
        key: `layer ${summary.name} ${isSmall ? shape.box : ""}`,
        box: isSmall ? widen(shape.box, 0.15) : map.box,
        samples: sources.flatMap((each) => (each?.sample ? each.name : [])),
        follow: () => map.follow(),
        caption: () => map.caption(),
        readTyped: (/** @type {Point} */ at) => readTyped(at, layer),
    };
}

/** @param {Source} source @param {string} [slot] @returns {Promise<Partial<Work> | undefined>} */
export async function acceptRegions(source, slot) {
    checkOptions(source);
    if (slot && slot !== "regions") return undefined;
    const { vertices } = await summaryOf(source);
    if (vertices) return { regions: source, layer: "" };
    if (!slot) return undefined;
    throw new Problem("It has no polygons", "To make circles of its points, give an option such as radius_m=500.");
}

/**
 * The option `units`. A small plane fits degrees too, so by default a layer that states no system is measured in
 * metres only if it is the server's or a file, and the report says so.
 * @param {Layer} layer
 */
export function unitsOf({ summary, system }) {
    const isOnEarth = summary.crs || (system && (work.layer || work.regions.file));
    const inMetres = work.units === "auto" ? isOnEarth : work.units === "m";
    /** @type {Fact[]} */
    const facts = inMetres && !summary.crs ? [["Coordinates taken as", "longitude, latitude"]] : [];
    return { units: inMetres ? "m" : undefined, facts };
}

/** @param {number} value @param {string | undefined} units @param {number} power 1 for a length, 2 for an area. */
export function formatMeasure(value, units, power) {
    if (!units) return formatNumber(value);
    const [unit, size] = value < 1000 ** power ? ["m", 1] : ["km", 1000 ** power];
    return `${formatNumber(value / size)} ${unit}${power === 2 ? "²" : ""}`;
}

/**
 * Asks twice: for the regions' names, which is the request that is shown, and for their indexes.
 * @param {Layer} layer
 * @param {string} route
 * @param {Omit<Call, "path">} contents
 * @param {AbortSignal} [signal]
 */
export async function askLayer({ summary, select }, route, contents, signal) {
    const [named, indexed] = await Promise.all(
        [select, "index"].map((each) => {
            const query = { select: each, ...contents.query };
            return ask({ ...contents, path: `v1/layers/${summary.name}/${route}`, query }, signal);
        }),
    );
    for (const { reply } of [named, indexed]) checkVersion(summary, reply.version);
    return { exchange: named.exchange, named: named.reply, indexed: indexed.reply };
}

const menu = control("layer", HTMLSelectElement);
menu.addEventListener("change", () => change(document.body.dataset.view ?? "", { layer: menu.value }));
// A failure is left for the next question to report.
menu.addEventListener("pointerenter", () => listLayers().catch(() => {}));
menu.addEventListener("focus", () => listLayers().catch(() => {}));
