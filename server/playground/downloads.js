// Files that the user takes away.
/** @import {Call, Download, Source, Table} from "./types.js" */
import { send } from "./client.js";
import { showNotice, textOf } from "./page.js";
import { doubtsOf, headerWarnings } from "./warnings.js";

/** @param {Blob} blob @param {string} name */
export function save(blob, name) {
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Such as stops-tagged.csv. @param {Source | null} source @param {string} ending */
export const nameAfter = (source, ending) => (source?.file ? `${source.name.replace(/\.\w+$/, "")}-${ending}` : ending);

/**
 * The server's reply, byte for byte.
 * @param {string} label
 * @param {string} name
 * @param {Call} call
 * @param {Call["query"]} [options] In place of the call's own.
 * @returns {Download}
 */
export function replyDownload(label, name, call, options) {
    async function make() {
        const exchange = await send({ ...call, query: { ...call.query, ...options } });
        const { lines } = doubtsOf(headerWarnings(exchange), name);
        if (lines.length) showNotice(lines.join(" "));
        return exchange.blob;
    }
    return { label, name, make };
}

/** Text that a spreadsheet would run as a formula gets an apostrophe. @param {unknown} value */
function cellOf(value) {
    if (value === null || value === undefined) return "";
    const text = typeof value === "string" && /^[=+\-@\t\r]/.test(value) ? `'${value}` : textOf(value);
    return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** The byte order mark tells Excel that it is UTF-8. @param {string} name @param {Table} table @returns {Download} */
export function tableDownload(name, { columns, count, row }) {
    async function make() {
        const rows = [columns, ...Array.from({ length: count }, (_, index) => row(index))];
        return new Blob(["\uFEFF", ...rows.map((cells) => `${cells.map(cellOf).join(",")}\r\n`)], { type: "text/csv" });
    }
    return { label: "The table, as CSV", name, make };
}
