// The view that drags two shapes into each other and shows the push that parts them, or sweeps one at the other.
/** @import {Answer, Body, Fact, Point, Region, Shape, View} from "./types.js" */
import { ALERT, INK, holdCamera, paintArrow, paintDot, paintLabel, paintRegion, snap, toPixel } from "./canvas.js";
import { ask } from "./client.js";
import { Problem, control, formatCount, formatNumber, formatPoint, onPress, setText } from "./page.js";
import { SAMPLE_WORK, star } from "./samples.js";
import {
    add,
    boxOf,
    centreOf,
    cornersOf,
    distance,
    frameOf,
    holds,
    mapGeometry,
    regionOf,
    roundTo,
    sizeOf,
    widen,
} from "./shapes.js";
import { checkOptions, readShape } from "./sources.js";
import { doubtsOf } from "./warnings.js";
import { change, set, work } from "./work.js";

const COLOURS = ["#6db6de", "#f5a95a"];
// A larger shape is not sent with each move. As A it stays on the server, as a layer.
const MOST_SENT_VERTICES = 10_000;
const REACH = 12;

/**
 * @typedef {{touching: boolean, time?: number, depth: number, normal: Point, point: Point, minimal: boolean}} Contact
 */

const turn = control("turn", HTMLInputElement);
const sweep = control("sweep", HTMLInputElement);
const pushButton = control("push", HTMLButtonElement);
/** @type {Point | undefined} The push that answers the work as it stands. */
let push;

/** @param {Shape} shape */
const isLarge = ({ vertexCount }) => vertexCount > MOST_SENT_VERTICES;

/**
 * A quarter turn in radians is not exact, and would make flush shapes overlap. So the page turns the shape itself,
 * and drops the digits that only rounding made.
 * @param {Shape} shape @param {number} degrees @returns {(point: Point) => Point}
 */
function turning({ box }, degrees) {
    if (!degrees) return (point) => point;
    const exact = degrees % 90 ? (/** @type {number} */ value) => value : Math.round;
    const [cosine, sine] = [Math.cos, Math.sin].map((each) => exact(each((degrees * Math.PI) / 180)));
    const [centre, noise] = [centreOf(box), Math.max(...box.map(Math.abs)) * 1e-13];
    return (point) => {
        const [x, y] = add(point, centre, -1);
        return add(centre, [x * cosine - y * sine, x * sine + y * cosine]).map((value) => roundTo(value, noise));
    };
}

/** @param {Shape} shape @param {Body} body */
function geometryOf(shape, { degrees }) {
    const move = turning(shape, degrees);
    const geometries = shape.regions.flatMap(({ feature }) => mapGeometry(feature.geometry, move) ?? []);
    return geometries.length === 1 ? geometries[0] : { type: "GeometryCollection", geometries };
}

/** @param {Shape} shape @param {Body} body @returns {Region[]} */
function placed(shape, body) {
    if (isLarge(shape)) return shape.regions;
    const move = turning(shape, body.degrees);
    return shape.regions.map(({ feature: { geometry, radius } }) =>
        regionOf({ geometry: mapGeometry(geometry, (point) => add(move(point), body.shift)), radius }),
    );
}

/** A shape is sent with one radius for all its parts. @param {Shape} shape */
const hasOneRadius = ({ regions }) =>
    regions.every(({ feature }) => !feature.radius_m && feature.radius === regions[0].feature.radius);

/** @param {Shape} shape @param {Body} body */
const middleOf = ({ box }, { shift }) => add(centreOf(box), shift);

/** @param {number} index @param {Partial<Body>} changed */
const withBody = (index, changed) => ({ bodies: work.bodies.with(index, { ...work.bodies[index], ...changed }) });

