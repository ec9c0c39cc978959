// The view that locates points on a layer, and colours its regions by their totals.
/** @import {Answer, Fact, Point, View} from "./types.js" */
/** @import {Layer} from "./layers.js" */
/** @import {Batch, Matches} from "./points.js" */
import { ALERT, INK, RAMP, colourOf, paintDots, paintLabel } from "./canvas.js";
import { ask } from "./client.js";
import { nameAfter, tableDownload } from "./downloads.js";
import { memo } from "./jobs.js";
import { acceptRegions, currentLayer, sceneOn } from "./layers.js";
import {
    Problem,
    counted,
    fillMenu,
    formatCount,
    formatNumber,
    formatPoint,
    onPress,
    shorten,
    showNotice,
    textOf,
} from "./page.js";
import { batchOf, locateBatch, readBatch, tableOf, taggedDownload, totalBatch } from "./points.js";
import { SAMPLE_WORK, samplePoints } from "./samples.js";
import { readShape, summaryOf } from "./sources.js";
import { nameOfSystem } from "./systems.js";
import { aboutFile, doubtsOf } from "./warnings.js";
import { change, work } from "./work.js";
import { wrapPoint } from "./wrap.js";

const MOST_LABELS = 12;
const MOST_PROPERTIES = 50;
const SAMPLE_GREY = "#6f7f94";

const batches = memo(2);
const answers = memo(4);

/** @param {Layer} layer @param {Batch} batch @param {(string | null)[]} names @param {boolean} isSample */
function paintPoints({ map }, { places }, names, isSample) {
    const placed = map.wraps ? places.map((at) => at && wrapPoint(at)) : places;
    const few = places.length <= MOST_LABELS;
    const colour = isSample ? SAMPLE_GREY : ALERT;
    // A crowd of large dots would hide the regions' colours.
    const [radius, width] = few ? [5, 1.5] : places.length <= 3000 ? [2.5, 0.5] : [0.6, 0];
    /** @param {boolean} isMatched @returns {Point[]} */
    const those = (isMatched) => placed.flatMap((at, place) => (at && Boolean(names[place]) === isMatched ? [at] : []));
    map.paintMarks(() => {
        const ring = { fill: "white", stroke: isSample ? colour : INK, width: width || 0.5, dashed: isSample };
        paintDots(those(false), Math.max(radius, 1.5), ring);
        paintDots(those(true), radius, { fill: colour, stroke: "white", width });
        if (!few || !names.length) return;
        placed.forEach((at, place) => {
            if (at) paintLabel(at, shorten(names[place] ?? "No region", 30), isSample ? colour : INK);
        });
    });
}

/** Bands of equal width from the least total to the greatest. @param {{index: number, value: number}[]} totals */
function shade(totals) {
    const [most, least] = [totals[0]?.value ?? 0, totals.at(-1)?.value ?? 0];
    const band = (/** @type {number} */ value) => (most > least ? (value - least) / (most - least) : 0.5) * RAMP.length;
    return new Map(totals.map(({ index, value }) => [index, RAMP[Math.min(RAMP.length - 1, Math.floor(band(value)))]]));
}

/** @param {Layer} layer @param {Matches} matches @param {string} title @param {AbortSignal} signal */
async function describeLast({ summary }, { batch, onBoundary }, title, signal) {
    const [x, y] = batch.places.at(-1) ?? [];
    const call = { path: `v1/layers/${summary.name}/locate`, query: { x, y, select: "properties" } };
    const properties = Object.entries((await ask(call, signal)).reply.match ?? {}).slice(0, MOST_PROPERTIES);
    /** @type {Fact[]} */
    const facts = [[title, formatPoint([x, y])]];
    if (onBoundary.has(batch.places.length - 1)) facts.push(["On the boundary", "yes"]);
    return facts.concat(properties.map(([name, value]) => [name, textOf(value)]));
}

/** @param {Matches[]} all @returns {Fact[]} */
function countMatches(all) {
    const [names, places] = [all.flatMap((each) => each.names), all.flatMap(({ batch }) => batch.given)];
    const missing = places.filter((at) => !at).length;
    /** @type {Fact[]} */
    const facts = [["Matched", `${formatCount(names.filter(Boolean).length)} of ${counted(names.length, "point")}`]];
    return missing ? [...facts, ["With no coordinates", formatCount(missing)]] : facts;
}

/** Adds what only a file has. @param {Answer} answer @param {Layer} layer @param {Matches} matches */
async function addFile(answer, layer, matches) {
    const { source, from, features, conversion = {} } = matches.batch;
    if (!source) return;
    const summary = await summaryOf(source);
    answer.facts.push(["Points from", source.name]);
    if (from) answer.facts.push(["Converted from", nameOfSystem(from)]);
    if (source.type?.includes("charset")) answer.facts.push(["Text read as", "Windows-1252"]);
    answer.doubts.push(doubtsOf(aboutFile(summary), source.name), doubtsOf(conversion, source.name));
    answer.downloads?.unshift(taggedDownload(matches, source, layer));
    if (summary.regions > features.length)
        answer.remark =
            `Only the first ${formatCount(features.length)} of ${counted(summary.regions, "row")} are drawn and ` +
            "listed. The totals and the tagged file have them all.";
}

