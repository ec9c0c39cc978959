// The page's elements and text. Text only ever goes in as text nodes.
/** @import {Exchange, Point} from "./types.js" */

/** An error that is meant for the user. */
export class Problem extends Error {
    /** @param {string} title @param {string} detail @param {Exchange} [exchange] @param {string} [code] */
    constructor(title, detail, exchange, code) {
        super(detail);
        this.name = title;
        this.exchange = exchange;
        this.code = code;
    }
}

/** @template {HTMLElement} T @param {string} id @param {new () => T} kind @returns {T} */
export function control(id, kind) {
    const found = document.getElementById(id);
    if (!(found instanceof kind)) throw new TypeError(`#${id} is not a ${kind.name}`);
    return found;
}

/** @param {string} id */
export const element = (id) => control(id, HTMLElement);

/** @param {string} selector */
export const elements = (selector) => [...document.querySelectorAll(selector)].filter((e) => e instanceof HTMLElement);

/** @param {string} id @param {string} text */
export function setText(id, text) {
    element(id).textContent = text;
}

/** @param {string} id @param {() => void} action */
export function onPress(id, action) {
    element(id).addEventListener("click", action);
}

/** Leaves a menu alone if it has these already, since it may be open. @param {string} id @param {string[][]} choices */
export function fillMenu(id, choices) {
    const menu = control(id, HTMLSelectElement);
    const chosen = menu.value;
    if (JSON.stringify([...menu.options].map((option) => [option.value, option.label])) === JSON.stringify(choices))
        return menu;
    menu.replaceChildren(...choices.map(([value, label]) => Object.assign(new Option(label, value), { label })));
    if (choices.some(([value]) => value === chosen)) menu.value = chosen;
    return menu;
}

/** @param {string} text @param {number} length */
export const shorten = (text, length) => (text.length > length ? `${text.slice(0, length)}…` : text);

/** @param {string} tag @param {string} text */
export function create(tag, text) {
    const made = document.createElement(tag);
    made.textContent = shorten(text, 500);
    return made;
}

/** @param {unknown} value */
export const textOf = (value) => (typeof value === "string" ? value : JSON.stringify(value ?? null));

/** @param {number} value */
export const formatCount = (value) => value.toLocaleString("en");

/** To about four digits, but never rounded to tens. @param {number} value */
export const formatNumber = (value) =>
    Math.abs(value) >= 1000 ? formatCount(Math.round(value)) : String(Number(value.toPrecision(4)));

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {Point} point */
export const formatPoint = ([x, y]) => `${x}, ${y}`;

/** @param {unknown} error Null hides the last one. */
export function showProblem(error) {
    element("problem").hidden = error === null;
    element("reading").hidden = true;
    setText("problem-title", error instanceof Problem ? error.name : "The playground failed");
    setText("problem-detail", error instanceof Problem ? error.message : String(error));
}

/** Tells of something that happened, until it is closed or replaced. @param {string} text Empty hides it. */
export function showNotice(text) {
    element("notice").hidden = !text;
    element("reread").hidden = true;
    setText("notice-text", text);
}

onPress("close-problem", () => showProblem(null));
onPress("close-notice", () => showNotice(""));
