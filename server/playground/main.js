// Joins the views to the page: tabs, controls, drawing and repainting.
/** @import {Answer, Point, Scene, Sketch, Source, View, Work} from "./types.js" */
import { aim, canvas, clear, holdCamera, releaseCamera } from "./canvas.js";
import { collide, showBodies } from "./collide.js";
import { decompose } from "./decompose.js";
import { showExchange } from "./exchange.js";
import { watchFiles } from "./files.js";
import { watchGestures } from "./gestures.js";
import { abandon, schedule, whileBusy } from "./jobs.js";
import { locate } from "./locate.js";
import { mesh } from "./mesh.js";
import { Problem, control, element, elements, onPress, setText, showNotice, showProblem } from "./page.js";
import { showReport } from "./report.js";
import { route } from "./route.js";
import { shares } from "./shares.js";
import { SKETCH_HINT, canFinish, isAtEnd, paintSketch, sourceOfSketch } from "./sketch.js";
import { forgetAll } from "./storage.js";
import { canUndo, change, losses, set, undo, watchWork, work } from "./work.js";

/** @type {Record<string, View>} */
const VIEWS = { locate, route, shares, decompose, collide, mesh };
const CONTROLS = /** @type {const} */ (["colouring", "units", "method", "corners", "angle", "size", "shading"]);
const MOST_TRIES = 3;

let name = "locate";
/** @type {Scene | undefined} */
let scene;
/** @type {Answer | undefined} */
let answer;
/** @type {Point | undefined} */
let pointer;
let paintIsDue = false;
let answerFailed = false;
/** Whether the next scene shows a drawing, which stays where it was drawn. */
let keepsCamera = false;

const sketch = () => work.sketches[name];

function paint() {
    paintIsDue = false;
    if (scene) aim(scene.key, scene.box);
    clear();
    (answer ?? scene)?.paint();
    const drawn = sketch();
    if (drawn && scene) paintSketch(drawn, pointer);
    setText(
        "samples",
        scene?.samples.length
            ? `Only a sample: ${scene.samples.join(", ").toLowerCase().replaceAll("a sample", "the")}`
            : "",
    );
    setText("caption", scene?.caption?.() ?? "");
    const fetching = scene?.follow?.();
    if (fetching) whileBusy(fetching.then(repaint, (error) => (error.code ? refresh() : showProblem(error))));
}

function repaint() {
    if (!paintIsDue) requestAnimationFrame(paint);
    paintIsDue = true;
}

/** A file's refusal stays until it is closed. @param {Scene} [next] @param {Answer} [given] @param {unknown} [error] */
function present(next, given, error) {
    if (next && keepsCamera) holdCamera(next.key);
    [scene, answer, keepsCamera] = [next, given, false];
    showReport(answer);
    showExchange(error instanceof Problem ? error.exchange : answer?.exchange);
    if (error || answerFailed) showProblem(error ?? null);
    answerFailed = Boolean(error);
    repaint();
}

function refresh() {
    schedule(async (signal) => {
        for (let tries = 1; ; tries++) {
            let next;
            try {
                next = await VIEWS[name].prepare(signal);
                signal.throwIfAborted();
                const given = await next.answer(signal);
                signal.throwIfAborted();
                return present(next, given);
            } catch (error) {
                if (signal.aborted) return undefined;
                const mayPass = error instanceof Problem && ["changed", "layer_not_found"].includes(error.code ?? "");
                if (!mayPass || tries === MOST_TRIES) return present(next, undefined, error);
            }
        }
    });
}

function showWork() {
    const drawn = sketch();
    for (const id of CONTROLS) Object.assign(element(id), { value: work[id] });
    element("drawing").hidden = !drawn;
    element("sample").hidden = Boolean(drawn);
    element("finish").toggleAttribute("disabled", !drawn || !canFinish(drawn));
    element("undo").toggleAttribute("disabled", drawn ? !drawn.corners.length : !canUndo(name));
    element("coordinates").hidden = !drawn && !["locate", "collide"].includes(name);
    for (const button of elements("[data-draw]")) button.toggleAttribute("disabled", Boolean(drawn));
    setText("hint", drawn ? SKETCH_HINT : VIEWS[name].hint);
    repaint();
}

/**
 * Says what of the user's it displaced, and gives the notice.
 * @param {string} view
 * @param {Partial<Work>} patch
 * @param {string} [news]
 */
function apply(view, patch, news = "") {
    const lost = losses(change(view, patch));
    const remedy = `Undo ${view === name ? "" : `in ${view} `}brings that back.`;
    const notice = [news, lost.length ? `Set aside: ${lost.join(", ")}. ${remedy}` : ""].join(" ").trim();
    showProblem(null);
    showNotice(notice);
    return notice;
}

/** @param {Sketch | undefined} given @param {string} view */
const withSketch = (given, view = name) => ({ sketches: { ...work.sketches, [view]: given } });

/** Files that are given together share a notice. @param {string} [slot] */
function takerFor(slot) {
    const view = name;
    let notice = "";
    return async (/** @type {Source} */ source) => {
        const patch = await VIEWS[view].accept(source, slot);
        const news = `Opened ${source.name}${view === name ? "" : ` in ${view}`}.`;
        notice = apply(view, patch, notice.includes(news) ? notice : `${notice} ${news}`);
    };
}

