// The view that says how much of a shape lies in each region of a layer.
/** @import {Answer, Fact, Shape, View} from "./types.js" */
/** @import {Layer} from "./layers.js" */
import { INK, colourOf, paintRegion } from "./canvas.js";
import { nameAfter, replyDownload } from "./downloads.js";
import { memo } from "./jobs.js";
import { acceptRegions, askLayer, currentLayer, formatMeasure, sceneOn, unitsOf } from "./layers.js";
import { nameFrom, namesIn } from "./names.js";
import { Problem, counted, formatNumber } from "./page.js";
import { sampleParcel } from "./samples.js";
import { regionOf } from "./shapes.js";
import { readShape } from "./sources.js";
import { readOnto } from "./systems.js";
import { aboutFile, doubtsOf } from "./warnings.js";
import { work } from "./work.js";

const MOST_FACTS = 50;

const overlaps = memo(2);

/** @param {number} share */
const formatShare = (share) => `${formatNumber(100 * share)}%`;

/**
 * The Features go as the page has them, in the layer's coordinates and with their indexes for ids.
 * @param {Shape} shape @param {Layer} layer @param {string | undefined} units
 */
async function intersect(shape, layer, units) {
    const features = shape.regions.map(({ feature: { geometry, radius, radius_m } }) => {
        return { type: "Feature", geometry, radius, radius_m };
    });
    const contents = { query: { units, clip: true }, body: JSON.stringify({ type: "FeatureCollection", features }) };
    const { exchange, named, indexed } = await askLayer(layer, "intersect", contents);
    /** @type {{feature: number, match: number, name: string, area?: number, length?: number, share: number}[]} */
    const pairs = indexed.pairs.map((/** @type {any} */ pair, /** @type {number} */ place) => {
        return { ...pair, name: nameFrom(named.pairs[place].match, pair.match) };
    });
    const clipped = indexed.pairs.map((/** @type {any} */ { match, geometry }) => regionOf({ index: match, geometry }));
    return { exchange, pairs, clipped, repairs: named };
}

/** @param {Shape} shape @param {Layer} layer @param {() => void} paintShape @returns {Promise<Answer>} */
async function measure(shape, layer, paintShape) {
    const { source } = shape;
    const { units, facts } = unitsOf(layer);
    const key = [source, layer.summary.name, layer.summary.version, units];
    const { exchange, pairs, clipped, repairs } = await overlaps(key, () => intersect(shape, layer, units));
    const nameAt = namesIn(shape);
    const isOne = shape.regions.length === 1;
    /** @type {Fact[]} */
    const shares = (isOne ? pairs.toSorted((a, b) => b.share - a.share) : []).map(
        ({ name, match, area, length = 0, share }) => {
            const size = formatMeasure(area ?? length, units, area === undefined ? 1 : 2);
            return [name, `${formatShare(share)} · ${size}`, colourOf(match)];
        },
    );
    const table = {
        columns: ["region", "share", units ? "area_m2" : "area", units ? "length_m" : "length", "feature"],
        count: pairs.length,
        row(/** @type {number} */ place) {
            const { name, share, area, length, feature } = pairs[place];
            return [name, share, area, length, nameAt(feature)];
        },
    };
    const features = shape.regions.map(({ feature }, index) => ({ ...feature, id: nameAt(index) }));
    const body = JSON.stringify({ type: "FeatureCollection", features });
    /** @param {string} label @param {string} format */
    const download = (label, format) =>
        replyDownload(label, nameAfter(source, `shares.${format}`), {
            ...exchange.call,
            query: { select: layer.select, units, format },
            body,
        });
    return {
        headline: isOne ? `In ${counted(pairs.length, "region")}` : counted(pairs.length, "overlap"),
        facts: [...shares.slice(0, MOST_FACTS), ["Shape", source.name], ...facts],
        doubts: [
            layer.doubts,
            ...[aboutFile(shape.summary), shape.conversion, repairs].map((each) => doubtsOf(each, source.name, nameAt)),
        ],
        exchange,
        table,
        downloads: [download("The shares, as CSV", "csv"), download("The overlaps, as GeoJSON", "geojson")],
        paint() {
            layer.map.paint();
            layer.map.paintCut(() => {
                for (const region of clipped.toReversed()) {
                    const colour = colourOf(region.index);
                    paintRegion(
                        region,
                        region.polygons.length ? { fill: colour, width: 0.7 } : { stroke: colour, width: 4 },
                    );
                }
            });
            paintShape();
        },
    };
}

/** @type {View} */
export const shares = {
    hint: "Draw a shape, or drop a file of parcels or roads, to see its share in each region.",
    sample: { parcel: null },

    async accept(source, slot = "parcel") {
        const asRegions = await acceptRegions(source, slot);
        if (asRegions) return asRegions;
        const { regions, summary } = await readShape(source);
        if (summary.vertices || regions.some(({ lines }) => lines.length)) return { parcel: source };
        throw new Problem("It has only points", "They have no area or length to share. Locate takes points.");
    },

    async prepare(signal) {
        const layer = await currentLayer(signal);
        const source = work.parcel ?? sampleParcel(layer.map.box);
        const shape = await readOnto(source, layer);
        const placed = layer.map.place(shape.regions);
        const style = { stroke: INK, width: placed.length > 20 ? 0.7 : 1.5, dashed: source.sample };
        const paintShape = () => layer.map.paintCut(() => placed.forEach((region) => paintRegion(region, style)));
        return {
            ...sceneOn(layer, shape),
            answer: () => measure(shape, layer, paintShape),
            paint() {
                layer.map.paint();
                paintShape();
            },
        };
    },
};
