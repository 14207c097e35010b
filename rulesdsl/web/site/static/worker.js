// One engine: rulesdsl under Pyodide. It is first sent its supplies, and then requests.
// An image is Python's memory and the engine's folder, as they are once the rules have been read and compiled.

const FOLDER = "/site";
const RUNTIME = new URL("runtime/", location).href; // no address: see `startPython`
const GROWTH = 1 << 20; // bytes
// Importing compiles them, which is half of the work. They are named only so that it shows progress.
const IMPORTS = ["attrs", "cattrs", "babel.messages", "rulesdsl", "rulesdsl.project.load", "rulesdsl.web.site.engine"];

let answer = null;

/** Pyodide is given its files as they were downloaded, so the types that a host serves them with do not matter. */
async function startPython(files, snapshot) {
  const module = (name) => import(URL.createObjectURL(new Blob([files[name]], { type: "text/javascript" })));
  self.fetch = async (address) =>
    new Response(files[String(address).slice(RUNTIME.length)], { headers: { "Content-Type": "application/wasm" } });
  const [{ loadPyodide }, emscripten] = await Promise.all([module("pyodide.mjs"), module("pyodide.asm.mjs")]);
  // It does not make room for a snapshot that is larger than its first memory.
  const createPyodideModule = async (settings) => {
    const made = await emscripten.default(settings);
    while (snapshot && made.HEAP8.length < snapshot.byteLength)
      if (!made._malloc(GROWTH)) throw new RangeError("out of memory");
    return made;
  };
  const options = snapshot ? { _loadSnapshot: snapshot } : { _makeSnapshot: true };
  // It only logs a failure to compile itself, and would then wait for ever.
  const compile = WebAssembly.instantiateStreaming;
  return new Promise((resolve, reject) => {
    WebAssembly.instantiateStreaming = (...given) => compile(...given).catch((error) => reject(error));
    const settings = { indexURL: RUNTIME, createPyodideModule, env: { LANG: "en.UTF-8" } };
    loadPyodide({ ...settings, ...options }).then(resolve, reject);
  });
}

function* filesIn(FS, folder) {
  for (const name of FS.readdir(folder).filter((each) => each !== "." && each !== "..")) {
    const path = `${folder}/${name}`;
    if (FS.isDir(FS.stat(path).mode)) yield* filesIn(FS, path);
    else yield [path, FS.readFile(path)];
  }
}

async function prepare(files) {
  const python = await startPython(files);
  const inTurn = (statements, from, to) =>
    statements.forEach((statement, done) => {
      postMessage({ progress: from + ((to - from) * done) / statements.length });
      python.runPython(statement);
    });
  python.FS.writeFile("/tmp/engine.zip", new Uint8Array(await files["engine.zip"].arrayBuffer()));
  const unpack = `import os, sys, zipfile
sys.dont_write_bytecode = True
zipfile.ZipFile("/tmp/engine.zip").extractall("${FOLDER}")
os.chdir("${FOLDER}")
sys.path[0] = "${FOLDER}"`;
  const create = "engine = rulesdsl.web.site.engine.Engine(); steps = engine.preparations()";
  inTurn([unpack, ...IMPORTS.map((name) => `import ${name}`), create], 0.05, 0.45);
  inTurn(Array(python.runPython("len(steps)")).fill("steps.pop(0)(); None"), 0.45, 1);
  const folder = [...filesIn(python.FS, FOLDER)];
  const image = {
    memory: new Blob([python.makeMemorySnapshot()]),
    contents: new Blob(folder.map(([, content]) => content)),
    sizes: folder.map(([path, content]) => [path, content.length]),
  };
  return { python, image };
}

async function restore(files, { memory, contents, sizes }) {
  const python = await startPython(files, await memory.arrayBuffer());
  const bytes = new Uint8Array(await contents.arrayBuffer());
  let start = 0;
  for (const [path, size] of sizes) {
    python.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    python.FS.writeFile(path, bytes.subarray(start, (start += size)), { canOwn: true });
  }
  python.FS.chdir(FOLDER);
  return { python };
}

/** Gives the image, if it has made one. */
async function start({ files, image }) {
  const started = await (image ? restore(files, image) : prepare(files));
  answer = started.python.runPython("engine.answer");
  return started.image;
}

onmessage = async ({ data: { supplies, route, body } }) => {
  try {
    postMessage({ result: supplies ? await start(supplies) : answer(route, body) });
  } catch (error) {
    console.error(error);
    postMessage({
      error: String(error?.message ?? error)
        .trim()
        .split("\n")
        .at(-1),
    }); // the end of a traceback
  }
};
