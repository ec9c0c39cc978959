// The view that meshes a shape or a survey, and colours it by height or by each triangle's smallest angle.
/** @import {Answer, Fact, Point, Ring, Source, View} from "./types.js" */
/** @import {Mesh} from "./surface.js" */
import { INK, paintDots, paintRepairs, paintTiles } from "./canvas.js";
import { ask } from "./client.js";
import { nameAfter, replyDownload } from "./downloads.js";
import { bandsOf } from "./heights.js";
import { counted, element, formatCount, formatNumber, setText } from "./page.js";
import { SAMPLE_WORK } from "./samples.js";
import { sizeOf } from "./shapes.js";
import { checkHole, meshCall, ownOptions, plainMesh, regionNames } from "./surface.js";
import { doubtsOf } from "./warnings.js";
import { work } from "./work.js";

const MOST_ADDED_VERTICES = 200_000;
const CONTOUR = "#5b3a1e";
const GRADES = [
    { name: "Under 10°", below: 10, colour: "#e0384f" },
    { name: "10° to 20°", below: 20, colour: "#f58f4c" },
    { name: "20° to 30°", below: 30, colour: "#f8dc82" },
    { name: "30° or more", below: Infinity, colour: "#b5e0dc" },
];
const FORMATS = [
    ["json", "json", "JSON"],
    ["geojson", "geojson", "GeoJSON"],
    ["voronoi", "geojson", "Voronoi cells in GeoJSON"],
    ["svg", "svg", "SVG"],
    ["obj", "obj", "OBJ"],
    ["glb", "glb", "glTF"],
    ["dxf", "dxf", "DXF"],
    ["landxml", "xml", "LandXML"],
    ["inp", "inp", "Abaqus or CalculiX"],
    ["bdf", "bdf", "Nastran"],
    ["cdb", "cdb", "ANSYS"],
    ["msh", "msh", "Gmsh"],
    ["vtk", "vtk", "VTK"],
];

/** @typedef {{facts: Fact[], paint: () => void}} Shading */

/** In degrees. @param {Ring} corners */
function smallestAngle(corners) {
    const angles = corners.map(([x, y], index) => {
        const [u, v] = [1, 2].map((step) => corners[(index + step) % 3]).map((to) => [to[0] - x, to[1] - y]);
        return Math.atan2(Math.abs(u[0] * v[1] - u[1] * v[0]), u[0] * v[0] + u[1] * v[1]);
    });
    return (Math.min(...angles) * 180) / Math.PI;
}

/** @param {Ring[]} triangles @returns {Shading} */
function shadeByAngle(triangles) {
    const graded = Map.groupBy(triangles, (corners) => {
        const smallest = smallestAngle(corners);
        return GRADES.find(({ below }) => smallest < below);
    });
    const width = triangles.length > 3000 ? 0.2 : 0.6;
    return {
        facts: GRADES.map((grade) => [grade.name, formatCount(graded.get(grade)?.length ?? 0), grade.colour]),
        paint: () => graded.forEach((tiles, grade) => paintTiles(tiles, { fill: grade?.colour, width })),
    };
}

/** @param {Ring[]} triangles @returns {Shading} */
function shadeByHeight(triangles) {
    const { bands, contours, interval, low, high } = bandsOf(triangles);
    /** @type {Fact[]} */
    const legend = bands.toReversed().map(({ from, to, colour }) => [`${from} to ${to}`, "", colour]);
    return {
        facts: [
            ["Heights", `${formatNumber(low)} to ${formatNumber(high)}`],
            ["Contours every", String(interval), CONTOUR],
            ...legend,
        ],
        paint() {
            for (const { tiles, colour } of bands) paintTiles(tiles, { fill: colour, stroke: colour, width: 0.5 });
            if (triangles.length < 20_000) paintTiles(triangles, { stroke: `${INK}40`, width: 0.5 });
            paintTiles(contours, { stroke: CONTOUR, width: 1.3 });
        },
    };
}

/** @param {Mesh} mesh @param {number[][]} lists @returns {Point[][]} */
const cornersIn = ({ vertices }, lists) => lists.map((list) => list.map((vertex) => vertices[vertex]));

/** @param {Mesh} mesh */
const hasHeights = ({ vertices }) => vertices[0].length > 2;

