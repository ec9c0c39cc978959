// The types that the other modules share. Browsers never load this file.

/** @typedef {number[]} Point x, y and perhaps more, as in GeoJSON. */
/** @typedef {Point[]} Ring */
/** @typedef {Ring[]} Polygon The even-odd area of its rings. */
/** @typedef {number[]} Box Left, bottom, right and top. */

/**
 * What the user gave: a file, a drawing or a sample. It is plain JSON, so that it can be saved.
 * @typedef {object} Source
 * @property {string} name
 * @property {string} [text] JSON, for a drawing or a sample.
 * @property {string} [file] The key under which the browser keeps a file.
 * @property {string} [type] The Content-Type to send it with.
 * @property {string} [query] The user's options for reading it.
 * @property {boolean} [isPoints] Whether the user opened it as points.
 * @property {boolean} [sample]
 */

/**
 * A Feature as the server gives it back, with its geometry sorted for drawing.
 * @typedef {object} Region
 * @property {number} index
 * @property {any} feature
 * @property {Polygon[]} polygons
 * @property {Point[][]} lines
 * @property {Point[]} points
 * @property {Box} box
 */

/**
 * @typedef {object} Summary A layer's, as in the API.
 * @property {string} name
 * @property {string} version
 * @property {number} regions
 * @property {number} vertices
 * @property {Box | null} bbox
 * @property {string | null} crs
 * @property {string} [antimeridian]
 * @property {Warning[]} warnings
 * @property {number} warning_count
 */

/**
 * A source as the server read it.
 * @typedef {object} Shape
 * @property {Source} source
 * @property {Summary} summary Of its temporary layer.
 * @property {Region[]} regions
 * @property {number} vertexCount Of lines and points too, unlike the summary's.
 * @property {Repairs} conversion The doubts about bringing it into another system.
 * @property {Box} box
 */

/** @typedef {{source: Source, shift: Point, degrees: number}} Body It turns about its centre, and then shifts. */
/** @typedef {{slot: string, corners: Point[]}} Sketch A drawing that is not finished. */

/**
 * All that the user has made or chosen. It is never changed in place.
 * @typedef {object} Work
 * @property {string | null} layer A stored layer's name, "" for `regions`, or null until one is chosen.
 * @property {Source} regions
 * @property {Source | null} points
 * @property {Point[]} clicks
 * @property {number} samplePoints How many.
 * @property {Source | null} route Null for a sample that suits the layer.
 * @property {Source | null} parcel The same.
 * @property {Source} shape
 * @property {Body[]} bodies
 * @property {Point | null} translation Of body B, if it is swept.
 * @property {Source} surface
 * @property {Ring[]} holes
 * @property {Record<string, Sketch | undefined>} sketches By view.
 * @property {string} colouring This and the rest are the values of the menus and sliders with the same ids.
 * @property {string} units
 * @property {string} method
 * @property {string} corners
 * @property {string} angle
 * @property {string} size
 * @property {string} shading
 */

/**
 * @typedef {object} Call A request.
 * @property {string} path
 * @property {Record<string, string | number | boolean | undefined>} [query] Undefined is left out.
 * @property {string | File} [body] With one, it is a POST.
 * @property {string} [type]
 */

/** @typedef {{call: Call, response: Response | null, blob: Blob, text: string}} Exchange */
/** @typedef {{code: string, detail?: string, region?: number, at?: Point}} Warning */
/** @typedef {{warnings?: Warning[], warning_count?: number}} Repairs */
/** @typedef {{lines: string[], count: number}} Doubts Warnings, in the page's words. */
/** @typedef {[name: string, value: string, colour?: string]} Fact */
/** @typedef {{columns: string[], count: number, row: (index: number) => unknown[]}} Table */
/** @typedef {{label: string, name: string, make: () => Promise<Blob>}} Download */

/**
 * @typedef {object} Answer
 * @property {string} headline
 * @property {string} [remark] Something that must be read with the headline.
 * @property {Fact[]} facts
 * @property {Doubts[]} doubts
 * @property {Exchange} exchange The one to show.
 * @property {Table} [table]
 * @property {Download[]} [downloads]
 * @property {() => void} paint In place of the scene's.
 */

/**
 * A view's input, read and ready to draw.
 * @typedef {object} Scene
 * @property {string} key Scenes with the same key share a camera.
 * @property {Box} box What to fit on the canvas.
 * @property {string[]} samples The names of what is only a sample.
 * @property {() => void} paint
 * @property {(signal: AbortSignal) => Promise<Answer>} answer
 * @property {() => Promise<void> | undefined} [follow] Fetches what the camera has come to see, if that is needed.
 * @property {() => string} [caption]
 * @property {(at: Point) => Promise<Point>} [readTyped] Brings typed coordinates into the scene's system.
 * @property {(at: Point) => void} [place] Takes a click, a key or typed coordinates.
 * @property {(at: Point) => ((to: Point) => void) | undefined} [grab] Gives what follows a drag from there.
 */

/**
 * One tab. A slot is a part of its work that a file or a drawing can fill.
 * @typedef {object} View
 * @property {string} hint
 * @property {(source: Source, slot?: string) => Promise<Partial<Work>>} accept Reads it, and gives the change that
 *     takes it in. With no slot, its contents decide.
 * @property {Partial<Work>} sample The change that goes back to the sample.
 * @property {(signal: AbortSignal) => Promise<Scene>} prepare
 */

export {};