/** A drawing that is refused stays, to be mended. */
async function finishSketch() {
    const [view, drawn] = [name, sketch()];
    if (!drawn || !canFinish(drawn)) return;
    try {
        const patch = await VIEWS[view].accept(sourceOfSketch(drawn), drawn.slot);
        if (work.sketches[view] !== drawn) return;
        keepsCamera = view === name;
        apply(view, { ...patch, ...withSketch(undefined, view) });
    } catch (error) {
        showProblem(error);
    }
}

function cancelSketch() {
    if (!sketch()?.corners.length) set(withSketch(undefined));
    else apply(name, withSketch(undefined), "The drawing was cancelled. Undo brings it back.");
}

function undoStep() {
    const drawn = sketch();
    if (drawn) set(withSketch({ ...drawn, corners: drawn.corners.slice(0, -1) }));
    else undo(name);
    showNotice("");
}

/** @param {Point} at */
function place(at) {
    const drawn = sketch();
    if (drawn) set(withSketch({ ...drawn, corners: [...drawn.corners, at] }));
    else scene?.place?.(at);
}

/** @param {Point} typed */
async function placeTyped(typed) {
    const view = name;
    const at = (await scene?.readTyped?.(typed)) ?? typed;
    if (view === name) place(at);
}

/** Decimal commas need a semicolon or a space between the two. @param {string} text @returns {Point | undefined} */
function readPoint(text) {
    const inner = text
        .replaceAll("−", "-")
        .replace(/[()[\]]/g, "")
        .trim();
    const parts = [/\s*;\s*/, /\s*,\s+|\s+/, /,/].map((mark) => inner.split(mark)).find((each) => each.length === 2);
    const point = parts?.map((part) => (part.trim() ? Number(part.replace(",", ".")) : NaN));
    return point?.every(Number.isFinite) ? point : undefined;
}

function followAddress() {
    name = Object.keys(VIEWS).find((each) => `#${each}` === location.hash) ?? "locate";
    document.body.dataset.view = name;
    for (const part of elements("[data-views]")) part.hidden = !part.dataset.views?.includes(name);
    for (const tab of elements("nav a"))
        tab.setAttribute("aria-current", String(tab.getAttribute("href") === `#${name}`));
    abandon();
    present();
    showWork();
    refresh();
}

function watchControls() {
    for (const id of CONTROLS) {
        const field = /** @type {HTMLInputElement} */ (element(id));
        field.addEventListener(field.type === "range" ? "input" : "change", () => set({ [id]: field.value }));
    }
    for (const button of elements("[data-draw]"))
        button.addEventListener("click", () => {
            set(withSketch({ slot: button.dataset.draw ?? "", corners: [] }));
            canvas.focus();
        });
    element("coordinates").addEventListener("submit", (event) => {
        event.preventDefault();
        const field = control("point", HTMLInputElement);
        const at = readPoint(field.value);
        showProblem(at ? null : new Problem("That is not a point", "Type x and then y, such as 2.35, 48.85."));
        if (!at) return;
        field.value = "";
        whileBusy(placeTyped(at).catch(showProblem));
    });
    onPress("finish", () => whileBusy(finishSketch()));
    onPress("cancel", cancelSketch);
    onPress("undo", undoStep);
    onPress("sample", () => apply(name, VIEWS[name].sample));
    onPress("fit", () => {
        releaseCamera();
        repaint();
    });
    onPress("forget", () => {
        if (confirm("Forget all drawings and files in this browser?")) forgetAll().finally(() => location.reload());
    });
    element("token").addEventListener("change", refresh);
}

/** These work wherever the focus is, unless the key has a meaning there. @param {KeyboardEvent} event */
function pressKey(event) {
    const { key, target } = event;
    if (target instanceof HTMLInputElement && ["text", "password"].includes(target.type) && key !== "Escape") return;
    const isUndo = key === "z" && (event.ctrlKey || event.metaKey);
    if (isUndo || (key === "Backspace" && sketch())) undoStep();
    else if (key === "Escape" && !element("problem").hidden) showProblem(null);
    else if (key === "Escape" && sketch()) cancelSketch();
    else if (key === "Enter" && (target === canvas || target === document.body)) whileBusy(finishSketch());
}

watchControls();
watchFiles(takerFor);
watchWork((needsAnswer) => {
    showWork();
    if (!needsAnswer) return;
    showBodies();
    refresh();
});
watchGestures({
    repaint,
    grab: (at) => (sketch() ? undefined : scene?.grab?.(at)),
    click(at) {
        const drawn = sketch();
        holdCamera();
        if (drawn && isAtEnd(drawn, at)) whileBusy(finishSketch());
        else if (scene) place(at);
    },
    hover(at) {
        canvas.style.cursor = !sketch() && scene?.grab?.(at) ? "move" : "";
        pointer = at;
        if (sketch()) repaint();
    },
});
document.addEventListener("keydown", pressKey);
addEventListener("hashchange", () => {
    showNotice(""); // It may speak of the last view's Undo.
    followAddress();
});
new ResizeObserver(repaint).observe(canvas);
showBodies();
followAddress();
