// The view that follows a route across a layer: where it enters and leaves each region, and how far it goes there.
/** @import {Answer, Call, Fact, Point, Shape, Source, View} from "./types.js" */
/** @import {Layer} from "./layers.js" */
import { ALERT, INK, colourOf, paintDots, paintLabel, paintRegion } from "./canvas.js";
import { send } from "./client.js";
import { nameAfter, replyDownload, tableDownload } from "./downloads.js";
import { memo } from "./jobs.js";
import { acceptRegions, askLayer, currentLayer, formatMeasure, sceneOn, unitsOf } from "./layers.js";
import { nameFrom, namesIn } from "./names.js";
import { Problem, counted, shorten } from "./page.js";
import { sampleRoute } from "./samples.js";
import { LOG_OPTIONS, bodyOf, checkVersion, isTable, optionsOf, readShape } from "./sources.js";
import { convertPoints, readOnto } from "./systems.js";
import { aboutFile, doubtsOf, headerWarnings } from "./warnings.js";
import { work } from "./work.js";

const MOST_LABELS = 12;
const MOST_TOTALS = 50;

/**
 * @typedef {{route: string, type: string, index: number, name: string, time?: string, at: Point, given: Point}} Event
 */
/** @typedef {{index: number, name: string, length: number}} Visit */
/** @typedef {Pick<Answer, "exchange" | "doubts" | "downloads"> & {events: Event[], visits: Visit[]}} Journey */

const journeys = memo(2);

/** @param {Shape} shape */
const hasLines = ({ regions }) => regions.some(({ lines }) => lines.length);

/**
 * A line has no times, so its vertices are a second apart.
 * @param {Shape} shape
 * @param {Layer} layer
 * @param {string} [units]
 */
async function followLines(shape, layer, units) {
    const nameAt = namesIn(shape);
    const lines = shape.regions.flatMap(({ lines: each, index }) =>
        each.map((line) => ({ line, route: nameAt(index) })),
    );
    const tracks = lines.map(({ line }) => ({ fixes: line.map(([x, y], time) => [x, y, time]) }));
    const { exchange, named, indexed } = await askLayer(layer, "track", {
        query: { units },
        body: JSON.stringify({ tracks }),
    });
    /** @param {"events" | "totals"} list @returns {any[]} */
    const gather = (list) =>
        lines.flatMap(({ route }, track) =>
            indexed.tracks[track][list].map((/** @type {any} */ item, /** @type {number} */ place) => {
                const name = nameFrom(named.tracks[track][list][place].match, item.match);
                return { ...item, route, index: item.match, name, given: item.at };
            }),
        );
    return {
        exchange,
        doubts: [aboutFile(shape.summary), shape.conversion, named].map((each) => doubtsOf(each, shape.source.name)),
        events: gather("events"),
        visits: gather("totals"),
    };
}

/** Splits the server's own CSV, whose first cell is `track`, and drops the header. @param {string} text */
function rowsOf(text) {
    const separator = text["track".length].replace("|", "\\|");
    /** @type {string[][]} */
    const rows = [[]];
    for (const [, quoted, plain, end] of text.matchAll(
        RegExp(`(?:"((?:[^"]|"")*)"|([^${separator}\\n]*))([^])`, "gy"),
    )) {
        rows[rows.length - 1].push(quoted?.replaceAll('""', '"') ?? plain);
        if (end === "\n") rows.push([]);
    }
    return rows.slice(1, -1);
}

/** @param {string} cell It may have a decimal comma. */
const numberIn = (cell) => Number(cell.replace(",", "."));

/**
 * The server sorts a log's rows into tracks.
 * @param {Source} source
 * @param {Layer} layer
 * @param {Call["query"]} options
 */
async function followLog(source, { summary, select, system }, options) {
    /** @type {NonNullable<Call["query"]>} */
    const query = { select, ...options, ...optionsOf(source, LOG_OPTIONS) };
    const call = { path: `v1/layers/${summary.name}/track`, query, ...(await bodyOf(source)) };
    /** @param {string} report */
    async function askFor(report) {
        const exchanges = [];
        for (const each of [select, "index"])
            exchanges.push(await send({ ...call, query: { ...query, select: each, report, escape_formulas: false } }));
        for (const { response } of exchanges) checkVersion(summary, response?.headers.get("Layer-Version") ?? "");
        const [named, indexed] = exchanges.map(({ text }) => rowsOf(text));
        const rows = indexed.map(([route, cell, ...cells], place) => {
            const index = Number(cell);
            return { route, index, name: nameFrom(named[place][1] === cell ? null : named[place][1], index), cells };
        });
        return { exchange: exchanges[0], rows };
    }
    const [{ exchange, rows }, totals] = [await askFor("events"), await askFor("totals")];
    const given = rows.map(({ cells }) => cells.slice(2).map(numberIn));
    // Events come in the log's system, and are drawn in the layer's.
    const places = query.crs && given.length ? await convertPoints(given, String(query.crs), system) : given;
    return {
        exchange,
        doubts: [doubtsOf(headerWarnings(exchange), source.name)],
        events: rows.map((row, place) => ({
            ...row,
            type: row.cells[0],
            time: row.cells[1],
            at: places[place],
            given: given[place],
        })),
        visits: totals.rows.map((row) => ({ ...row, length: numberIn(row.cells[1]) })),
        downloads: ["events", "totals"].map((report) =>
            replyDownload(`The ${report}, as CSV`, nameAfter(source, `${report}.csv`), call, { report }),
        ),
    };
}

