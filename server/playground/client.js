// Requests to the server.
/** @import {Call, Exchange, Summary} from "./types.js" */
import { Problem, control, shorten } from "./page.js";

// Behind a load balancer, each try may reach a replica that has not had the upload yet.
const MOST_UPLOADS = 12;

const tokenField = control("token", HTMLInputElement);
/** @type {Map<string, Call>} What made each temporary layer, by its name. */
const uploads = new Map();

export const hasToken = () => Boolean(tokenField.value.trim());

/** Relative to the page, so that a proxy may put both under a prefix. @param {Call} call */
export function addressOf({ path, query = {} }) {
    const address = new URL(path, location.origin + location.pathname);
    for (const [name, value] of Object.entries(query))
        if (value !== undefined) address.searchParams.append(name, String(value));
    return address.href;
}

/** The uploads of the temporary layers that a call names. @param {Call} call */
export const uploadsFor = ({ path, query }) =>
    [path.split("/")[2], String(query?.layer)].flatMap((name) => uploads.get(name) ?? []);

/** @param {Exchange} exchange @param {Response} response */
function problemOf(exchange, response) {
    if (!response.headers.get("Content-Type")?.startsWith("application/problem+json"))
        return new Problem(`HTTP ${response.status}`, shorten(exchange.text, 300), exchange);
    const { title, detail, pointer, code } = JSON.parse(exchange.text);
    const advice = response.status === 401 ? ". Put the token in the field at the top." : "";
    return new Problem(title, `${detail}${pointer ? ` (at ${pointer})` : ""}${advice}`, exchange, code);
}

/** @param {Call} call @param {AbortSignal} [signal] @returns {Promise<Exchange>} */
async function sendOnce(call, signal) {
    const token = tokenField.value.trim();
    if (/[^ -~]/.test(token)) throw new Problem("The token cannot be sent", "It must be printable ASCII.");
    const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
    if (call.type) headers.set("Content-Type", call.type);
    const options = { method: call.body === undefined ? "GET" : "POST", body: call.body, headers, signal };
    let response, blob;
    try {
        response = await fetch(addressOf(call), options);
        blob = await response.blob();
    } catch {
        const unanswered = { call, response: null, blob: new Blob(), text: "" };
        throw new Problem("The server did not answer", `Check that it is running at ${location.origin}.`, unanswered);
    }
    const exchange = { call, response, blob, text: await blob.text() };
    if (!response.ok) throw problemOf(exchange, response);
    return exchange;
}

/** Uploads again the temporary layers that the server has dropped. @param {Call} call @param {AbortSignal} [signal] */
export async function send(call, signal) {
    for (let tries = 0; ; tries++) {
        try {
            return await sendOnce(call, signal);
        } catch (error) {
            const isMissing = error instanceof Problem && error.code === "layer_not_found";
            if (!isMissing || !uploadsFor(call).length || tries === MOST_UPLOADS) throw error;
        }
        // Round-robin over an even number of replicas would send single uploads and tries to different ones for ever.
        for (let copy = 0; copy <= tries % 2; copy++) for (const each of uploadsFor(call)) await sendOnce(each, signal);
    }
}

/**
 * Keeps the digits of an id or a property that a double would round.
 * @this {unknown} @param {string} _name @param {unknown} value @param {{source: string}} [context]
 */
function keepDigits(_name, value, context) {
    const rounded = Number.isInteger(value) && !Number.isSafeInteger(value) && !Array.isArray(this);
    return rounded && context ? /** @type {any} */ (JSON).rawJSON(context.source) : value;
}

/** @param {string} text @returns {any} */
export const parse = (text) => JSON.parse(text, /":\s*-?\d{16}/.test(text) ? keepDigits : undefined);

/** For a reply in JSON. @param {Call} call @param {AbortSignal} [signal] */
export async function ask(call, signal) {
    const exchange = await send(call, signal);
    return { exchange, reply: parse(exchange.text) };
}

/** Makes a temporary layer. @param {Omit<Call, "path">} contents @returns {Promise<Summary>} */
export async function upload(contents) {
    const call = { path: "v1/layers", ...contents };
    const { reply } = await ask(call);
    uploads.set(reply.name, call);
    return reply;
}
