// The camera, and painting through it. A canvas computes in float32, so points become pixels here, in doubles.
/** @import {Box, Point, Polygon, Region, Repairs} from "./types.js" */
import { control } from "./page.js";
import { boxesMeet, centreOf, roundTo, sizeOf } from "./shapes.js";

export const INK = "#22344a";
export const ALERT = "#e0384f";
export const COLOURS = ["#9ecfe8", "#f6c48f", "#a9dbb0", "#f2a9b4", "#c5b6ea", "#f1e08e", "#93d8d0"];
// From few to many. Each is plainly darker than the last, also to those who cannot tell red from green.
export const RAMP = ["#fdf3c4", "#dcedb0", "#a8dcb4", "#6cc5bf", "#3fa7c4", "#2b7fb8", "#2a56a0", "#22347a"];
const FIT_MARGIN = [24, 52];
// The time to fill one path grows faster than its length.
const RINGS_A_PATH = 200;

export const canvas = control("canvas", HTMLCanvasElement);
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
/** A camera fits its box to the canvas, at any size, until the user moves it. */
const newCamera = () => ({ x: 0, y: 0, scale: 1, fittedScale: 1, width: 0, height: 0, isMoved: false });
let camera = newCamera();
/** @type {Map<string, typeof camera>} */
const cameras = new Map();

/** @param {number} index */
export const colourOf = (index) => COLOURS[index % COLOURS.length];

/** @param {Point} point @returns {Point} */
export function toPixel(point) {
    const { x, y, scale, width, height } = camera;
    return [width / 2 + (point[0] - x) * scale, height / 2 - (point[1] - y) * scale];
}

/** @param {Point} pixel @returns {Point} */
function toPlane(pixel) {
    const { x, y, scale, width, height } = camera;
    return [x + (pixel[0] - width / 2) / scale, y - (pixel[1] - height / 2) / scale];
}

/** Drops the digits that are finer than a pixel. @param {Point} point */
export const snap = (point) => point.map((value) => roundTo(value, 1 / camera.scale));

/** @param {Point} pixel */
export const pointAt = (pixel) => snap(toPlane(pixel));

/** The length of a pixel in the plane. */
export const pixelSize = () => 1 / camera.scale;

/** @returns {Box} */
export const visibleBox = () => [...toPlane([0, camera.height]), ...toPlane([camera.width, 0])];

/** Keeps the picture where it is, also for the next scene. @param {string} [key] That scene's. */
export function holdCamera(key) {
    camera.isMoved = true;
    if (key) cameras.set(key, { ...camera });
}

export function releaseCamera() {
    camera.isMoved = false;
}

/** Takes up a scene's camera. @param {string} key @param {Box} box */
export function aim(key, box) {
    cameras.set(key, (camera = cameras.get(key) ?? newCamera()));
    if (camera.isMoved) return;
    [camera.x, camera.y] = centreOf(box);
    const scales = [canvas.clientWidth, canvas.clientHeight].map((pixels, axis) => {
        const room = Math.max(pixels - 2 * FIT_MARGIN[axis], 50);
        return room / (box[axis + 2] - box[axis] || sizeOf(box));
    });
    camera.scale = camera.fittedScale = Math.min(...scales);
}

/** Zooms by `factor`, and brings what was under one pixel to another. @param {Point} from @param {Point} to */
export function move(from, to, factor = 1) {
    const held = toPlane(from);
    camera.isMoved = true;
    camera.scale = Math.min(Math.max(camera.scale * factor, camera.fittedScale / 100), camera.fittedScale * 1e6);
    const found = toPlane(to);
    camera.x += held[0] - found[0];
    camera.y += held[1] - found[1];
}

/** Starts a frame. */
export function clear() {
    [camera.width, camera.height] = [canvas.clientWidth, canvas.clientHeight];
    canvas.width = camera.width * devicePixelRatio;
    canvas.height = camera.height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.lineJoin = pen.lineCap = "round";
    pen.font = "600 12px system-ui, sans-serif";
}

/**
 * Paints once for each copy of the world that is in sight.
 * @param {() => void} paint
 * @param {boolean} isCut Whether each copy ends at the antimeridian.
 */
export function paintWrapped(paint, isCut) {
    const [left, , right] = visibleBox();
    const { x } = camera;
    const spare = isCut ? 0 : 1;
    const [first, last] = [Math.round(left / 360) - spare, Math.round(right / 360) + spare];
    for (let turn = Math.max(first, -4); turn <= Math.min(last, 4); turn++) {
        camera.x = x - 360 * turn;
        pen.save();
        if (isCut) {
            const [west, east] = [-180, 180].map((edge) => Math.round(toPixel([edge, 0])[0]));
            pen.beginPath();
            pen.rect(west, 0, east - west, camera.height);
            pen.clip();
        }
        paint();
        pen.restore();
    }
    camera.x = x;
}

