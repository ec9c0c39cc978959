// Draws a layer. A large one is fetched a view at a time, with no more detail than the pixels can show.
/** @import {Box, Region, Summary} from "./types.js" */
import { paintRegion, paintWrapped, pixelSize, visibleBox } from "./canvas.js";
import { ask } from "./client.js";
import { formatCount } from "./page.js";
import { cornersOf, encloses, frameOf, regionOf, widen } from "./shapes.js";
import { fetchRegions } from "./sources.js";
import { wrapRegion, wrappedFrame } from "./wrap.js";

const MOST_WHOLE_VERTICES = 50_000;
const MOST_DRAWN_REGIONS = 20_000;
const GREY = { fill: "#dde5ee", stroke: "#9aa9bb" };

export class LayerMap {
    /** @type {Region[]} */
    regions = [];
    /** @type {{box: Box, pixel: number, isWhole: boolean} | undefined} What `regions` cover. */
    covered;
    isFetching = false;

    /** @param {Summary} summary */
    constructor(summary) {
        this.summary = summary;
        this.box = summary.bbox ?? [0, 0, 1, 1];
        this.wraps = summary.antimeridian === "wrap";
        this.followsView = summary.vertices > MOST_WHOLE_VERTICES || summary.regions > MOST_DRAWN_REGIONS;
    }

    /** @param {Summary} summary */
    static async load(summary) {
        const map = new LayerMap(summary);
        if (map.followsView) return map;
        const { regions } = await fetchRegions(summary, { fields: "id" });
        map.followsView = regions.some(({ feature }) => feature.radius_m);
        map.box = (map.wraps && wrappedFrame(regions)) || summary.bbox || frameOf(regions);
        map.regions = map.place(regions);
        return map;
    }

    /**
     * A circle in metres is not round on the map, so the server outlines it.
     * @param {Region[]} regions
     * @param {Box} box
     */
    async outlineCircles(regions, box) {
        const query = { select: "index", clip: true };
        const body = JSON.stringify({ geometry: cornersOf(box) });
        const { reply } = await ask({ path: `v1/layers/${this.summary.name}/intersect`, query, body });
        const outlines = new Map(reply.pairs.map((/** @type {any} */ pair) => [pair.match, pair.geometry]));
        return regions.map((region) => {
            const geometry = region.feature.radius_m && outlines.get(region.index);
            return geometry ? regionOf({ index: region.index, geometry }) : region;
        });
    }

    /** @param {Box} box @param {number} pixel */
    async fetchView(box, pixel) {
        const { bbox } = this.summary;
        const all = widen(bbox ?? box, 0.01);
        const round = this.wraps && (box[0] < -180 || box[2] > 180) ? [-180, box[1], 180, box[3]] : box;
        const query = { fields: "id", bbox: String(box), simplify: pixel / 2, limit: MOST_DRAWN_REGIONS };
        this.covered = { box, pixel, isWhole: true };
        const found = await fetchRegions(this.summary, query);
        const near = round.map((edge, side) => (side < 2 ? Math.max : Math.min)(edge, all[side]));
        const hasCircles = found.isWhole && found.regions.some(({ feature }) => feature.radius_m);
        const regions = hasCircles ? await this.outlineCircles(found.regions, near) : found.regions;
        this.regions = this.place(regions);
        this.covered.isWhole = found.isWhole;
    }

    follow() {
        const [seen, pixel, { covered }] = [visibleBox(), pixelSize(), this];
        if (!this.followsView || this.isFetching) return undefined;
        if (covered && encloses(covered.box, seen) && pixel > covered.pixel / 1.4) return undefined;
        this.isFetching = true;
        return this.fetchView(widen(seen, 0.1), pixel).finally(() => (this.isFetching = false));
    }

    caption() {
        if (this.covered?.isWhole !== false) return "";
        return `Only ${formatCount(MOST_DRAWN_REGIONS)} of the regions here are drawn. Zoom in to see the rest.`;
    }

    /**
     * The first region that holds a point is its match, so earlier regions lie on top. All outlines show.
     * @param {(index: number) => string | undefined} colourOf Undefined leaves it grey.
     */
    paint(colourOf = () => undefined) {
        this.paintCut(() => {
            for (const region of this.regions.toReversed())
                paintRegion(region, { fill: colourOf(region.index) ?? GREY.fill, width: 0 });
            for (const region of this.regions)
                paintRegion(region, { stroke: colourOf(region.index) ? undefined : GREY.stroke, width: 0.7 });
        });
    }

    /** For regions that are placed, or are cut at the antimeridian. @param {() => void} paint */
    paintCut(paint) {
        if (this.wraps) paintWrapped(paint, true);
        else paint();
    }

    /** For marks and labels, which may run past the antimeridian. @param {() => void} paint */
    paintMarks(paint) {
        if (this.wraps) paintWrapped(paint, false);
        else paint();
    }

    /** Makes regions ready for paintCut. @param {Region[]} regions */
    place(regions) {
        return this.wraps ? regions.map(wrapRegion) : regions;
    }
}
