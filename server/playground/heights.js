// Cuts a mesh's triangles into bands of height, whose borders are its contours.
/** @import {Point, Ring} from "./types.js" */
import { roundTo } from "./shapes.js";

// From low ground to high.
const COLOURS = ["#5fa777", "#86bb7c", "#b0cf88", "#d8e09a", "#f1e3a0", "#e8c585", "#d4a06b", "#b57f5c", "#97695a"];

/**
 * The least round interval that needs no more bands than there are colours.
 * @param {number} low
 * @param {number} high
 */
function chooseInterval(low, high) {
    const decade = 10 ** Math.floor(Math.log10((high - low || 1) / COLOURS.length));
    const fits = (/** @type {number} */ step) => Math.ceil(high / step) - Math.floor(low / step) <= COLOURS.length;
    return roundTo([1, 2, 5, 10].map((times) => times * decade).find(fits) ?? 20 * decade, decade);
}

/** Splits a convex ring at a level. Ground at the level counts as above it. @param {Ring} ring @param {number} level */
function split(ring, level) {
    /** @type {Ring[]} */
    const [below, above, cut] = [[], [], []];
    ring.forEach((from, index) => {
        const to = ring[(index + 1) % ring.length];
        (from[2] < level ? below : above).push(from);
        if (from[2] < level === to[2] < level) return;
        const share = (level - from[2]) / (to[2] - from[2]);
        const crossing = [from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1]), level];
        for (const part of [below, above, cut]) part.push(crossing);
    });
    return { below, above, cut };
}

/** @param {Ring[]} triangles Not empty. */
export function bandsOf(triangles) {
    let [low, high] = [Infinity, -Infinity];
    for (const [, , z] of triangles.flat()) [low, high] = [Math.min(low, z), Math.max(high, z)];
    const interval = chooseInterval(low, high);
    const first = Math.floor(low / interval);
    const count = Math.max(1, Math.ceil(high / interval) - first);
    const bands = Array.from({ length: count }, (_, index) => ({
        from: roundTo((first + index) * interval, interval / 10),
        to: roundTo((first + index + 1) * interval, interval / 10),
        colour: COLOURS[Math.round((index * (COLOURS.length - 1)) / Math.max(1, count - 1))],
        /** @type {Ring[]} */
        tiles: [],
    }));
    /** @type {Point[][]} */
    const contours = [];
    for (let rest of triangles) {
        for (const band of bands.slice(0, -1)) {
            if (rest.every(([, , z]) => z >= band.to)) continue;
            const { below, above, cut } = split(rest, band.to);
            band.tiles.push(below);
            if (cut.length) contours.push(cut);
            rest = above;
        }
        if (rest.length) bands[count - 1].tiles.push(rest);
    }
    return { bands, contours, interval, low, high };
}
