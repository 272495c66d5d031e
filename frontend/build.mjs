import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const outdir = "foreword_frontend/static";
rmSync(outdir, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: [
    { in: "src/editor.ts", out: "editor" },
    { in: "src/pages.ts", out: "pages" },
    { in: "src/console.ts", out: "console" },
    { in: "src/console/chart.ts", out: "chart" },
    { in: "styles/main.css", out: "style" },
    { in: "styles/icon.svg", out: "icon" },
    "src/studies/*.ts",
    "styles/pages/*.css",
  ],
  entryNames: "[name]",
  outdir,
  bundle: true,
  minify: true,
  metafile: true,
  format: "esm",
  target: ["chrome111", "firefox125", "safari16.4"],
  loader: { ".woff2": "file", ".svg": "copy" },
});

// The bundle redistributes these packages, so their licences go with it.
const bundled = Object.keys(metafile.inputs).flatMap(
  (path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
);
const licences = [...new Set(bundled)].sort().map((folder) => {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  const text = file
    ? readFileSync(`${folder}/${file}`, "utf8")
    : JSON.parse(readFileSync(`${folder}/package.json`, "utf8")).license;
  return `${folder.replace("node_modules/", "")}\n\n${text}`;
});
writeFileSync(`${outdir}/licences.txt`, licences.join("\n\n\n"));
