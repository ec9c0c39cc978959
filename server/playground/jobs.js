// Runs one job at a time, and marks the page busy meanwhile. Of the jobs that wait, only the newest runs, so a
// drag sends no faster than the server answers.

// A job that has run this many milliseconds is given up for a newer one.
const PATIENCE = 500;

/** @typedef {(signal: AbortSignal) => Promise<void>} Job It never rejects. */

/** @type {Job | undefined} */
let waiting;
/** @type {{controller: AbortController, started: number} | undefined} */
let running;
let unfinished = 0;

/** @param {Promise<unknown>} task It never rejects. */
export async function whileBusy(task) {
    unfinished++;
    document.body.setAttribute("aria-busy", "true");
    await task;
    unfinished--;
    // After the frame that paints the result.
    requestAnimationFrame(() => document.body.setAttribute("aria-busy", String(unfinished > 0)));
}

async function runAll() {
    while (waiting) {
        const job = waiting;
        waiting = undefined;
        running = { controller: new AbortController(), started: performance.now() };
        const { signal } = running.controller;
        await Promise.race([job(signal), new Promise((resolve) => signal.addEventListener("abort", resolve))]);
    }
    running = undefined;
}

export function abandon() {
    running?.controller.abort();
}

/** @param {Job} job */
export function schedule(job) {
    waiting = job;
    if (!running) whileBusy(runAll());
    else if (performance.now() - running.started > PATIENCE) abandon();
}

/**
 * Gives a function that keeps the latest results, so that a file is not sent twice for the same question. What it
 * makes is not given up with a job, since the next job is likely to want it. A failure is not kept.
 * @param {number} capacity
 */
export function memo(capacity) {
    /** @type {Map<string, Promise<any>>} */
    const kept = new Map();
    /** @template T @param {unknown} question As JSON. @param {() => Promise<T>} make @returns {Promise<T>} */
    function recall(question, make) {
        const key = JSON.stringify(question);
        const result = kept.get(key) ?? make();
        kept.delete(key);
        kept.set(key, result);
        result.catch(() => kept.delete(key));
        if (kept.size > capacity) kept.delete([...kept.keys()][0]);
        return result;
    }
    return recall;
}