/** The sliders' options. @param {Source} source @param {Mesh} plain @param {number} extent */
async function chooseOptions(source, plain, extent) {
    const own = await ownOptions(source);
    const size = Number(work.size) ? Number((extent / 5 / 1.35 ** Number(work.size)).toPrecision(2)) : undefined;
    setText("angle-value", `${work.angle}°`);
    setText("size-value", String(size ?? (own.size ? "as in the file" : "any")));
    const addsPoints = Number(work.angle) || size || work.holes.length;
    return {
        min_angle: work.angle,
        ...(size && { size }),
        ...(!own.max_vertices && { max_vertices: plain.vertices.length + MOST_ADDED_VERTICES }),
        ...(addsPoints && hasHeights(plain) && !own.max_error && { keep_surface: true }),
        format: "json",
    };
}

/** @param {Source} source @param {Ring[]} holes @param {AbortSignal} signal @returns {Promise<Answer>} */
async function refine(source, holes, signal) {
    const { mesh: plain, box } = await plainMesh(source, holes);
    const call = await meshCall(source, holes, await chooseOptions(source, plain, sizeOf(box)));
    const { reply, exchange } = await ask(call, signal);
    const [triangles, segments] = [cornersIn(reply, reply.triangles), cornersIn(reply, reply.segments)];
    const isTerrain = hasHeights(plain) && triangles.length > 0;
    element("shading-choice").hidden = !isTerrain;
    const shading = isTerrain && work.shading === "height" ? shadeByHeight(triangles) : shadeByAngle(triangles);
    const { points, geometry, outline, regions } = await ownOptions(source);
    const isBare =
        !geometry && !outline && !regions && (isTerrain || !(await plainMesh(source, [])).mesh.segments.length);
    const given = Array.isArray(points) ? points : isBare ? (await plainMesh(source, [])).mesh.vertices : [];
    const { min_angle: smallest, exempt } = reply.quality;
    const facts = [...shading.facts];
    if (smallest !== null) facts.push(["Smallest angle", `${formatNumber(smallest)}°`]);
    if (exempt) facts.push(["Sharper input corners", formatCount(exempt)]);
    if (given.length) facts.push(["Given points", formatCount(given.length), INK]);
    facts.push(["Vertices", formatCount(reply.vertices.length)], ["Shape", source.name]);
    const isCut = reply.warnings.some((/** @type {{code: string}} */ { code }) => code === "vertex_limit");
    const limit = `Refinement stopped at the limit of ${formatCount(reply.vertices.length)} vertices`;
    const nameAt = reply.warning_count ? await regionNames(source) : undefined;
    return {
        headline: counted(triangles.length, "triangle"),
        remark: isCut
            ? `${limit}, so the sliders are not met. Lower them, or run the command with a higher max_vertices.`
            : undefined,
        facts,
        doubts: [doubtsOf(reply, source.name, nameAt)],
        exchange,
        downloads: FORMATS.map(([format, ending, label]) =>
            replyDownload(label, nameAfter(source, `mesh.${ending}`), call, { format }),
        ),
        paint() {
            shading.paint();
            paintTiles(segments, { width: triangles.length > 3000 ? 0.8 : 2 });
            paintDots(given, given.length > 2000 ? 0.8 : 2.5, { fill: INK, width: 0 });
            paintRepairs(reply);
        },
    };
}

/** @type {View} */
export const mesh = {
    hint: "Slide the angle to 0° to see poor triangles, then raise it. Draw a shape, or drop one or a survey.",
    sample: { surface: SAMPLE_WORK.surface, holes: [], angle: SAMPLE_WORK.angle, size: SAMPLE_WORK.size },

    async accept(source, slot) {
        if (slot === "hole") {
            const hole = JSON.parse(source.text ?? "");
            await checkHole(work.surface, work.holes, hole);
            return { holes: [...work.holes, hole] };
        }
        // A file starts with the mesh that it asks for, and a survey with no points but its own.
        const [{ mesh: plain }, own] = [await plainMesh(source, []), await ownOptions(source)];
        const isSurvey = hasHeights(plain) || !plain.segments.length;
        const angle = String(own.min_angle ?? (isSurvey ? 0 : Number(work.angle) || SAMPLE_WORK.angle));
        return { surface: source, holes: [], angle, size: "0" };
    },

    async prepare() {
        const { surface, holes } = work;
        const { mesh: plain, box } = await plainMesh(surface, holes);
        return {
            key: `mesh ${surface.file ?? surface.text}`,
            box,
            samples: surface.sample ? [surface.name] : [],
            paint: () => paintTiles(cornersIn(plain, plain.segments.length ? plain.segments : plain.triangles), {}),
            answer: (signal) => refine(surface, holes, signal),
        };
    },
};
