// Turns pointers, the wheel and keys into clicks, drags, pans and zooms.
/** @import {Point, Scene} from "./types.js" */
import { canvas, move, pointAt } from "./canvas.js";
import { element, formatPoint, setText } from "./page.js";
import { distance } from "./shapes.js";

const CLICK_SLACK = 4;
const ZOOM_STEP = 1.5;
/** @type {Record<string, number[] | undefined>} Pixels across, pixels down, and zoom. */
const KEYS = {
    ArrowLeft: [40, 0, 1],
    ArrowRight: [-40, 0, 1],
    ArrowUp: [0, 40, 1],
    ArrowDown: [0, -40, 1],
    "+": [0, 0, ZOOM_STEP],
    "=": [0, 0, ZOOM_STEP],
    "-": [0, 0, 1 / ZOOM_STEP],
};

/**
 * @typedef {object} Listener
 * @property {(at: Point) => void} click The space bar gives one too, in the middle of the canvas.
 * @property {NonNullable<Scene["grab"]>} grab Where it grabs nothing, a drag pans.
 * @property {(at: Point) => void} hover
 * @property {() => void} repaint
 */

/** @param {MouseEvent} event @returns {Point} */
const pixelOf = (event) => [event.offsetX, event.offsetY];

const middle = () => [canvas.clientWidth / 2, canvas.clientHeight / 2];

/** One finger moves and another rests. @param {Point} from @param {Point} to @param {Point} resting */
function pinch(from, to, resting) {
    move(resting, resting, distance(to, resting) / (distance(from, resting) || 1));
}

/** @param {Listener} listener */
function watchPointers(listener) {
    /** @type {Map<number, Point>} */
    const pressed = new Map();
    /** @type {((to: Point) => void) | undefined} */
    let drag;
    let isClick = false;

    canvas.addEventListener("pointerdown", (event) => {
        if (event.button !== 0) return;
        element("crosshair").hidden = true;
        canvas.setPointerCapture(event.pointerId);
        pressed.set(event.pointerId, pixelOf(event));
        isClick = pressed.size === 1;
        drag = isClick ? listener.grab(pointAt(pixelOf(event))) : undefined;
    });
    canvas.addEventListener("pointermove", (event) => {
        const [from, to] = [pressed.get(event.pointerId), pixelOf(event)];
        if (from && (!isClick || distance(from, to) > CLICK_SLACK)) {
            isClick = false;
            const resting = [...pressed.values()].find((pixel) => pixel !== from);
            pressed.set(event.pointerId, to);
            if (resting) pinch(from, to, resting);
            else if (drag) drag(pointAt(to));
            else move(from, to);
            listener.repaint();
        }
        setText("cursor", formatPoint(pointAt(to)));
        listener.hover(pointAt(to));
    });
    canvas.addEventListener("pointerup", (event) => {
        if (pressed.delete(event.pointerId) && isClick) listener.click(pointAt(pixelOf(event)));
    });
    canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
    canvas.addEventListener("pointerleave", () => setText("cursor", ""));
}

/** @param {Listener} listener */
export function watchGestures(listener) {
    /** @param {number[]} step As in KEYS. */
    const nudge = ([across, down, zoom], share = 1) => {
        move(middle(), [middle()[0] + share * across, middle()[1] + share * down], zoom);
        listener.repaint();
    };
    const showCrosshair = () => {
        element("crosshair").hidden = false;
        setText("cursor", formatPoint(pointAt(middle())));
        listener.hover(pointAt(middle()));
    };
    watchPointers(listener);
    canvas.addEventListener("wheel", (event) => {
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
        move(pixelOf(event), pixelOf(event), Math.exp(-pixels / 400));
        listener.repaint();
    });
    canvas.addEventListener("keyup", ({ key }) => key === "Tab" && showCrosshair());
    canvas.addEventListener("blur", () => (element("crosshair").hidden = true));
    canvas.addEventListener("keydown", (event) => {
        const step = KEYS[event.key];
        if ((!step && event.key !== " ") || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        if (step) nudge(step, event.shiftKey ? 0.1 : 1);
        else listener.click(pointAt(middle()));
        showCrosshair();
    });
    element("zoom-in").addEventListener("click", () => nudge([0, 0, ZOOM_STEP]));
    element("zoom-out").addEventListener("click", () => nudge([0, 0, 1 / ZOOM_STEP]));
    // A button that was pressed with a pointer hands the keys back to the canvas.
    element("zoom").addEventListener("click", ({ detail }) => detail > 0 && canvas.focus());
}
