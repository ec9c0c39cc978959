// The user's work, and the history that undoes changes to it.
/** @import {Work} from "./types.js" */
import { SAMPLE_WORK } from "./samples.js";
import { loadWork, saveWork } from "./storage.js";

const MOST_UNDONE = 100;

const saved = loadWork();
/** @type {Work} */
export let work = { ...SAMPLE_WORK, ...saved.work };
/** @type {{view: string, before: Partial<Work>}[]} */
let history = saved.history ?? [];
/** @type {(needsAnswer: boolean) => void} */
let listener = () => {};

/** @param {typeof listener} given */
export function watchWork(given) {
    listener = given;
}

/** For what needs no undoing, such as a slider or the steps of a drag. @param {Partial<Work>} patch */
export function set(patch) {
    work = { ...work, ...patch };
    saveWork({ work, history });
    listener(Object.keys(patch).some((key) => key !== "sketches"));
}

/** Gives what it replaces. @param {string} view The one whose Undo takes it back. @param {Partial<Work>} patch */
export function change(view, patch) {
    const before = Object.fromEntries(Object.entries(work).filter(([key]) => key in patch));
    history = [...history.slice(1 - MOST_UNDONE), { view, before }];
    set(patch);
    return before;
}

/** @param {string} view */
export const canUndo = (view) => history.some((step) => step.view === view);

/** Only this view's sketch comes back, since the others may have moved on. @param {string} view */
export function undo(view) {
    const last = history.findLast((step) => step.view === view);
    if (!last) return;
    history = history.filter((step) => step !== last);
    const { sketches = work.sketches, ...rest } = last.before;
    set({ ...rest, sketches: { ...work.sketches, [view]: sketches[view] } });
}

/** The files and drawings in some work, each as JSON. @param {any} value @returns {string[]} */
function ownSources(value) {
    if (value?.name !== undefined) return value.sample ? [] : [JSON.stringify(value)];
    return value && typeof value === "object" ? Object.values(value).flatMap(ownSources) : [];
}

/** Names what the user made that a change has taken away. @param {Partial<Work>} before */
export function losses(before) {
    const kept = ownSources(work);
    const names = ownSources(before).flatMap((source) => (kept.includes(source) ? [] : JSON.parse(source).name));
    if ((before.clicks?.length ?? 0) > work.clicks.length) names.push("Your points");
    if ((before.holes?.length ?? 0) > work.holes.length) names.push("Your holes");
    return names;
}
