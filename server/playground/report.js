// Shows an answer's text: its headline, facts, warnings, table and downloads.
/** @import {Answer, Download, Table} from "./types.js" */
import { save } from "./downloads.js";
import { whileBusy } from "./jobs.js";
import * as page from "./page.js";

const { create, element, formatCount, setText } = page;
const ROWS_A_PAGE = 100;
const MOST_COLUMNS = 40;

/** @type {Table | undefined} */
let table;
let firstRow = 0;
/** @type {Download[]} */
let downloads = [];

/** Downloads have all the digits. @param {unknown} value */
function cellOf(value) {
    const isLong = typeof value === "number" && !Number.isInteger(value);
    return page.textOf(isLong ? Number(value.toPrecision(10)) : (value ?? ""));
}

/** @param {string} tag @param {unknown[]} cells */
function rowOf(tag, cells) {
    const row = create("tr", "");
    row.append(...cells.slice(0, MOST_COLUMNS).map((cell) => create(tag, cellOf(cell))));
    return row;
}

/** @param {number} first */
function showRows(first) {
    element("results").hidden = !table;
    if (!table) return;
    const { columns, count, row } = table;
    firstRow = first < count ? first : 0;
    const end = Math.min(firstRow + ROWS_A_PAGE, count);
    const rows = Array.from({ length: end - firstRow }, (_, index) => rowOf("td", row(firstRow + index)));
    element("table").replaceChildren(rowOf("th", columns), ...rows);
    setText("rows", count ? `${formatCount(firstRow + 1)} to ${formatCount(end)} of ${formatCount(count)}` : "");
    element("earlier").toggleAttribute("disabled", firstRow === 0);
    element("later").toggleAttribute("disabled", end === count);
}

/** @param {Answer | undefined} answer */
export function showReport(answer) {
    setText("headline", page.shorten(answer?.headline ?? "", 200));
    setText("remark", answer?.remark ?? "");
    element("facts").replaceChildren();
    for (const [name, value, colour] of answer?.facts ?? []) {
        const term = create("dt", name);
        if (colour) {
            const swatch = create("i", "");
            swatch.style.background = colour;
            term.prepend(swatch);
        }
        element("facts").append(term, create("dd", value));
    }
    const doubts = answer?.doubts ?? [];
    const count = doubts.reduce((sum, each) => sum + each.count, 0);
    element("repairs").hidden = !count;
    setText("warning-count", page.counted(count, "warning"));
    element("warnings").replaceChildren(...doubts.flatMap(({ lines }) => lines.map((line) => create("li", line))));
    table = answer?.table;
    showRows(firstRow);
    downloads = answer?.downloads ?? [];
    element("downloads").hidden = !downloads.length;
    if (downloads.length)
        page.fillMenu(
            "format",
            downloads.map(({ label }) => [label, label]),
        );
}

page.onPress("earlier", () => showRows(firstRow - ROWS_A_PAGE));
page.onPress("later", () => showRows(firstRow + ROWS_A_PAGE));
page.onPress("download", () => {
    const { name, make } = downloads[page.control("format", HTMLSelectElement).selectedIndex];
    whileBusy(make().then((blob) => save(blob, name), page.showProblem));
});
