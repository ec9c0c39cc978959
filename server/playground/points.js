// A batch of points with the regions that hold them, and their totals by region.
/** @import {Box, Call, Download, Point, Repairs, Source, Table} from "./types.js" */
/** @import {Layer} from "./layers.js" */
import { nameAfter, replyDownload } from "./downloads.js";
import { askLayer } from "./layers.js";
import { nameFrom } from "./names.js";
import { boxOf } from "./shapes.js";
import { MOST_FEATURES, TABLE_OPTIONS, bodyOf, isTable, optionsOf, readShape } from "./sources.js";
import { DEGREES, placeOnto, placesOf } from "./systems.js";

/**
 * @typedef {object} Batch
 * @property {Source | null} source
 * @property {(Point | null)[]} places In the layer's coordinates. One that is missing or off its map is null.
 * @property {(Point | null)[]} given The same, as the file has them.
 * @property {Box} box
 * @property {any[]} features One for each place, if there is a source.
 * @property {string[]} columns The names of their properties.
 * @property {string[]} summable Those of them that can be summed.
 * @property {Omit<Call, "path">} [whole] For a table: the file itself, which may have more rows.
 * @property {string} [from] The system that it was converted from.
 * @property {Repairs} [conversion]
 */

/** @typedef {Awaited<ReturnType<typeof locateBatch>>} Matches */

/** @param {Point[]} places @returns {Batch} */
export const batchOf = (places) => ({
    source: null,
    places,
    given: places,
    box: boxOf(places),
    features: [],
    columns: [],
    summable: [],
});

/** @param {string[]} columns @param {any[]} features */
function numberColumns(columns, features) {
    // A name with a comma is summed from the rows that the page has, so it must have them all.
    const named = columns.filter((name) => !name.includes(",") || features.length < MOST_FEATURES);
    return named.filter((name) => {
        const kinds = new Set(features.map(({ properties }) => typeof (properties?.[name] ?? false)));
        return kinds.has("number") && !kinds.has("string");
    });
}

/** @param {Source} source @param {Layer} layer @returns {Promise<Batch>} */
export async function readBatch(source, layer) {
    const shape = await readShape(source);
    const { regions } = shape;
    const { isPartial, ...placed } = await placeOnto(shape, layer);
    const features = regions.flatMap((region) => placesOf(region).map(() => region.feature));
    const columns = [...new Set(regions.flatMap(({ feature }) => Object.keys(feature.properties ?? {})))];
    const query = { crs: placed.from, on_error: isPartial ? "skip" : undefined, ...optionsOf(source, TABLE_OPTIONS) };
    const whole = isTable(source) ? { query, ...(await bodyOf(source)) } : undefined;
    return {
        ...placed,
        source,
        given: regions.flatMap(placesOf),
        features,
        columns,
        summable: numberColumns(columns, features),
        whole,
    };
}

/** @param {Batch} batch @param {Layer} layer @param {AbortSignal} [signal] */
export async function locateBatch(batch, layer, signal) {
    const body = JSON.stringify({ points: batch.places });
    const { exchange, named, indexed } = await askLayer(layer, "locate", { body }, signal);
    /** @type {(number | null)[]} */
    const indexes = indexed.matches;
    const names = indexes.map((index, place) => (index === null ? null : nameFrom(named.matches[place], index)));
    return { batch, exchange, indexes, names, onBoundary: new Set(named.on_boundary), repairs: named };
}

/**
 * In a URL, a comma would split the column's name.
 * @param {Batch} batch
 * @param {string | undefined} sum
 * @returns {Omit<Call, "path">}
 */
function totalsCall({ whole, places, features }, sum) {
    if (whole && !sum?.includes(",")) return { ...whole, query: { ...whole.query, sum } };
    const values = sum && { [sum]: features.map(({ properties }) => properties?.[sum] ?? null) };
    return { body: JSON.stringify({ points: places, sum: values }) };
}

/** @param {Batch} batch @param {Layer} layer @param {string | undefined} sum A column, or undefined to count. */
export async function totalBatch(batch, layer, sum) {
    const call = totalsCall(batch, sum);
    const { exchange, named, indexed } = await askLayer(layer, "aggregate", {
        ...call,
        query: { ...call.query, format: "json" },
    });
    /** @type {{index: number, name: string, value: number}[]} */
    const totals = indexed.regions.map(
        (/** @type {any} */ { match, count, sum: sums }, /** @type {number} */ place) => ({
            index: match,
            name: nameFrom(named.regions[place].match, match),
            value: sum ? Object.values(sums)[0] : count,
        }),
    );
    const downloads = [
        ["csv", "CSV"],
        ["geojson", "GeoJSON"],
    ].map(([format, label]) =>
        replyDownload(`The totals, as ${label}`, nameAfter(batch.source, `totals.${format}`), exchange.call, {
            format,
        }),
    );
    return { exchange, totals: totals.toSorted((a, b) => b.value - a.value), downloads };
}

/** @param {Matches[]} all @returns {Table} */
export function tableOf(all) {
    const columns = all.flatMap(({ batch }) => batch.columns);
    /** @param {number} place */
    function row(place) {
        let first = 0;
        while (place >= all[first].names.length) place -= all[first++].names.length;
        const { batch, names } = all[first];
        const [x, y] = batch.given[place] ?? [];
        return [names[place], x, y, ...columns.map((name) => batch.features[place]?.properties?.[name])];
    }
    const count = all.reduce((sum, { names }) => sum + names.length, 0);
    return { columns: ["region", "x", "y", ...columns], count, row };
}

/** Each point with its region added, and no property lost. @param {Matches} matches @param {string | null} crs */
function taggedFeatures({ batch, names }, crs) {
    let key = "region";
    while (batch.columns.includes(key)) key += "_";
    const features = batch.features.map(({ id, properties }, place) => ({
        type: "Feature",
        id,
        properties: { ...properties, [key]: names[place] },
        geometry: batch.given[place] && { type: "Point", coordinates: batch.given[place] },
    }));
    const named = crs && crs !== DEGREES ? { type: "name", properties: { name: crs } } : undefined;
    return new Blob([JSON.stringify({ type: "FeatureCollection", crs: named, features })]);
}

/** @param {Matches} matches Of a file. @param {Source} source @param {Layer} layer @returns {Download} */
export function taggedDownload(matches, source, { summary, select }) {
    const { whole } = matches.batch;
    const make = async () => taggedFeatures(matches, (await readShape(source)).summary.crs);
    if (!whole) return { label: "The tagged file, as GeoJSON", name: nameAfter(source, "tagged.geojson"), make };
    const call = { ...whole, path: `v1/layers/${summary.name}/locate`, query: { select, ...whole.query } };
    return replyDownload("The tagged file", nameAfter(source, `tagged.${source.name.split(".").at(-1)}`), call);
}