/** @typedef {{fill?: string, stroke?: string, width?: number, dashed?: boolean}} Style A width of 0 is no line. */

/** @param {Style} style */
function finish({ fill, stroke = INK, width = 1, dashed = false }) {
    if (fill) {
        pen.fillStyle = fill;
        pen.fill("evenodd");
    }
    if (!width) return;
    pen.strokeStyle = stroke;
    pen.lineWidth = width;
    pen.setLineDash(dashed ? [5, 5] : []);
    pen.stroke();
}

/** @param {Point[]} points */
function trace(points) {
    const { x, y, scale, width, height } = camera;
    for (let index = 0; index < points.length; index++) {
        const across = width / 2 + (points[index][0] - x) * scale;
        const down = height / 2 - (points[index][1] - y) * scale;
        if (index) pen.lineTo(across, down);
        else pen.moveTo(across, down);
    }
}

/** @param {Polygon} polygon @param {Style} style */
export function paintPolygon(polygon, style) {
    pen.beginPath();
    for (const ring of polygon) {
        trace(ring);
        pen.closePath();
    }
    finish(style);
}

/** @param {Box} box @param {Point[]} points */
function mayReach([left, bottom, right, top], points) {
    let beyond = 0b1111;
    for (const [x, y] of points) beyond &= +(x < left) | (+(y < bottom) << 1) | (+(x > right) << 2) | (+(y > top) << 3);
    return !beyond;
}

/** Many small rings that do not overlap, such as triangles. @param {Point[][]} rings @param {Style} style */
export function paintTiles(rings, style) {
    const box = visibleBox();
    const seen = rings.filter((ring) => mayReach(box, ring));
    for (let first = 0; first < seen.length; first += RINGS_A_PATH)
        paintPolygon(seen.slice(first, first + RINGS_A_PATH), style);
}

/** Its polygons, lines and points. @param {Region} region @param {Style} style */
export function paintRegion({ polygons, lines, points, box }, style) {
    if (!boxesMeet(box, visibleBox())) return;
    for (const polygon of polygons) paintPolygon(polygon, style);
    for (const line of lines) paintLine(line, { ...style, fill: undefined, width: 2 * (style.width ?? 1) });
    if (!polygons.length) for (const point of points) paintDot(point, 3, style);
}

/** @param {Point[]} points @param {Style} style */
export function paintLine(points, style) {
    pen.beginPath();
    trace(points);
    finish(style);
}

/** @param {Point} point @param {number} radius In pixels. @param {Style} style */
export function paintDot(point, radius, style) {
    const [x, y] = toPixel(point);
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    finish(style);
}

/** Dots that fall on one pixel are painted once. @param {Point[]} points @param {number} radius @param {Style} style */
export function paintDots(points, radius, style) {
    const taken = new Set();
    for (const point of points) {
        const [across, down] = toPixel(point).map(Math.round);
        const place = down * camera.width + across;
        if (across < 0 || across >= camera.width || down < 0 || down > camera.height || taken.has(place)) continue;
        taken.add(place);
        paintDot(point, radius, style);
    }
}

/** @param {Point} from @param {Point} to */
export function paintArrow(from, to, colour = ALERT) {
    const heading = Math.atan2(to[1] - from[1], to[0] - from[0]);
    const [left, right] = [heading - 0.45, heading + 0.45].map((angle) => [
        to[0] - (11 * Math.cos(angle)) / camera.scale,
        to[1] - (11 * Math.sin(angle)) / camera.scale,
    ]);
    paintLine([from, to], { stroke: colour, width: 3 });
    paintPolygon([[left, to, right]], { fill: colour, stroke: colour });
}

/** @param {Point} point @param {string} text Goes just above the point. */
export function paintLabel(point, text, fill = INK) {
    const [x, y] = toPixel(point);
    const width = pen.measureText(text).width + 14;
    pen.beginPath();
    pen.roundRect(x - width / 2, y - 30, width, 20, 5);
    finish({ fill, width: 0 });
    pen.fillStyle = "white";
    pen.textAlign = "center";
    pen.fillText(text, x, y - 16);
}

/** Rings the places that warnings name. @param {Repairs} repairs */
export function paintRepairs({ warnings = [] }) {
    for (const { at } of warnings) if (at) paintDot(at, 8, { stroke: "#d98a00", width: 2 });
}
