// The panel that shows a request as a curl command, beside its reply.
/** @import {Call, Exchange} from "./types.js" */
import { addressOf, hasToken, uploadsFor } from "./client.js";
import { save } from "./downloads.js";
import { element, formatCount, onPress, setText, shorten } from "./page.js";

// Linux takes no argument over 128 KiB, and a character may be three bytes.
const LONGEST_ARGUMENT = 40_000;
const LONGEST_SHOWN = 50_000;

let command = "";
let reply = new Blob();

/** @param {string} text */
const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** A body that is text is one line of JSON. @param {Call} call */
function curlCommand(call, flags = "") {
    const { body, type } = call;
    const token = hasToken() ? ' -H "Authorization: Bearer $TOKEN"' : "";
    const header = type ? ` -H ${quote(`Content-Type: ${type}`)}` : "";
    const start = `curl${flags} ${quote(addressOf(call))}${token}${header}`;
    if (body === undefined) return start;
    if (body instanceof File) return `${start} \\\n  --data-binary ${quote(`@./${body.name}`)}`;
    if (body.length > LONGEST_ARGUMENT) return `${start} --data-binary @- <<'JSON'\n${body}\nJSON`;
    return `${start} \\\n  -d ${quote(body)}`;
}

/** @param {string | null | undefined} header A Server-Timing header. */
function describeTiming(header) {
    const stages = [...(header ?? "").matchAll(/(\w+);dur=([\d.]+)/g)];
    return stages.length ? `${stages.map(([, name, time]) => `${name} ${time}`).join(" · ")} ms` : "";
}

/** @param {string} text @param {string} note Goes above it if it is cut. */
const abridge = (text, note) =>
    text.length > LONGEST_SHOWN ? `${note} all ${formatCount(text.length)} characters.\n${shorten(text, 2000)}` : text;

/** @param {Exchange | undefined} exchange */
export function showExchange(exchange) {
    const response = exchange?.response;
    const before = exchange ? uploadsFor(exchange.call).map((call) => curlCommand(call, " -sS -o /dev/null")) : [];
    command = exchange ? [...before, curlCommand(exchange.call)].join("\n") : "";
    reply = exchange?.blob ?? new Blob();
    setText("curl", abridge(command, "# Cut short here. Copy gives"));
    setText("copy", "Copy");
    setText("status", response ? `${response.status} ${response.statusText}` : "");
    element("status").classList.toggle("failed", !response?.ok);
    element("save-reply").hidden = !reply.size;
    setText("timing", describeTiming(response?.headers.get("Server-Timing")));
    setText("reply", abridge(exchange?.text ?? "", "Cut short here. Save gives"));
}

onPress("save-reply", () => save(reply, reply.type.startsWith("text/csv") ? "reply.csv" : "reply.json"));

// navigator.clipboard is missing on plain HTTP beyond localhost, where this server often is.
onPress("copy", () => {
    /** @param {ClipboardEvent} event */
    const fill = (event) => {
        event.clipboardData?.setData("text/plain", command);
        event.preventDefault();
    };
    getSelection()?.selectAllChildren(element("curl"));
    document.addEventListener("copy", fill);
    if (document.execCommand("copy")) setText("copy", "Copied");
    document.removeEventListener("copy", fill);
    getSelection()?.removeAllRanges();
});
