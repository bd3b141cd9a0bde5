/** The shape of roller/web/. Import cycles are caught by Biome's noImportCycles. */
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

const WEB = new URL("../../roller/web/", import.meta.url);

test("main.js statically imports nothing that only sheets, panels or live tables need", () => {
  const modules = new Set([new URL("main.js", WEB).href]);
  for (const module of modules) {
    for (const [, path] of readFileSync(new URL(module), "utf8").matchAll(/ from "(\.[^"]+)";$/gm)) {
      modules.add(new URL(path, module).href);
    }
  }
  const paths = [...modules].map((module) => module.slice(WEB.href.length));
  assert.ok(paths.includes("runtime/python.js"));
  assert.deepEqual(
    paths.filter((path) => /^(elements\/(play|panels)|live-table|deferred)/.test(path)),
    [],
  );
});

test("the README says what belongs in every folder of scripts", () => {
  const readme = readFileSync(new URL("README.md", WEB), "utf8");
  const scripts = readdirSync(WEB, { recursive: true }).map((path) => path.replaceAll("\\", "/"));
  const folders = new Set(scripts.flatMap((path) => /^(.+\/)[^/]+\.js$/.exec(path)?.[1] ?? []));
  assert.ok(folders.has("storage/"));
  assert.deepEqual(
    [...folders].filter((folder) => !readme.includes(`\`${folder}\``)),
    [],
  );
});
