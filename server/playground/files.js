// Files that are chosen or dropped, and the options for reading them.
/** @import {Source} from "./types.js" */
import { whileBusy } from "./jobs.js";
import { Problem, control, element, elements, onPress, shorten, showProblem } from "./page.js";
import { holdFile, keepFile } from "./storage.js";

const LARGEST_FILE_MIB = 32;
// How JSON, XML, WKT and WKB begin. A header may begin with "Population (2020)".
const NOT_TABLES = [
    /^\s*[[{<]/,
    /^\s*(srid=\d+;)?[a-z ]+\(([a-z ]*\()*\s*[-+.\de]+\s+[-+.\d]/i,
    /^\s*(\\+x|0x)?[\da-f]{40}/i,
];

/** @typedef {(source: Source) => Promise<void>} Taker It rejects if the source cannot be used. */

const optionsField = control("reading-options", HTMLInputElement);
/** @type {{source: Source, take: Taker} | undefined} The last file, for reading it with other options. */
let last;

/**
 * Excel saves "CSV" in the computer's own encoding, which is most often this one.
 * @param {string} name
 * @param {Uint8Array} bytes
 */
function typeOf(name, bytes) {
    if (/\.bin$/i.test(name)) return "application/octet-stream";
    const start = new TextDecoder().decode(bytes.subarray(0, 200));
    if (!/\.(csv|tsv|tab|txt)$/i.test(name) || NOT_TABLES.some((pattern) => pattern.test(start))) return undefined;
    try {
        if (bytes[0] < 0xfe) new TextDecoder("utf-8", { fatal: true }).decode(bytes);
        return "text/csv";
    } catch {
        return "text/csv; charset=windows-1252";
    }
}

/** Copies it, since the file on disk may change. @param {File} file @returns {Promise<Source>} */
async function sourceOf(file) {
    const isGzip = /\.gz$/i.test(file.name);
    const name = isGzip ? file.name.slice(0, -3) : file.name;
    const reader = (isGzip ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file.stream()).getReader();
    const chunks = [];
    for (let size = 0, { value } = await reader.read(); value; { value } = await reader.read()) {
        if ((size += value.length) > LARGEST_FILE_MIB * 2 ** 20)
            throw new Problem(
                "It is too large",
                `The playground takes up to ${LARGEST_FILE_MIB} MiB. Send it with curl.`,
            );
        chunks.push(value);
    }
    const copy = new File(chunks, name);
    return { name, file: holdFile(copy), type: typeOf(name, new Uint8Array(await copy.arrayBuffer())) };
}

/** @param {string} name @param {unknown} error */
function refuse(name, error) {
    const cause = error instanceof Problem ? `${error.name}: ${error.message}` : String(error);
    showProblem(new Problem(`${shorten(name, 100)} cannot be used`, cause));
}

function offerOptions() {
    element("reading").hidden = false;
    optionsField.value = last?.source.query ?? "";
}

/** Gives whether it was taken. @param {Source} source @param {Taker} take */
async function offer(source, take) {
    last = { source, take };
    try {
        await take(source);
    } catch (error) {
        refuse(source.name, error);
        element("reread").hidden = true; // It stands beside the name of an earlier file.
        offerOptions();
        return false;
    }
    element("reread").hidden = false;
    await keepFile(source.file ?? "");
    return true;
}

/** Stops at the first that fails, so that its message stays. @param {File[]} files @param {Taker} take */
async function openAll(files, take) {
    const shapefile = files.find(({ name }) => /\.shp$/i.test(name)); // The server says what to do with its parts.
    for (const file of shapefile ? [shapefile] : files) {
        const source = await sourceOf(file).catch((error) => refuse(file.name, error));
        if (!source || !(await offer(source, take))) return;
    }
}

/** @param {(slot?: string) => Taker} takerFor Is called at once, so a file goes to the view that it was given to. */
export function watchFiles(takerFor) {
    const chooser = control("file", HTMLInputElement);
    /** @type {Taker | undefined} */
    let waiting;
    for (const button of elements("[data-open]"))
        button.addEventListener("click", () => {
            waiting = takerFor(button.dataset.open);
            chooser.click();
        });
    chooser.addEventListener("change", () => {
        whileBusy(openAll([...(chooser.files ?? [])], waiting ?? takerFor()));
        [chooser.value, waiting] = ["", undefined];
    });
    for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"]))
        document.addEventListener(type, (event) => {
            if (!event.dataTransfer?.types.includes("Files")) return;
            event.preventDefault();
            document.body.classList.toggle("dropping", type === "dragover");
            if (type === "drop") whileBusy(openAll([...event.dataTransfer.files], takerFor()));
        });
}

onPress("reread", () => {
    showProblem(new Problem(`Read ${last?.source.name} again`, "Give options as in the API, joined by &."));
    offerOptions();
    optionsField.focus();
});
element("reading").addEventListener("submit", (event) => {
    event.preventDefault();
    if (last) whileBusy(offer({ ...last.source, query: optionsField.value.trim() }, last.take));
});