/** Fills the menu, and gives the choice if it still applies. @param {Batch | undefined} opened */
function chooseColouring(opened) {
    const sums = (opened?.summable ?? []).map((name) => [`sum ${name}`, `the sum of ${name}`]);
    const choices = [["match", "whether they hold a point"], ["count", "their number of points"], ...sums];
    return (fillMenu("colouring", choices).value = choices.some(([value]) => value === work.colouring)
        ? work.colouring
        : "count");
}

/**
 * A file is located once. A click then sends only the points that were placed by hand.
 * @param {Layer} layer
 * @param {Batch | undefined} opened
 * @param {Batch} placed The clicks, or else the samples.
 * @param {boolean} isSample
 * @param {AbortSignal} signal
 * @returns {Promise<Answer>}
 */
async function locateAll(layer, opened, placed, isSample, signal) {
    const key = [layer.summary.name, layer.summary.version, opened?.source];
    const inFile = opened && (await answers(key, () => locateBatch(opened, layer)));
    const byHand = inFile && !placed.places.length ? undefined : await locateBatch(placed, layer, signal);
    const all = [inFile, byHand].flatMap((each) => each ?? []);
    const hit = new Set(all.flatMap(({ indexes }) => indexes));
    /** @type {(index: number) => string | undefined} */
    let colourAt = (index) => (hit.has(index) ? colourOf(index) : undefined);
    const [table, counts, last] = [tableOf(all), countMatches(all), byHand?.names.length ? byHand : undefined];
    const title = isSample ? "Last sample point" : "Last point";
    /** @type {Answer} */
    const answer = {
        headline: last
            ? (last.names.at(-1) ?? "No region")
            : inFile
              ? `${formatCount(inFile.names.filter(Boolean).length)} matched`
              : "Click to add a point",
        facts: [...counts, ...(last ? await describeLast(layer, last, title, signal) : [])],
        doubts: [layer.doubts, ...all.map(({ repairs, batch }) => doubtsOf(repairs, batch.source?.name ?? "Points"))],
        exchange: all[all.length - 1].exchange,
        table,
        downloads: [tableDownload(nameAfter(opened?.source ?? null, "located.csv"), table)],
        paint() {
            layer.map.paint(colourAt);
            for (const each of all) paintPoints(layer, each.batch, each.names, each === byHand && isSample);
        },
    };
    if (inFile) await addFile(answer, layer, inFile);
    const colouring = chooseColouring(opened);
    if (colouring === "match") return answer;

    const sum = colouring === "count" ? undefined : colouring.slice("sum ".length);
    const { totals, exchange, downloads } = await (opened
        ? answers([...key, colouring], () => totalBatch(opened, layer, sum))
        : totalBatch(placed, layer, sum));
    const colours = shade(totals);
    colourAt = (index) => colours.get(index);
    const listed = totals.length > MOST_LABELS ? [...totals.slice(0, MOST_LABELS - 1), ...totals.slice(-1)] : totals;
    answer.facts.push([sum ? `Sum of ${sum}` : "Points", `in ${counted(totals.length, "region")}`]);
    for (const { name, value, index } of listed) answer.facts.push([name, formatNumber(value), colours.get(index)]);
    if (opened && last) answer.remark ??= "The totals are those of the file, without the points that you placed.";
    return { ...answer, exchange: last ? answer.exchange : exchange, downloads: answer.downloads?.concat(downloads) };
}

/** @type {View} */
export const locate = {
    hint: "Click to locate a point, or drop a file of regions or of points.",
    sample: {
        points: null,
        clicks: [],
        samplePoints: SAMPLE_WORK.samplePoints,
        regions: SAMPLE_WORK.regions,
        layer: null,
    },

    async accept(given, slot) {
        const source = slot === "points" ? { ...given, isPoints: true } : given;
        const asRegions = await acceptRegions(source, slot);
        if (asRegions) return asRegions;
        const { regions } = await readShape(source);
        if (regions.some(({ polygons, lines }) => polygons.length || lines.length))
            throw new Problem("It has more than points", "Route and Shares take lines, and Shares takes polygons.");
        return { points: source, samplePoints: 0 };
    },

    async prepare(signal) {
        const layer = await currentLayer(signal);
        const { points, clicks, samplePoints: count } = work;
        const key = [points, layer.summary.name, layer.summary.version];
        const opened = points ? await batches(key, () => readBatch(points, layer)) : undefined;
        const placed = batchOf(count ? samplePoints(layer.map.box, count) : clicks);
        const scene = sceneOn(layer, opened);
        return {
            ...scene,
            samples: count ? [...scene.samples, "The grey points"] : scene.samples,
            place: (at) => change("locate", { clicks: [...work.clicks, at], samplePoints: 0 }),
            answer: (given) => locateAll(layer, opened, placed, count > 0, given),
            paint() {
                layer.map.paint();
                for (const batch of [opened ?? [], placed].flat())
                    paintPoints(layer, batch, [], batch === placed && count > 0);
            },
        };
    },
};

onPress("scatter", () => {
    change("locate", { samplePoints: 1000 * (Math.floor(work.samplePoints / 1000) + 1) });
    if (work.clicks.length) showNotice("The samples hide the points that you placed. Place another to see them again.");
});
onPress("clear", () => change("locate", { points: null, clicks: [], samplePoints: 0 }));