/**
 * @param {Journey} journey
 * @param {Layer} layer
 * @param {Source} source
 * @param {() => void} paintRoute
 * @returns {Answer}
 */
function describe({ events, visits, exchange, doubts, downloads }, layer, source, paintRoute) {
    const { units, facts } = unitsOf(layer);
    /** @type {Map<number, Visit>} In order of first entry. */
    const totals = new Map(events.map(({ index, name }) => [index, { index, name, length: 0 }]));
    for (const visit of visits)
        totals.set(visit.index, { ...visit, length: visit.length + (totals.get(visit.index)?.length ?? 0) });
    /** @type {Fact[]} */
    const lengths = [...totals.values()].map(({ index, name, length }) => [
        name,
        formatMeasure(length, units, 1),
        colourOf(index),
    ]);
    const isTimed = events[0]?.time !== undefined;
    const table = {
        columns: ["region", "event", "x", "y", "route", ...(isTimed ? ["time"] : [])],
        count: events.length,
        row(/** @type {number} */ place) {
            const { name, type, given, route, time } = events[place];
            return [name, type, ...given, route, ...(isTimed ? [time] : [])];
        },
    };
    const rows = [...totals.values()].map(({ name, length }) => [name, length]);
    const lengthTable = {
        columns: ["region", units ? "length_m" : "length"],
        count: rows.length,
        row: (/** @type {number} */ place) => rows[place],
    };
    const ofType = (/** @type {string} */ type) => events.filter((event) => event.type === type);
    return {
        headline: `${counted(events.length, "event")} in ${counted(totals.size, "region")}`,
        facts: [...lengths.slice(0, MOST_TOTALS), ["Route", source.name], ...facts],
        remark: lengths.length > MOST_TOTALS ? "The download has the lengths in all the regions." : undefined,
        doubts: [layer.doubts, ...doubts],
        exchange,
        table,
        downloads: downloads ?? [
            { ...tableDownload(nameAfter(source, "events.csv"), table), label: "The events, as CSV" },
            { ...tableDownload(nameAfter(source, "totals.csv"), lengthTable), label: "The totals, as CSV" },
        ],
        paint() {
            layer.map.paint((index) => (totals.has(index) ? colourOf(index) : undefined));
            paintRoute();
            layer.map.paintMarks(() => {
                const entries = ofType("enter");
                paintDots(
                    ofType("exit").map(({ at }) => at),
                    5.5,
                    { fill: "white", stroke: INK, width: 1.5 },
                );
                paintDots(
                    entries.map(({ at }) => at),
                    3.5,
                    { fill: ALERT, width: 0 },
                );
                if (entries.length <= MOST_LABELS)
                    for (const { at, name } of entries) paintLabel(at, shorten(name, 30));
            });
        },
    };
}

/** @param {Shape & {from: string | undefined}} shape @param {Layer} layer @returns {Promise<Journey>} */
function journeyOf(shape, layer) {
    const { units } = unitsOf(layer);
    /** @type {() => Promise<Journey>} */
    const follow = () =>
        hasLines(shape) ? followLines(shape, layer, units) : followLog(shape.source, layer, { units, crs: shape.from });
    return journeys([shape.source, layer.summary.name, layer.summary.version, units], follow);
}

/** @type {View} */
export const route = {
    hint: "Draw a route, or drop a file of lines or a GPS log. Red dots are entries, and rings are exits.",
    sample: { route: null },

    async accept(source, slot) {
        const asRegions = await acceptRegions(source, slot);
        if (asRegions) return asRegions;
        const shape = await readShape(source);
        if (hasLines(shape)) return { route: source };
        if (!isTable(source))
            throw new Problem("It has no lines", "A route is a line, or a CSV file of times and places.");
        const layer = await currentLayer();
        await journeyOf(await readOnto(source, layer), layer); // It may have no times.
        return { route: source };
    },

    async prepare(signal) {
        const layer = await currentLayer(signal);
        const source = work.route ?? sampleRoute(layer.map.box);
        const shape = await readOnto(source, layer);
        const placed = layer.map.place(shape.regions);
        const style = { fill: INK, dashed: source.sample, width: 1 };
        const paintRoute = () => layer.map.paintCut(() => placed.forEach((region) => paintRegion(region, style)));
        return {
            ...sceneOn(layer, shape),
            paint() {
                layer.map.paint();
                paintRoute();
            },
            answer: async () => describe(await journeyOf(shape, layer), layer, source, paintRoute),
        };
    },
};