/** @param {Shape[]} shapes @param {AbortSignal} signal */
async function findContact(shapes, signal) {
    const { bodies, translation } = work;
    /** @param {number} index */
    const sent = (index) => ({
        position: bodies[index].shift,
        translation: (index && translation) || undefined,
        geometry: geometryOf(shapes[index], bodies[index]),
        radius: shapes[index].regions[0].feature.radius,
    });
    const isLayer = isLarge(shapes[0]);
    const body = JSON.stringify({ contacts: true, shapes: isLayer ? [sent(1)] : [sent(0), sent(1)] });
    const path = isLayer ? `v1/layers/${shapes[0].summary.name}/collide` : "v1/collide";
    const { reply, exchange } = await ask({ path, body }, signal);
    /** @type {Contact[]} */
    const contacts = isLayer ? reply.contacts[0] : reply.collisions;
    const doubts = [doubtsOf(reply, "The shapes", (index) => `Shape ${isLayer ? "B" : "AB"[index]}`)];
    if (isLayer) doubts.push(doubtsOf(shapes[0].summary, "Shape A"));
    return { contact: contacts.find(({ touching }) => !touching) ?? contacts.at(0), exchange, doubts, isLayer };
}

/** @param {Contact | undefined} contact @returns {[string, ...Fact[]]} */
function describe(contact) {
    if (!contact) return [work.translation ? "It misses" : "Apart"];
    const { touching, time, depth, normal, point, minimal } = contact;
    /** @type {Fact[]} */
    const place = [
        ["Normal", normal.map(formatNumber).join(", ")],
        ["Contact", formatPoint(snap(point))],
    ];
    if (time !== undefined && !depth)
        return [
            touching ? "It only touches" : "It hits",
            ["After", `${formatNumber(100 * time)}% of the move`],
            ...place,
        ];
    if (touching) return ["Touching"];
    const shortest = minimal ? "yes" : "not proven";
    return ["Overlapping", ["Depth", formatNumber(depth), ALERT], ...place, ["Shortest possible", shortest]];
}

/** Paints the work as it stands, so that a drag does not wait for the server. @param {Shape[]} shapes */
function paintBodies(shapes) {
    const { bodies, translation } = work;
    if (bodies.some(({ source }, index) => JSON.stringify(source) !== JSON.stringify(shapes[index].source))) return;
    const regions = bodies.map((body, index) => placed(shapes[index], body));
    regions.forEach((each, index) => {
        const style = { fill: `${COLOURS[index]}b0`, width: 1.5, dashed: bodies[index].source.sample };
        for (const region of each) paintRegion(region, style);
    });
    const middle = middleOf(shapes[1], bodies[1]);
    if (translation) paintArrow(middle, add(middle, translation), INK);
    regions.forEach((each, index) => {
        const [first] = each.flatMap(({ polygons, lines, points }) => polygons[0]?.[0] ?? lines[0] ?? points);
        paintLabel(first, "AB"[index]);
    });
}

/** @param {Shape[]} shapes @param {AbortSignal} signal @returns {Promise<Answer>} */
async function collideBodies(shapes, signal) {
    const { bodies, translation } = work;
    const isCurrent = () => bodies === work.bodies && translation === work.translation;
    const { contact, exchange, doubts, isLayer } = await findContact(shapes, signal);
    const step = contact?.depth ? add([0, 0], contact.normal, contact.depth) : undefined;
    if (isCurrent()) [push, pushButton.disabled] = [step, !step];
    const [headline, ...facts] = describe(contact);
    return {
        headline,
        remark: isLayer && step ? "A is large, so the push frees B from one of its features at a time." : undefined,
        facts: [
            ...bodies.map(({ source }, index) => /** @type {Fact} */ (["AB"[index], source.name, COLOURS[index]])),
            ...facts,
        ],
        doubts,
        exchange,
        paint() {
            paintBodies(shapes);
            if (!isCurrent()) return;
            const stop =
                step ?? (translation && add([0, 0], translation, contact?.touching === false ? contact.time : 1));
            const moved = stop ? placed(shapes[1], { ...bodies[1], shift: add(bodies[1].shift, stop) }) : [];
            for (const region of moved) paintRegion(region, { stroke: contact ? ALERT : INK, dashed: true });
            if (contact && step) paintArrow(contact.point, add(contact.point, step));
            if (contact) paintDot(contact.point, 4.5, { fill: ALERT, stroke: "white", width: 1.5 });
        },
    };
}

