// What to call a region. Names need not differ, since regions are told apart by their indexes.
/** @import {Region, Shape} from "./types.js" */
import { textOf } from "./page.js";

const LIKELY_NAMES = [/^(name|nom|nombre|title|label)$/i, /^name.?en$/i, /name/i];

/** Gives the property that names them, or undefined for their ids. @param {Region[]} regions */
export function chooseNaming(regions) {
    const properties = regions.slice(0, 100).flatMap(({ feature }) => Object.entries(feature.properties ?? {}));
    const texts = properties.filter(([, value]) => typeof value === "string" && value.trim());
    for (const pattern of LIKELY_NAMES) {
        const found = texts.find(([name]) => pattern.test(name) && !/colou?r/i.test(name));
        if (found) return found[0];
    }
    if (regions.some(({ feature }) => typeof feature.id === "string")) return undefined;
    const isStyle = /colou?r|fill|stroke|style|icon|description|entity|subclasses/i;
    return texts.find(([name, value]) => !isStyle.test(name) && !String(value).startsWith("#"))?.[0];
}

/** @param {unknown} value The naming property's, or the id. @param {number} index */
export function nameFrom(value, index) {
    if (value === null || value === undefined || value === "") return `Region ${index}`;
    return typeof value === "string" ? value : `Region ${textOf(value)}`;
}

/** @param {Region} region @param {string | undefined} naming */
export const nameOf = ({ feature, index }, naming) =>
    nameFrom(naming === undefined ? feature.id : feature.properties?.[naming], index);

/** A lone Feature with no name of its own goes by its source's. @param {Pick<Shape, "source" | "regions">} shape */
export function namesIn({ source, regions }) {
    const naming = chooseNaming(regions);
    const isBare = regions.length === 1 && naming === undefined && regions[0].feature.id === 0;
    return (/** @type {number} */ index) => (isBare || !regions[index] ? source.name : nameOf(regions[index], naming));
}
