// The request for a mesh: the user's file or drawing, with their holes and the sliders' options.
/** @import {Call, Point, Ring, Source} from "./types.js" */
import { ask } from "./client.js";
import { memo } from "./jobs.js";
import { nameFrom, namesIn } from "./names.js";
import { Problem } from "./page.js";
import { boxOf, edgesMeet, edgesOf, frameOf, holds, regionOf } from "./shapes.js";
import { bodyOf, optionsOf, readShape, requestIn } from "./sources.js";

/** @typedef {{vertices: Point[], triangles: number[][], segments: number[][], neighbors: (number | null)[][]}} Mesh */
/** @typedef {Record<string, any>} Members */

const UNREFINED = { min_angle: undefined, size: undefined, max_area: undefined, smooth: undefined, format: "json" };

const plainMeshes = memo(3);
const readings = memo(2);

/** @param {Source} source @returns {Promise<Members | undefined>} */
async function membersOf(source) {
    return source.text ? { geometry: JSON.parse(source.text) } : requestIn(source);
}

/** The options that the file itself, or the user, gave. @param {Source} source @returns {Promise<Members>} */
export const ownOptions = async (source) => ({ ...(await membersOf(source)), ...optionsOf(source) });

/** An outer ring and its holes, from the edges that have a triangle on one side only. @param {Mesh} mesh */
function boundaryOf({ vertices, triangles, neighbors }) {
    const edges = triangles.flatMap((corners, index) =>
        corners.flatMap((from, side) => (neighbors[index][side] === null ? [[from, corners[(side + 1) % 3]]] : [])),
    );
    const leaving = Map.groupBy(edges, ([from]) => from);
    /** @type {Ring[]} */
    const rings = [];
    for (const [start] of edges) {
        const ring = [];
        for (let edge = leaving.get(start)?.pop(); edge; edge = leaving.get(edge[1])?.pop())
            ring.push(vertices[edge[0]]);
        if (ring.length) rings.push(ring);
    }
    const width = (/** @type {Ring} */ ring) => boxOf(ring)[2] - boxOf(ring)[0];
    return rings.sort((a, b) => width(b) - width(a));
}

/**
 * The polygons that the source has, as Features; or undefined for bare points.
 * @param {Source} source
 * @param {Members} [members]
 */
async function polygonsIn(source, members) {
    if (members && !members.geometry) return undefined;
    // A survey file is not a file of geometry, and is refused as one.
    const shape = await readings(source, () =>
        readShape(source).catch((error) => {
            if (members || ![400, 415, 422].includes(error.exchange?.response?.status)) throw error;
        }),
    );
    return shape?.summary.vertices ? shape.regions : undefined;
}

/**
 * Each polygon that holds a hole gets it as a ring.
 * @param {Source} source
 * @param {Ring[]} holes
 * @returns {Promise<Members>}
 */
async function withHoles(source, holes) {
    const members = await membersOf(source);
    if (members?.outline) {
        const loops = Array.isArray(members.outline[0][0]) ? members.outline : [members.outline];
        return { ...members, outline: [...loops, ...holes] };
    }
    const regions = await polygonsIn(source, members);
    if (!regions) {
        const { mesh } = await plainMesh(source, []);
        const geometry = { type: "Polygon", coordinates: [...boundaryOf(mesh), ...holes] };
        const input = members
            ? { ...members, max_edge: undefined }
            : { points: mesh.vertices, segments: mesh.segments };
        return { ...input, geometry };
    }
    const features = structuredClone(regions.map(({ feature }) => ({ type: "Feature", geometry: feature.geometry })));
    for (const polygon of features.flatMap((feature) => regionOf(feature).polygons))
        polygon.push(...holes.filter(([corner]) => holds(polygon, corner)));
    return { ...members, geometry: { type: "FeatureCollection", features } };
}

/**
 * @param {Source} source
 * @param {Ring[]} holes
 * @param {Members} options In place of its own.
 * @returns {Promise<Call>}
 */
export async function meshCall(source, holes, options) {
    const members = holes.length ? await withHoles(source, holes) : await membersOf(source);
    const path = "v1/triangulate";
    if (!members) return { path, query: { ...optionsOf(source), ...options }, ...(await bodyOf(source)) };
    const isForReading = /^(columns|[xyz]_column|decimal|source_layer|dimensions|max_edge)$/;
    const typed = Object.entries(optionsOf(source)).filter(([name]) => !holes.length || !isForReading.test(name));
    const query = { ...Object.fromEntries(typed), ...options };
    const kept = Object.entries(members).filter(([name]) => !(name in query));
    return { path, query, body: JSON.stringify(Object.fromEntries(kept)) };
}

/** The mesh before any refinement. @param {Source} source @param {Ring[]} holes */
export function plainMesh(source, holes) {
    return plainMeshes([source, holes], async () => {
        const call = await meshCall(source, holes, { ...UNREFINED, neighbors: true });
        /** @type {Mesh} */
        const mesh = (await ask(call)).reply;
        if (!mesh.vertices.length) throw new Problem("There is nothing to draw", "It holds no points.");
        return { mesh, box: frameOf([{ box: boxOf(mesh.vertices) }]) };
    });
}

/**
 * A ring that crossed a boundary would add ground beyond it.
 * @param {Source} source
 * @param {Ring[]} holes
 * @param {Ring} hole
 */
export async function checkHole(source, holes, hole) {
    const title = "The hole cannot be cut";
    const members = await membersOf(source);
    if (members?.regions) throw new Problem(title, "A file of regions must have its holes in the file.");
    const { mesh } = await plainMesh(source, holes);
    const rings = boundaryOf(mesh);
    const borders = members?.outline
        ? []
        : ((await polygonsIn(source, members)) ?? []).flatMap(({ polygons }) => polygons.flat());
    const sides = edgesOf(hole);
    const isInTheWay = (/** @type {Point[]} */ edge) =>
        holds([hole], edge[0]) || sides.some((side) => edgesMeet(side, edge));
    if (!holds(rings, hole[0]) || [...rings, ...borders].flatMap(edgesOf).some(isInTheWay))
        throw new Problem(title, "It must lie inside one polygon of the mesh, clear of its edges and of other holes.");
}

/** Names the regions that warnings point to. @param {Source} source @returns {Promise<(index: number) => string>} */
export async function regionNames(source) {
    const members = await membersOf(source);
    if (members?.regions) return (index) => nameFrom(members.regions[index].name, index);
    return namesIn({ source, regions: (await polygonsIn(source, members)) ?? [] });
}