/** @param {Shape[]} shapes @param {Point} at */
function grab(shapes, at) {
    const { bodies, translation } = work;
    const middle = middleOf(shapes[1], bodies[1]);
    const isTip = translation && distance(toPixel(at), toPixel(add(middle, translation))) < REACH;
    /** @param {Body} body @param {number} index */
    const isUnder = (body, index) =>
        !isLarge(shapes[index]) &&
        placed(shapes[index], body).some(({ polygons }) => polygons.some((polygon) => holds(polygon, at)));
    const index = bodies.findLastIndex(isUnder);
    if (!isTip && index < 0) return undefined;
    let isFirstStep = true;
    return (/** @type {Point} */ to) => {
        const shift = (/** @type {Point} */ from) => snap(add(from, add(to, at, -1)));
        const patch = isTip
            ? { translation: shift(translation) }
            : withBody(index, { shift: shift(bodies[index].shift) });
        holdCamera();
        if (isFirstStep) change("collide", patch);
        else set(patch);
        isFirstStep = false;
    };
}

/**
 * Only a sample is ever moved or resized to suit a file.
 * @param {Shape} shape
 * @param {Body} other
 * @returns {Promise<Body>}
 */
async function partnerFor(shape, other) {
    if (!shape.source.file || !other.source.sample) return other;
    const [partner, size, centre] = [await readShape(other.source), sizeOf(shape.box), centreOf(shape.box)];
    if (sizeOf(partner.box) < size / 50) return { source: star(size / 10), shift: centre, degrees: 0 };
    const isFar = distance(centre, middleOf(partner, other)) > 5 * Math.max(size, sizeOf(partner.box));
    return isFar ? { ...other, shift: add(centre, centreOf(partner.box), -1) } : other;
}

/** @type {View} */
export const collide = {
    hint: "Drag either shape, or click to put B somewhere. The red arrow is the shortest move that frees B.",
    sample: { bodies: SAMPLE_WORK.bodies, translation: null },

    async accept(source, slot = work.bodies[0].source.sample ? "a" : "b") {
        checkOptions(source);
        const [shape, index] = [await readShape(source), slot === "a" ? 0 : 1];
        if (isLarge(shape) && (index || !shape.summary.vertices)) {
            const limit = `A shape has up to ${formatCount(MOST_SENT_VERTICES)} vertices.`;
            throw new Problem("It is too large to move", `${limit} Only polygons that are opened as A may have more.`);
        }
        if (!isLarge(shape) && !hasOneRadius(shape))
            throw new Problem("Its circles cannot move as one shape", "All its Features must have the same `radius`.");
        const other = await partnerFor(shape, work.bodies[1 - index]);
        return { bodies: [other, other].with(index, { source, shift: [0, 0], degrees: 0 }) };
    },

    async prepare() {
        const { bodies, translation } = work;
        const shapes = await Promise.all(bodies.map(({ source }) => readShape(source)));
        const regions = bodies.flatMap((body, index) => placed(shapes[index], body));
        const end = add(middleOf(shapes[1], bodies[1]), translation ?? [0, 0]);
        return {
            key: `collide ${shapes.map(({ summary }) => summary.name)}`,
            box: widen(boxOf([...cornersOf(frameOf(regions)), end]), 0.08),
            samples: bodies.flatMap(({ source }) => (source.sample ? source.name : [])),
            paint: () => paintBodies(shapes),
            answer: (signal) => collideBodies(shapes, signal),
            grab: (at) => grab(shapes, at),
            place(at) {
                const middle = middleOf(shapes[1], work.bodies[1]);
                const shift = add(at, centreOf(shapes[1].box), -1);
                change("collide", work.translation ? { translation: add(at, middle, -1) } : withBody(1, { shift }));
            },
        };
    },
};

/** Any change to the work puts the last push out of date. */
export function showBodies() {
    [push, pushButton.disabled] = [undefined, true];
    turn.valueAsNumber = work.bodies[1].degrees;
    setText("turn-value", `${turn.value}°`);
    sweep.checked = Boolean(work.translation);
}

turn.addEventListener("input", () => {
    holdCamera();
    set(withBody(1, { degrees: turn.valueAsNumber }));
});
sweep.addEventListener("change", async () => {
    const isSwept = sweep.checked;
    const [a, b] = await Promise.all(work.bodies.map(({ source }) => readShape(source)));
    const towards = add(middleOf(a, work.bodies[0]), middleOf(b, work.bodies[1]), -1);
    change("collide", { translation: isSwept ? snap(towards.some(Boolean) ? towards : [sizeOf(b.box), 0]) : null });
});
onPress("push", () => {
    holdCamera();
    if (push) change("collide", withBody(1, { shift: add(work.bodies[1].shift, push) }));
});
