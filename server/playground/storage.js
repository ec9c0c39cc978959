// Keeps the user's work in the browser, so that it outlasts a reload. Each tab has its own, and a new tab starts
// from the latest. Files are too large for web storage, and go to IndexedDB.
import { Problem, showNotice } from "./page.js";

const KEY = "trigon-work-1";
// A file that this tab does not use may be another's, so it is deleted only after this many milliseconds.
const FILE_LIFE = 7 * 24 * 3600 * 1000;

/** @type {Map<string, File>} */
const files = new Map();

function complain() {
    showNotice("This browser cannot keep your work, so reloading the page will lose it.");
}

/** @param {IDBTransactionMode} mode @param {(store: IDBObjectStore) => IDBRequest} use @returns {Promise<any>} */
function inDatabase(mode, use) {
    return new Promise((resolve, reject) => {
        const opening = indexedDB.open(KEY);
        opening.onupgradeneeded = () => opening.result.createObjectStore("files");
        opening.onerror = () => reject(opening.error);
        opening.onsuccess = () => {
            const transaction = opening.result.transaction("files", mode);
            const request = use(transaction.objectStore("files"));
            transaction.oncomplete = () => resolve(request.result);
            transaction.onabort = () => reject(transaction.error);
            opening.result.close();
        };
    });
}

/** @param {string} saved All the work, which names the keys of its files. */
async function deleteOldFiles(saved) {
    for (const key of await inDatabase("readonly", (store) => store.getAllKeys()))
        if (!saved.includes(key) && parseInt(key) < Date.now() - FILE_LIFE)
            await inDatabase("readwrite", (store) => store.delete(key));
}

/** @returns {any} An empty object if nothing is kept. */
export function loadWork() {
    try {
        const saved = sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY) ?? "{}";
        deleteOldFiles(saved).catch(complain);
        return JSON.parse(saved);
    } catch {
        complain();
        return {};
    }
}

/** @param {object} saved */
export function saveWork(saved) {
    try {
        for (const storage of [sessionStorage, localStorage]) storage.setItem(KEY, JSON.stringify(saved));
    } catch {
        complain();
    }
}

/** Holds it for this visit, and gives its key. @param {File} file */
export function holdFile(file) {
    const key = `${Date.now()}-${Math.random()}`;
    files.set(key, file);
    return key;
}

/** Keeps a held file for later visits. @param {string} key */
export const keepFile = (key) => inDatabase("readwrite", (store) => store.put(files.get(key), key)).catch(complain);

/** @param {string} key @param {string} name @returns {Promise<File>} */
export async function findFile(key, name) {
    const file = files.get(key) ?? (await inDatabase("readonly", (store) => store.get(key)).catch(complain));
    if (!file) throw new Problem(`${name} is gone`, "The browser no longer has its copy. Open the file again.");
    files.set(key, file);
    return file;
}

export async function forgetAll() {
    for (const storage of [sessionStorage, localStorage]) storage.removeItem(KEY);
    await inDatabase("readwrite", (store) => store.clear());
}
