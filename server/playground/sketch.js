// A polygon or a route while it is being drawn.
/** @import {Point, Sketch, Source} from "./types.js" */
import { paintDot, paintLine, paintPolygon, toPixel } from "./canvas.js";
import { distance } from "./shapes.js";

const COLOUR = "#2563d9";
const REACH = 9;

export const SKETCH_HINT = "Click each corner, or press Space. Enter finishes, Backspace undoes and Esc cancels.";

/** @param {Sketch} sketch */
const isLine = ({ slot }) => slot === "route";

/** @param {Sketch} sketch */
export const canFinish = (sketch) => sketch.corners.length >= (isLine(sketch) ? 2 : 3);

/** A click on the last corner, or on a polygon's first, adds nothing. @param {Sketch} sketch @param {Point} at */
export function isAtEnd(sketch, at) {
    const ends = [...sketch.corners.slice(0, isLine(sketch) ? 0 : 1), ...sketch.corners.slice(-1)];
    return ends.some((end) => distance(toPixel(end), toPixel(at)) < REACH);
}

/** @param {Sketch} sketch @returns {Source} */
export function sourceOfSketch(sketch) {
    const { corners } = sketch;
    const geometry = isLine(sketch) ? { type: "LineString", coordinates: corners } : corners;
    return { name: "Your drawing", text: JSON.stringify(geometry) };
}

/** @param {Sketch} sketch @param {Point | undefined} pointer */
export function paintSketch(sketch, pointer) {
    const path = pointer ? [...sketch.corners, pointer] : sketch.corners;
    if (!isLine(sketch)) paintPolygon([path], { fill: `${COLOUR}30`, stroke: COLOUR, dashed: true });
    paintLine(path, { stroke: COLOUR, width: 2 });
    sketch.corners.forEach((at, index) => paintDot(at, index ? 3 : 6, { fill: "white", stroke: COLOUR, width: 2 }));
}
