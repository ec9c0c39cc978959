// The user's work, and the history that undoes changes to it.
/** @import {Source, Work} from "./types.js" */
import { SAMPLE_WORK } from "./samples.js";
import { loadWork, saveWork } from "./storage.js";

const MOST_UNDONE = 100;

/** @typedef {{view: string, before: Partial<Work>}} Step */

const saved = loadWork();
/** @type {Work} */
export let work = { ...SAMPLE_WORK, ...saved.work };
/** @type {Step[]} */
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

/**
 * Views share their regions, so a later step of another view may rest on this one. That has to go first.
 * @param {Step} step
 * @returns {Step}
 */
function firstToUndo(step) {
    const later = history
        .slice(history.indexOf(step) + 1)
        .findLast(({ before }) => Object.keys(before).some((key) => key !== "sketches" && key in step.before));
    return later ? firstToUndo(later) : step;
}

/** Only one view's sketch comes back, since the others may have moved on. @param {string} view */
export function undo(view) {
    const own = history.findLast((step) => step.view === view);
    if (!own) return;
    const last = firstToUndo(own);
    history = history.filter((step) => step !== last);
    const { sketches = {}, ...rest } = last.before;
    set({ ...rest, sketches: { ...work.sketches, [last.view]: work.sketches[last.view] ?? sketches[last.view] } });
}

/** The files and drawings in some work. @param {any} value @returns {Source[]} */
function ownSources(value) {
    if (value?.name !== undefined) return value.sample ? [] : [value];
    return value && typeof value === "object" ? Object.values(value).flatMap(ownSources) : [];
}

/** Names what the user made that a change has taken away. @param {Partial<Work>} before */
export function losses(before) {
    const kept = ownSources(work).map(({ file, text }) => file ?? text);
    const names = ownSources(before).flatMap(({ name, file, text }) => (kept.includes(file ?? text) ? [] : name));
    if ((before.clicks?.length ?? 0) > work.clicks.length) names.push("Your points");
    if ((before.holes?.length ?? 0) > work.holes.length) names.push("Your holes");
    return names;
}
